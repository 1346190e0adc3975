"""A game record as data, independent of its text format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rulekeeper.engine.refusals import Refusal
from rulekeeper.v1.game_pb2 import GameState


class WrittenMove(NamedTuple):
    seat: int
    """0 means the only seat to move."""
    notation: str
    line: int = 0


class Forfeit(NamedTuple):
    """A player left the game. A bot makes any later move for the seat."""

    seat: int
    expelled: bool = False
    line: int = 0


Step = WrittenMove | Forfeit


@dataclass(frozen=True)
class Record:
    """How a game began, what was done in it, and what it claims the result to be."""

    game: str
    players: int = 0
    seed: int | None = None
    key: bytes | None = None
    """The random generator's key, for a game whose seed is unknown or never existed."""
    options: Mapping[str, str] = field(default_factory=dict)
    digest: str = ""
    """Pins the pack that the options name."""
    state: GameState | None = None
    """Where play began, if no set-up leads there."""
    player_ids: Mapping[int, str] = field(default_factory=dict)
    bots: Mapping[int, str] = field(default_factory=dict)
    steps: Sequence[Step] = ()
    winners: Sequence[int] | None = None
    scores: Sequence[int] | None = None
    lines: Mapping[str, int] = field(default_factory=dict, compare=False)
    """Where each field stood in the text, by names such as "seed" and "option layout"."""


class RecordError(Exception):
    """The first line that cannot be parsed or replayed. Lines count from 1."""

    def __init__(self, line: int, refusal: Refusal) -> None:
        super().__init__(line, refusal)
        self.line = line
        self.refusal = refusal
