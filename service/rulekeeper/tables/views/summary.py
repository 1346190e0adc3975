"""Builds the part of a Table message that needs no rules and holds no secret."""

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from rulekeeper.storage.v1.tables_pb2 import Moment, Roster
from rulekeeper.tables.model import clocks
from rulekeeper.tables.model.state import etag_of, has_started, may_ask_for_undo
from rulekeeper.tables.model.table import Table
from rulekeeper.v1 import tables_pb2 as pb


def roster_at(table: Table, moment: Moment) -> Roster:
    return (moment if moment.HasField("roster") else table.moment).roster


def summary_of(table: Table, moment: Moment, clock_time: int = 0) -> pb.Table:
    """A table at any version. Its clocks are as of `clock_time`, or else of that version.

    Every move builds one, so fields that are usually empty are copied only when they are not.
    """
    data, state = table.data, table.moment.state
    roster = roster_at(table, moment)
    out = pb.Table(id=table.id, game=state.game, allow_hints=data.allow_hints)
    out.open_to_spectators = data.open_to_spectators
    out.rated = data.rated
    out.private = data.private
    out.creator = data.creator
    if data.HasField("rematch_of"):
        out.rematch_of = data.rematch_of.table_id
    out.version = moment.version
    out.etag = etag_of(moment)
    out.phase = moment.phase
    out.host_id = roster.host_id
    out.move_count = moment.move_count
    for name in data.options:
        out.options[name] = data.options[name]
    if data.labels:
        out.labels.update(data.labels)
    if state.HasField("pack"):
        out.pack.CopyFrom(state.pack)
    if data.HasField("minimum_reputation"):
        out.minimum_reputation.CopyFrom(data.minimum_reputation)
    if moment.HasField("undo"):
        out.undo.CopyFrom(moment.undo)
    _write_time(out.create_time, data.create_time)
    _write_time(out.update_time, moment.update_time)

    out.status.SetInParent()  # a lobby has an empty one
    out.status.to_move.extend(moment.to_move[:])
    if moment.phase == pb.PHASE_ENDED:
        out.end_reason = moment.end_reason
        out.rematch_id = data.rematch_id
        out.status.over = True
        out.status.winners.extend(moment.winners)

    _write_seats(out, moment, roster)
    if data.bank_ms:
        _write_time(out.clock.bank, data.bank_ms)
        _write_time(out.clock.increment, data.increment_ms)
        out.clock.forfeit = data.forfeit_on_time
        if data.max_bank_ms:
            _write_time(out.clock.max_bank, data.max_bank_ms)
        _write_clocks(out, moment, clock_time or moment.update_time)
    return out


def _write_seats(out: pb.Table, moment: Moment, roster: Roster) -> None:
    started, bots, thinking = has_started(moment), moment.bots, moment.thinking[:]
    resigned, expelled, undoers = moment.resigned[:], moment.expelled[:], may_ask_for_undo(moment)
    for seat, player_id in enumerate(roster.player_ids[:], 1):
        bot = bots.get(seat, "") if bots else ""
        if seat in resigned:
            state = pb.SEAT_STATE_RESIGNED
        elif seat in expelled:
            state = pb.SEAT_STATE_EXPELLED
        elif started or player_id or bot or seat in moment.guests:
            state = pb.SEAT_STATE_TAKEN
        elif seat in roster.invitations:
            state, player_id = pb.SEAT_STATE_INVITED, roster.invitations[seat]
        elif seat in roster.closed:
            state = pb.SEAT_STATE_CLOSED
        else:
            state = pb.SEAT_STATE_OPEN
        out.seats.add(
            seat=seat,
            player_id=player_id,
            bot=bot,
            state=state,
            thinking=seat in thinking,
            can_undo=seat in undoers,
        )
    for seat in moment.away[:]:
        out.seats[seat - 1].away = True
    for seat in roster.display_names:
        out.seats[seat - 1].display_name = roster.display_names[seat]


def _write_clocks(out: pb.Table, moment: Moment, clock_time: int) -> None:
    _write_time(out.clock_time, clock_time)
    running, late = clocks.running(moment), moment.late[:]
    for seat, time_left in zip(out.seats, moment.time_left_ms[:], strict=True):
        seat.clock_running = seat.seat in running
        seat.late = seat.seat in late
        _write_time(seat.time_left, time_left)


def _write_time(out: Timestamp | Duration, milliseconds: int) -> None:
    """`FromMilliseconds` does the same at several times the cost."""
    out.seconds = milliseconds // 1000
    out.nanos = milliseconds % 1000 * 1_000_000
