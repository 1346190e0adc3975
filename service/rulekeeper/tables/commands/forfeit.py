"""The commands that concern leaving a game: asking for time, resigning and expelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from rulekeeper.auth.callers import Caller
from rulekeeper.engine.match import listed, result_event
from rulekeeper.engine.reasons import MISSING_FIELD, NOT_YOUR_TURN
from rulekeeper.records.recorder import goes_on_with, winners_by_default
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import Command, SeatCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.model import clocks, permissions
from rulekeeper.tables.model.state import check_seat, remaining_seats, require_playing
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import END_REASON_EXPELLED, END_REASON_RESIGNED, EndReason


@dataclass(frozen=True)
class AskForTime(SeatCommand):
    stored_name = "AskForTime"

    async def apply(self, draft: Draft) -> None:
        moment = draft.moment
        require_playing(moment, draft.seat)
        if draft.seat not in moment.to_move:
            raise NOT_YOUR_TURN(seat=draft.seat, to_move=listed(moment.to_move))
        if draft.seat in moment.thinking:
            raise reasons.ALREADY_ASKED()
        draft.require_room_in_log()
        moment.thinking.append(draft.seat)
        draft.tell("thinking", seat=draft.seat)


@dataclass(frozen=True)
class Resign(SeatCommand):
    stored_name = "Resign"

    async def apply(self, draft: Draft) -> None:
        require_playing(draft.moment, draft.seat)
        resign(draft, draft.seat)


@dataclass(frozen=True)
class Expel(Command):
    stored_name = "Expel"

    seat: int

    def authorize(self, table: Table, caller: Caller) -> int:
        return permissions.moving_seat(table, caller, 0)

    async def apply(self, draft: Draft) -> None:
        moment = draft.moment
        if not self.seat:
            raise MISSING_FIELD(field="seat")
        check_seat(moment, self.seat)
        require_playing(moment, draft.seat)
        require_playing(moment, self.seat)
        if self.seat == draft.seat:
            raise reasons.CANNOT_EXPEL_SELF()
        if not moment.time_left_ms:
            raise reasons.NO_CLOCK()
        if left := moment.time_left_ms[self.seat - 1]:
            raise reasons.HAS_TIME_LEFT(seat=self.seat, seconds=ceil(left / 1000))
        if self.seat in moment.away:
            raise reasons.SEAT_AWAY(seat=self.seat)
        is_host = permissions.is_host(draft.before, moment.roster.player_ids[self.seat - 1])
        if is_host and draft.data.cooperative and draft.seat and _ran_out_too(draft):
            raise reasons.CANNOT_EXPEL_HOST()
        _expel(draft, [self.seat])


def resign(draft: Draft, seat: int) -> None:
    draft.moment.resigned.append(seat)
    draft.tell("resigned", seat=seat)
    _go_on_without(draft, [seat], END_REASON_RESIGNED)


def charge_clocks(draft: Draft, service_ms: int) -> None:
    """Where running out forfeits a seat, this stops at the first seats to do so."""
    forfeits = draft.data.forfeit_on_time
    if forfeits:
        service_ms = min(service_ms, clocks.next_deadline(draft.moment) or service_ms)
    ran_out = clocks.charge(draft.moment, service_ms)
    for seat in ran_out:
        draft.tell("out_of_time", seat=seat)
    if forfeits and ran_out:
        _expel(draft, ran_out)


def _ran_out_too(draft: Draft) -> bool:
    """A team's clocks run out together. A vote since then has only earned its increment."""
    moment, seat = draft.moment, draft.seat
    earned_ms = 0 if seat in moment.to_move else draft.data.increment_ms
    return seat in moment.late and moment.time_left_ms[seat - 1] <= earned_ms


def _expel(draft: Draft, seats: Sequence[int]) -> None:
    draft.moment.expelled.extend(seats)
    for seat in seats:
        draft.tell("expelled", seat=seat)
    _go_on_without(draft, seats, END_REASON_EXPELLED)


def _go_on_without(draft: Draft, seats: Sequence[int], reason: EndReason) -> None:
    moment = draft.moment
    moment.ClearField("undo")
    for marked in (moment.thinking, moment.away):
        marked[:] = [seat for seat in marked if seat not in seats]

    remaining, cooperative = remaining_seats(moment), draft.data.cooperative
    if goes_on_with(remaining, moment.bots, cooperative=cooperative):
        for seat in seats:
            draft.tell("stand_in", seat=seat)
    else:
        winners = winners_by_default(remaining, cooperative=cooperative)
        draft.add_event(result_event(winners, cooperative))
        draft.end(reason, winners)
