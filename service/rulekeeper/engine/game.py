"""The plug-in interface. Subclass `Game`, and name it in the `rulekeeper.games` entry point."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from google.protobuf.message import Message

from rulekeeper.engine.budget import Meter
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.figure import Figure
from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.engine.drawing.styled import Line
from rulekeeper.engine.notation import MoveT, Notation
from rulekeeper.engine.packs.pack import Pack, PackFormat
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Reasons
from rulekeeper.engine.turn import Turn

PositionT = TypeVar("PositionT")

SPECTATOR = 0


@dataclass(frozen=True, slots=True)
class Option:
    """A choice made at set-up. The message `<game>.option.<name>` describes it."""

    name: str
    default: str
    choices: Sequence[str]
    free_form: bool = False
    """Whether other values reach the game too, which then has to check them."""


class Setup(NamedTuple):
    """What stays the same from a game's first move to its last."""

    players: int
    pack: Pack[Any] | None
    stored: bool = False
    """Whether the state comes from play on this service, which checked where it began.

    `load` must not refuse such a state as implausible, or a game in progress would be lost.
    """


class Points(NamedTuple):
    """One line of a score. Its key names a message that has no placeholders."""

    key: str
    points: int


class Game(ABC, Generic[PositionT, MoveT]):
    """The rules of one game (a Strategy): pure functions over its own position and move types.

    A game does no I/O, reads no clock and never changes a position that it is given.
    Seats count from 1. Its texts are `messages/<language>.toml`, beside the subclass's
    module. `rulekeeper.conformance` checks every contract stated here.
    """

    id: ClassVar[str]
    players: ClassVar[range]
    cooperative: ClassVar[bool] = False
    same_view_for_all: ClassVar[bool] = False
    """Set it if every seat's view is the spectator's, so that a table builds it only once."""
    skip_secrecy_checks: ClassVar[bool] = False
    """Set it once the game passes conformance, to spare the server its own checks for leaks.

    A subclass does not inherit it.
    """
    options: ClassVar[Sequence[Option]] = ()
    reasons: ClassVar[Reasons] = Reasons("")
    pack_format: ClassVar[PackFormat[Any] | None] = None
    """How to read the game's packs. A game that has one also gets the option `pack`."""

    state_type: ClassVar[type[Message]]
    move_type: ClassVar[type[Message]]
    view_type: ClassVar[type[Message]]
    format_version: ClassVar[int] = 1
    """The version of the state that `save` writes. `load` reads every version up to it."""

    notation: Notation[MoveT]

    @abstractmethod
    def start(self, setup: Setup, options: Mapping[str, str], turn: Turn) -> PositionT:
        """Set the game up. Every option is present, with its default if it was left out."""

    @abstractmethod
    def to_move(self, position: PositionT) -> Sequence[int]:
        """The seats that may move, in order. Empty once the game is over.

        When several choose at once, each leaves this list as it chooses. The engine
        takes any other change in the list to mean that a new decision has opened.
        """

    @abstractmethod
    def legal_moves(self, position: PositionT, seat: int) -> Sequence[str]:
        """The notation of every move open to a seat that is to move: one or more, each once."""

    @abstractmethod
    def play(self, position: PositionT, seat: int, move: MoveT, turn: Turn) -> PositionT:
        """Make a move for a seat that is to move, or raise the Refusal of the rule it breaks."""

    @abstractmethod
    def score(self, position: PositionT, seat: int) -> Sequence[Points]:
        """Itemise a seat's score. Everyone sees it, so until the end it holds no secret."""

    def winners(self, position: PositionT, contenders: Collection[int]) -> Sequence[int]:
        """Who has won a finished game, among the one or more seats that stayed to the end.

        By default, those with the highest score.
        """
        totals = {s: sum(line.points for line in self.score(position, s)) for s in contenders}
        best = max(totals.values())
        return [seat for seat in contenders if totals[seat] == best]

    @abstractmethod
    def view(self, position: PositionT, seat: int, voice: Voice) -> Message:
        """Build the View message from what a seat, or a SPECTATOR, may know."""

    @abstractmethod
    def save(self, position: PositionT) -> Message:
        """Write the State message."""

    @abstractmethod
    def load(self, state: Any, setup: Setup, format_version: int) -> PositionT:
        """Read a State message, which may hold anything. `require` refuses an impossible one."""

    def components(self, pack: Pack[Any] | None, voice: Voice) -> Message | None:
        """Describe the pieces, cards and boards that everyone may know."""
        return None

    def draw_text(self, scene: Scene[Any, Any]) -> Sequence[Line] | None:
        """Draw the game for a fixed-width font. With None, the engine lists the view's fields."""
        return None

    def draw_figure(self, scene: Scene[Any, Any]) -> Figure | None:
        """Draw the game for an SVG. With None, the engine shows the text picture instead."""
        return None

    def redeal(self, position: PositionT, seat: int, random: Random) -> PositionT:
        """Re-randomize all that is hidden from a seat (determinization), if anything is.

        The seat cannot tell the result from the original, and the result does not depend
        on the secrets that it replaces. So a bot that is given it cannot cheat. A game that
        does not override this claims to have no secrets.
        """
        return position

    def team_move(self, position: PositionT, seat: int) -> str | None:
        """The notation of the move that the seat's team-mates voted for. Every bot follows it."""
        return None

    def sensible_move(self, position: PositionT, seat: int, random: Random) -> str | None:
        """The notation of the `greedy` bot's move, in a position redealt for the seat.

        With None, the engine picks a move that leaves the seat furthest ahead on points.
        """
        return None

    def search(self, position: PositionT, seat: int, random: Random, meter: Meter) -> str | None:
        """The notation of the best move that a search finds in a position redealt for the seat.

        Unless a game overrides this, the bot `search` is a Monte Carlo tree search. An override
        counts all its work on the meter, and answers once that raises OutOfBudgetError. None
        leaves the choice to `greedy`.
        """
        return None
