"""All that a game's drawing code is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from google.protobuf.message import Message

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.text_layout import columns, shorten
from rulekeeper.v1.game_pb2 import Status

ViewT = TypeVar("ViewT", bound=Message)
ComponentsT = TypeVar("ComponentsT", bound=Message | None)

_MAX_NAME_LENGTH = 24
_MAX_NAME_AND_SEAT_LENGTH = 42
_MAX_STANDING_LENGTH = 22


@dataclass(frozen=True, slots=True)
class Scene(Generic[ViewT, ComponentsT]):
    """What one seat may know. It holds no position, so a picture cannot give a secret away."""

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
        """A player's name, tamed and of modest length, or else "Seat 2"."""
        return short_name(self.names, seat, self.voice)

    def name_and_seat(self, seat: int) -> str:
        """The name, and the seat's number too if the name does not give it."""
        if seat not in self.names:
            return self.name(seat)
        both = self.stock("named_seat", name=self.name(seat), seat=seat)
        return shorten(both, _MAX_NAME_AND_SEAT_LENGTH)

    def standing(self, seat: int) -> str:
        """Say "to move", "winner" or why the player has gone, or else nothing."""
        if seat in self.absences:
            word = self.absences[seat]
        elif seat in self.status.winners:
            word = self.stock("winner")
        else:
            word = self.stock("to_move") if seat in self.status.to_move else ""
        return shorten(word, _MAX_STANDING_LENGTH)

    def say(self, key: str, /, **params: object) -> str:
        """Word the game's own message `<game>.picture.<key>`."""
        return self._word(f"{self.game_id}.picture.{key}", params)

    def stock(self, key: str, /, **params: object) -> str:
        """Word a label that all games share: the message `engine.picture.<key>`."""
        return self._word(f"engine.picture.{key}", params)

    def _word(self, key: str, params: Mapping[str, object]) -> str:
        return self.voice.say(key, {name: str(value) for name, value in params.items()})


def short_name(names: Mapping[int, str], seat: int, voice: Voice) -> str:
    name = shorten(names.get(seat, ""), _MAX_NAME_LENGTH).strip()
    if columns(name):
        return name
    return shorten(voice.say("engine.picture.seat", {"seat": str(seat)}), _MAX_NAME_LENGTH)
