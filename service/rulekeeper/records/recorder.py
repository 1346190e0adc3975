"""Plays a game while keeping its record."""

from collections.abc import Container, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from rulekeeper.engine import reasons
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.match import Match, Played, result_event
from rulekeeper.engine.secrecy.concealment import concealed_if_secret
from rulekeeper.records.record import Forfeit, Record, Step, WrittenMove
from rulekeeper.v1.game_pb2 import Event, Move, Status


class Recorder:
    """A mutable wrapper round a Match that logs each move, resignation and expulsion."""

    def __init__(self, header: Record, match: Match, events: Sequence[Event] = ()) -> None:
        self.header = replace(header, steps=(), winners=None, scores=None)
        self.first_match = self.match = match
        self.events = list(events)
        """All that has happened, secrets included."""
        self.steps: list[Step] = []
        self.forfeited: list[int] = []

    @property
    def over(self) -> bool:
        return self.match.over or self._abandoned

    @property
    def to_move(self) -> Sequence[int]:
        return () if self.over else self.match.to_move

    @property
    def winners(self) -> Sequence[int]:
        if self._abandoned:
            return winners_by_default(self._remaining, cooperative=self.match.game.cooperative)
        return self.match.winners(self.forfeited)

    @property
    def scores(self) -> list[int]:
        return [self.match.total(seat) for seat in self.match.seats]

    @property
    def moves(self) -> list[WrittenMove]:
        return [step for step in self.steps if isinstance(step, WrittenMove)]

    def play(self, seat: int, notation: str) -> Played:
        """Make a move, or raise its Refusal and change nothing."""
        if self._abandoned:
            raise reasons.GAME_OVER()
        played = self.match.play(Move(seat=seat, notation=notation), self.forfeited)
        played = concealed_if_secret(self.match, played)
        # The step goes first, so that an interrupt cannot leave a result without its last move.
        self.steps.append(WrittenMove(played.seat, played.notation))
        self.match = played.match
        self.events += played.events
        return played

    def forfeit(self, seat: int, *, expelled: bool = False) -> None:
        if seat not in self.match.seats:
            raise reasons.NO_SUCH_SEAT(seat=seat, players=self.match.setup.players)
        # Clocks that run out at the same instant are written one after the other.
        last = self.steps[-1] if self.steps else None
        is_simultaneous = expelled and isinstance(last, Forfeit) and last.expelled
        if self.over and not is_simultaneous:
            raise reasons.GAME_OVER()
        if seat in self.forfeited:
            raise reasons.ALREADY_LEFT(seat=seat)
        if self.over:
            self.events.pop()  # the result, which this changes
        self.steps.append(Forfeit(seat, expelled))
        self.forfeited.append(seat)
        if self._abandoned:
            self.events.append(result_event(self.winners, self.match.game.cooperative))

    def copy(self) -> Self:
        other = copy(self)
        other.events, other.steps = self.events[:], self.steps[:]
        other.forfeited = self.forfeited[:]
        return other

    def record(self) -> Record:
        """The game so far. It claims a result only once there is one."""
        record = replace(self.header, steps=tuple(self.steps))
        return replace(record, winners=self.winners, scores=self.scores) if self.over else record

    def write_status(self, status: Status, voice: Voice) -> None:
        status.over = self.over
        status.to_move.extend(self.to_move)
        status.winners.extend(self.winners)
        self.match.write_scores(status, voice)

    @property
    def _remaining(self) -> list[int]:
        return [seat for seat in self.match.seats if seat not in self.forfeited]

    @property
    def _abandoned(self) -> bool:
        return bool(self.forfeited) and not goes_on_with(
            self._remaining, self.header.bots, cooperative=self.match.game.cooperative
        )


def goes_on_with(remaining: Sequence[int], bots: Container[int], *, cooperative: bool) -> bool:
    """Whether a game that somebody has left continues. It ends if only bots remain."""
    return any(seat not in bots for seat in remaining) and (cooperative or len(remaining) > 1)


def winners_by_default(remaining: Sequence[int], *, cooperative: bool) -> Sequence[int]:
    """When a game cannot go on, the rivals who are left have won, and a team has lost."""
    return () if cooperative else remaining
