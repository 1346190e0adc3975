"""What tables need from a reputation system."""

from collections.abc import Awaitable, Callable, Collection
from typing import Protocol

from rulekeeper.storage.v1.reputation_pb2 import RatedResult, Skill
from rulekeeper.v1.reputation_pb2 import MinimumReputation


class ReputationPort(Protocol):
    """A port, as in hexagonal architecture. `rulekeeper.reputation` implements it."""

    async def require(self, player_id: str, minimum: MinimumReputation) -> None:
        """Raise a Refusal that names the figure, if a player falls short."""

    async def thumbs_down_from(self, player_id: str, among: Collection[str]) -> list[str]:
        """Those who have given a player a thumb down."""

    async def skill_of(self, player_id: str, game: str) -> Skill:
        """A newcomer's, if the player has no rating."""

    async def count_game(
        self,
        game_id: str,
        player_id: str,
        partners: Collection[str],
        *,
        finished: bool,
        late: bool,
        rated: tuple[RatedResult, int] | None,
        still_due: Callable[[], Awaitable[bool]],
    ) -> None:
        """Add a game to a profile once, however many replicas ask and however slow they are.

        `rated` is the result, and the player's seat in it, if the game changes ratings.
        """

    async def unmark_game(self, game_id: str, player_id: str) -> None:
        """Drop the mark that stops a second count. Call it only once the report is not due."""
