"""Encodes the part of a Table message that needs no rules and holds no secret."""

from functools import lru_cache

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from rulekeeper.engine.status import encode_turn
from rulekeeper.engine.wire import framer
from rulekeeper.storage.v1.tables_pb2 import Moment, Roster
from rulekeeper.tables import clocks
from rulekeeper.tables.moments import etag_of, has_started, may_ask_for_undo
from rulekeeper.tables.table import Table
from rulekeeper.v1 import tables_pb2 as pb

_SEAT = framer(pb.Table, "seats")
_STATUS = framer(pb.Table, "status")


def summary(table: Table, moment: Moment, scores: bytes = b"", clock_time: int = 0) -> bytes:
    """Any moment of a table. Its clocks were read when it was made, or else at `clock_time`."""
    roster = (moment if moment.HasField("roster") else table.moment).roster
    phase = moment.phase
    out = pb.Table()
    out.version = moment.version
    out.etag = etag_of(moment)
    out.phase = phase
    out.host_id = roster.host_id
    out.move_count = moment.move_count
    _set_time(out.update_time, moment.update_time)
    if moment.HasField("undo"):
        out.undo.CopyFrom(moment.undo)

    seats = _seats(moment, roster)
    if table.record.bank_ms:
        _set_time(out.clock_time, clock_time or moment.update_time)
        seats = [seat + clock for seat, clock in zip(seats, _clocks(moment), strict=True)]

    if phase == pb.PHASE_ENDED:
        out.end_reason = moment.end_reason
        turn = encode_turn((), True, tuple(moment.winners))
    else:
        turn = encode_turn(tuple(moment.to_move[:]), False, ())
    heading = table.constants.heading or _keep_heading(table)
    return b"".join([heading, out.SerializeToString(), _STATUS(turn + scores), *map(_SEAT, seats)])


def _keep_heading(table: Table) -> bytes:
    record, state = table.record, table.moment.state
    out = pb.Table(id=record.id, game=state.game, options=record.options, labels=record.labels)
    out.allow_hints = record.allow_hints
    _set_time(out.create_time, record.create_time)
    if record.HasField("minimum_reputation"):
        out.minimum_reputation.CopyFrom(record.minimum_reputation)
    if state.HasField("pack"):
        out.pack.CopyFrom(state.pack)
    if record.bank_ms:
        _set_time(out.clock.bank, record.bank_ms)
        _set_time(out.clock.increment, record.increment_ms)
    table.constants.heading = out.SerializeToString()
    return table.constants.heading


def _seats(moment: Moment, roster: Roster) -> list[bytes]:
    started, bots, thinking = has_started(moment), moment.bots, moment.thinking[:]
    resigned, expelled, undoers = moment.resigned[:], moment.expelled[:], may_ask_for_undo(moment)
    seats = []
    for seat, player_id in enumerate(roster.player_ids[:], 1):
        bot = bots.get(seat, "") if bots else ""
        if seat in resigned:
            state = pb.SEAT_STATE_RESIGNED
        elif seat in expelled:
            state = pb.SEAT_STATE_EXPELLED
        elif started or player_id or bot or seat in moment.guests:
            state = pb.SEAT_STATE_TAKEN
        else:
            state = pb.SEAT_STATE_OPEN
        seats.append(_seat(seat, player_id, bot, state, seat in thinking, seat in undoers))
    return seats


@lru_cache(maxsize=8192)
def _seat(
    seat: int, player_id: str, bot: str, state: pb.SeatState, thinking: bool, can_undo: bool
) -> bytes:
    return pb.Seat(
        seat=seat, player_id=player_id, bot=bot, state=state, thinking=thinking, can_undo=can_undo
    ).SerializeToString()


def _clocks(moment: Moment) -> list[bytes]:
    running, late = clocks.running(moment), moment.late[:]
    readings = []
    for seat, time_left in enumerate(moment.time_left_ms[:], 1):
        out = pb.Seat(clock_running=seat in running, late=seat in late)
        _set_time(out.time_left, time_left)
        readings.append(out.SerializeToString())
    return readings


def _set_time(out: Timestamp | Duration, milliseconds: int) -> None:
    out.seconds = milliseconds // 1000
    out.nanos = milliseconds % 1000 * 1_000_000
