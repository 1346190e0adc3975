"""The kinds of move, each with its verb and its one spelling. Cells are in reading order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from rulekeeper.engine.grid import Cell
from rulekeeper.games.tenpenny.bitboard import spell
from rulekeeper.games.tenpenny.components import DECKS, FACES, TRACKS
from rulekeeper.games.tenpenny.v1.components_pb2 import Deck, Face, Track
from rulekeeper.games.tenpenny.v1.move_pb2 import SIDE_LEFT, SIDE_RIGHT, Side

SIDES: Mapping[Side, str] = {SIDE_LEFT: "left", SIDE_RIGHT: "right"}
BONUS_CHOICES = {True: "back", False: "vp"}


@dataclass(frozen=True, slots=True)
class Move:
    verb: ClassVar[str]

    def arguments(self) -> str:
        return ""

    def __str__(self) -> str:
        return f"{self.verb} {self.arguments()}".rstrip()


@dataclass(frozen=True, slots=True)
class Keep(Move):
    verb = "keep"
    goals: tuple[str, ...]
    """In order of id."""

    def arguments(self) -> str:
        return " ".join(self.goals)


@dataclass(frozen=True, slots=True)
class PickProperty(Move):
    verb = "property"
    board: str
    face: Face

    def arguments(self) -> str:
        return f"{self.board} {FACES[self.face]}"


@dataclass(frozen=True, slots=True)
class Build(Move):
    verb = "build"
    deck: Deck
    cells: tuple[Cell, ...] = ()

    def arguments(self) -> str:
        return f"{DECKS[self.deck]} {spell(self.cells)}"


@dataclass(frozen=True, slots=True)
class Bank(Move):
    verb = "bank"


@dataclass(frozen=True, slots=True)
class Clear(Move):
    verb = "clear"
    cells: tuple[Cell, ...] = ()

    def arguments(self) -> str:
        return spell(self.cells)


@dataclass(frozen=True, slots=True)
class Contract(Move):
    verb = "contract"
    concession: str
    cells: tuple[Cell, ...] = ()

    def arguments(self) -> str:
        return f"{self.concession} {spell(self.cells)}"


@dataclass(frozen=True, slots=True)
class Expand(Move):
    verb = "expand"
    pile: int
    side: Side
    face: Face
    rotation: int
    row: int

    def arguments(self) -> str:
        return f"{self.pile} {SIDES[self.side]} {FACES[self.face]} {self.rotation} {self.row}"


@dataclass(frozen=True, slots=True)
class Bonus(Move):
    verb = "bonus"
    track: Track
    step_back: bool

    def arguments(self) -> str:
        return f"{TRACKS[self.track]} {BONUS_CHOICES[self.step_back]}"


@dataclass(frozen=True, slots=True)
class Advertise(Move):
    verb = "advertise"
    attraction: str

    def arguments(self) -> str:
        return self.attraction


@dataclass(frozen=True, slots=True)
class Done(Move):
    verb = "done"


@dataclass(frozen=True, slots=True)
class TurnCarousel(Move):
    verb = "carousel"
    deck: Deck

    def arguments(self) -> str:
        return DECKS[self.deck]
