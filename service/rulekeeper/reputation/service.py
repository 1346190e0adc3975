"""The reputation system, as the API and the tables use it."""

import asyncio
from collections.abc import Awaitable, Callable, Collection

from rulekeeper.engine.catalogue import Catalogue
from rulekeeper.reputation import ratings, scores
from rulekeeper.reputation.repository import Profile, ProfileRepository
from rulekeeper.reputation.thumbs import Thumbs
from rulekeeper.storage.v1.reputation_pb2 import RatedResult, RatingRecord, Skill
from rulekeeper.store.interface import Store
from rulekeeper.v1.reputation_pb2 import THUMB_DOWN, MinimumReputation, Rating, Reputation

_TIES_CLEARED_AT_ONCE = 32


class Reputations:
    """A facade over profiles, thumbs and ratings. Ids have been checked by the caller."""

    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        catalogue.add_package("rulekeeper.reputation", "reputation")
        self._profiles = ProfileRepository(store)
        self.thumbs = Thumbs(self._profiles)

    async def get(self, player_id: str) -> Reputation:
        return scores.reputation_of(player_id, (await self._profiles.read(player_id)).tally)

    async def require(self, player_id: str, minimum: MinimumReputation) -> None:
        scores.require(await self.get(player_id), minimum)

    async def thumbs_down_from(self, player_id: str, among: Collection[str]) -> list[str]:
        ties = (await self._profiles.read(player_id, among)).ties
        return [other for other in among if ties[other].thumb == THUMB_DOWN]

    async def rating(self, player_id: str, game: str) -> Rating:
        return ratings.rating_of(player_id, await self._rating_record(player_id, game))

    async def skill_of(self, player_id: str, game: str) -> Skill:
        return ratings.skill_in(await self._rating_record(player_id, game))

    async def leaderboard(self, game: str, after: str, size: int) -> tuple[list[Rating], str]:
        """Return a page, and the cursor of the next, which is empty at the end."""
        leaders = await self._profiles.leaders(game, after, size + 1)
        page = [
            ratings.rating_of(name, record) for name, record, _ in leaders[:size] if record.games
        ]
        # A rating can change between the reading of the index and of the profile.
        page.sort(key=lambda rating: -round(rating.rating, 6))
        return page, leaders[size - 1][2] if len(leaders) > size else ""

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
        """Add a game to a profile. A mark in the profile makes this idempotent.

        A missing mark may have been cleared already, which happens only once the game is no
        longer due. So we ask after reading: whoever counted the game before the read has
        left a mark or made it not due, and whoever counts it later fails our commit.
        """
        rated_game = rated[0].game if rated else ""

        async def change(profile: Profile) -> bool:
            if game_id in profile.marked_games or not await still_due():
                return False
            profile.marked_games.add(game_id)
            profile.tally.games += 1
            profile.tally.unfinished_games += not finished
            profile.tally.late_games += late
            for partner in partners:
                profile.ties[partner].played = True
            if rated:
                profile.ratings[rated_game] = ratings.after_game(
                    profile.ratings[rated_game], *rated
                )
            return True

        await self._profiles.edit(player_id, partners, change, game_id, rated_game)

    async def unmark_game(self, game_id: str, player_id: str) -> None:
        await self._profiles.unmark(player_id, game_id)

    async def erase(self, player_id: str) -> None:
        """The player's own document goes last, so an erasure that fails can be repeated."""

        async def clear_tie(profile: Profile) -> bool:
            profile.ties[player_id].Clear()
            return True

        while True:
            profile = await self._profiles.read_whole(player_id)
            others = list(profile.ties)
            for start in range(0, len(others), _TIES_CLEARED_AT_ONCE):
                batch = others[start : start + _TIES_CLEARED_AT_ONCE]
                await asyncio.gather(
                    *(self._profiles.edit(o, [player_id], clear_tie) for o in batch)
                )
            if await self._profiles.delete(profile):
                return

    async def _rating_record(self, player_id: str, game: str) -> RatingRecord:
        return (await self._profiles.read(player_id, rated_game=game)).ratings[game]
