"""The side effects of setting up or playing a move: events and random draws."""

from collections.abc import Collection, Iterable, Sequence

from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Param, Term
from rulekeeper.v1.game_pb2 import Event


def make_event(
    key: str, /, *, seat: int = 0, visible_to: Sequence[int] = (), **params: Param
) -> Event:
    """Build an event that has no text yet. Its seat is also the parameter `seat`."""
    event = Event(key=key, seat=seat, visible_to=visible_to)
    if seat:
        event.params["seat"] = str(seat)
    for name, param in params.items():
        if isinstance(param, Term):
            event.params[name] = param.value
            event.terms[name].key = param.key
        else:
            event.params[name] = str(param)
    return event


def told_to(viewer: int, events: Iterable[Event]) -> list[Event]:
    """The events that a seat, or a spectator, may see."""
    return [event for event in events if not event.visible_to or viewer in event.visible_to]


class Turn:
    """The context of one move: gives the game its random generator, and collects its events."""

    __slots__ = ("_game_id", "concealed", "events", "forfeited", "random", "recorded", "revealed")

    def __init__(self, game_id: str, random: Random, forfeited: Collection[int] = ()) -> None:
        self._game_id = game_id
        self.forfeited = forfeited
        """The seats that cannot win, which matters only to events about the result."""
        self.random = random
        self.events: list[Event] = []
        self.revealed = False
        self.concealed = False
        self.recorded: object = None

    def tell(
        self, name: str, /, *, seat: int = 0, visible_to: Sequence[int] = (), **params: Param
    ) -> None:
        """Report the event `<game>.event.<name>`, to everyone unless `visible_to` names seats."""
        key = f"{self._game_id}.event.{name}"
        self.events.append(make_event(key, seat=seat, visible_to=visible_to, **params))

    def reveal(self) -> None:
        """Note that somebody has learned a secret, so the move cannot be taken back."""
        self.revealed = True

    def record_as(self, move: object) -> None:
        """Have the game record show an equivalent listed move, if the position makes it one."""
        self.recorded = move

    def conceal(self) -> None:
        """Note that the move itself is a secret, so only its seat may see the notation."""
        self.concealed = True


class SilentTurn(Turn):
    """A Turn that discards its events, for the moves that a bot simulates."""

    __slots__ = ()

    def __init__(self, random: Random) -> None:
        super().__init__("", random)

    def tell(self, name: str, /, **params: object) -> None:
        pass
