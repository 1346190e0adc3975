"""The input to a game's drawing code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from google.protobuf.message import Message

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.text_layout import columns, shorten
from rulekeeper.v1.game_pb2 import Status

ViewT = TypeVar("ViewT", bound=Message)
ComponentsT = TypeVar("ComponentsT", bound=Message | None)

_MAX_NAME_COLUMNS = 24
_MAX_NAME_AND_SEAT_COLUMNS = 42
_MAX_STANDING_COLUMNS = 22


@dataclass(frozen=True, slots=True)
class Scene(Generic[ViewT, ComponentsT]):
    """The view model of a picture: what one seat may know. With no position, it cannot leak."""

    game_id: str
    seat: int
    """Who is looking: a seat, or 0 for a spectator."""
    view: ViewT
    components: ComponentsT
    status: Status
    voice: Voice
    names: Mapping[int, str] = field(default_factory=dict)
    """The players' names by seat, where they have any."""
    absences: Mapping[int, str] = field(default_factory=dict)
    """A word such as "resigned" for each seat whose player has gone."""

    @property
    def seats(self) -> range:
        return range(1, len(self.status.scores) + 1)

    def total(self, seat: int) -> int:
        return self.status.scores[seat - 1].total

    def name(self, seat: int) -> str:
        """A player's name, sanitized and truncated, or else "Seat 2"."""
        return short_name(self.names, seat, self.voice)

    def name_and_seat(self, seat: int) -> str:
        """The name, and the seat's number too if the name does not give it."""
        if seat not in self.names:
            return self.name(seat)
        both = self.stock("named_seat", name=self.name(seat), seat=seat)
        return shorten(both, _MAX_NAME_AND_SEAT_COLUMNS)

    def standing(self, seat: int) -> str:
        """A seat's status label: "to move", "winner", why the player has gone, or empty."""
        if seat in self.absences:
            word = self.absences[seat]
        elif seat in self.status.winners:
            word = self.stock("winner")
        else:
            word = self.stock("to_move") if seat in self.status.to_move else ""
        return shorten(word, _MAX_STANDING_COLUMNS)

    def say(self, key: str, /, **params: object) -> str:
        """Translate the game's own message `<game>.picture.<key>`."""
        return self.voice.say(f"{self.game_id}.picture.{key}", params)

    def stock(self, key: str, /, **params: object) -> str:
        """Translate a label that all games share: the message `engine.picture.<key>`."""
        return self.voice.say(f"engine.picture.{key}", params)


def short_name(names: Mapping[int, str], seat: int, voice: Voice) -> str:
    name = shorten(names.get(seat, ""), _MAX_NAME_COLUMNS).strip()
    if columns(name):
        return name
    return shorten(voice.say("engine.picture.seat", {"seat": seat}), _MAX_NAME_COLUMNS)
