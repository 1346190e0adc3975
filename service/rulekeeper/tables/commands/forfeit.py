"""The commands that concern leaving a game: asking for time, resigning and expelling."""

from dataclasses import dataclass
from math import ceil

from rulekeeper.auth.callers import Caller
from rulekeeper.engine.match import listed, result_event
from rulekeeper.engine.reasons import MISSING_FIELD, NOT_YOUR_TURN
from rulekeeper.records.recorder import goes_on_with, winners_by_default
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import Command, SeatCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.model import permissions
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
        draft.moment.resigned.append(draft.seat)
        draft.tell("resigned", seat=draft.seat)
        _go_on_without(draft, draft.seat, END_REASON_RESIGNED)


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

        moment.expelled.append(self.seat)
        draft.tell("expelled", seat=self.seat)
        _go_on_without(draft, self.seat, END_REASON_EXPELLED)


def _go_on_without(draft: Draft, seat: int, reason: EndReason) -> None:
    moment = draft.moment
    moment.ClearField("undo")
    if seat in moment.thinking:
        moment.thinking.remove(seat)

    remaining, cooperative = remaining_seats(moment), draft.data.cooperative
    if goes_on_with(remaining, moment.bots, cooperative=cooperative):
        draft.tell("stand_in", seat=seat)
    else:
        winners = winners_by_default(remaining, cooperative=cooperative)
        draft.add_event(result_event(winners, cooperative))
        draft.end(reason, winners)
