"""What a game may do, besides changing its position, while it sets up or plays a move."""

from collections.abc import Collection, Mapping, Sequence

from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Param, Term
from rulekeeper.v1.game_pb2 import Event


def make_event(
    key: str, /, *, seat: int = 0, visible_to: Sequence[int] = (), **params: Param
) -> Event:
    """Build an event that has no text yet. Its seat is also the parameter `seat`."""
    return _event(key, seat, visible_to, params)


def _event(key: str, seat: int, visible_to: Sequence[int], params: Mapping[str, Param]) -> Event:
    event = Event()
    event.key = key
    values = event.params
    if visible_to:
        event.visible_to.extend(visible_to)
    if seat:
        event.seat = seat
        values["seat"] = str(seat)
    for name, param in params.items():
        if isinstance(param, Term):
            values[name] = param.value
            event.terms[name].key = param.key
        else:
            values[name] = str(param)
    return event


class Turn:
    """A game's only way to draw at random and to report what happened."""

    __slots__ = ("_game_id", "concealed", "events", "forfeited", "random", "recorded", "revealed")

    def __init__(self, game_id: str, random: Random, forfeited: Collection[int] = ()) -> None:
        self._game_id = game_id
        self.forfeited = forfeited
        """The seats that cannot win, which matters only to what is told of the result."""
        self.random = random
        self.events: list[Event] = []
        self.revealed = False
        self.concealed = False
        self.recorded: object = None

    def tell(
        self, name: str, /, *, seat: int = 0, visible_to: Sequence[int] = (), **params: Param
    ) -> None:
        """Report the event `<game>.event.<name>`, to everyone unless `visible_to` names seats."""
        self.events.append(_event(f"{self._game_id}.event.{name}", seat, visible_to, params))

    def reveal(self) -> None:
        """Note that somebody has learned a secret, so the move cannot be taken back."""
        self.revealed = True

    def record_as(self, move: object) -> None:
        """Name the listed move that this one amounts to, where only the position can tell."""
        self.recorded = move

    def conceal(self) -> None:
        """Note that the move itself is a secret, so only its seat may see the notation."""
        self.concealed = True


class Rehearsal(Turn):
    """A turn that a bot only imagines, so nobody will hear of it."""

    __slots__ = ()

    def __init__(self, random: Random) -> None:
        super().__init__("", random)

    def tell(self, name: str, /, **params: object) -> None:
        pass
