"""Taking a move back, with the consent of every other person who is still playing."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import SeatCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.model import clocks
from rulekeeper.tables.model.state import may_ask_for_undo, remaining_people, require_playing


@dataclass(frozen=True)
class RequestUndo(SeatCommand):
    stored_name = "RequestUndo"

    async def apply(self, draft: Draft) -> None:
        moment, seat = draft.moment, draft.seat
        require_playing(moment, seat)
        if draft.data.rated:
            raise reasons.NO_UNDO_WHEN_RATED()
        if seat in moment.away:
            raise reasons.SEAT_AWAY(seat=seat)
        if seat not in moment.undo_versions:
            raise reasons.NOTHING_TO_UNDO()
        if moment.HasField("undo"):
            raise reasons.UNDO_PENDING(seat=moment.undo.seat)
        if seat not in may_ask_for_undo(moment):
            raise reasons.ALREADY_ASKED()
        draft.require_room_in_log()

        target = await draft.earlier(moment.undo_versions[seat])
        moment.undo.seat = seat
        moment.undo.moves = moment.move_count - target.moment.move_count
        moment.undo.waiting_for[:] = [other for other in remaining_people(moment) if other != seat]
        moment.undo_asked.append(seat)
        moment.undo_request_version = draft.version
        draft.tell("undo_requested", seat=seat, moves=moment.undo.moves)
        await _take_back_if_agreed(draft)


@dataclass(frozen=True)
class AnswerUndo(SeatCommand):
    stored_name = "AnswerUndo"

    consent: bool
    expected_version: int | None = None

    async def apply(self, draft: Draft) -> None:
        moment, seen = draft.moment, self.expected_version
        require_playing(moment, draft.seat)
        if draft.seat not in moment.undo.waiting_for:
            raise reasons.NO_UNDO_TO_ANSWER()
        if seen is not None and not moment.undo_request_version <= seen <= moment.version:
            raise reasons.STALE_VERSION(expected=seen, version=moment.version)

        if self.consent:
            moment.undo.waiting_for.remove(draft.seat)
            draft.tell("undo_accepted", seat=draft.seat)
            await _take_back_if_agreed(draft)
        else:
            moment.ClearField("undo")
            draft.tell("undo_declined", seat=draft.seat)


async def _take_back_if_agreed(draft: Draft) -> None:
    """Return to an earlier state as a new version."""
    moment = draft.moment
    if moment.undo.waiting_for:
        return
    seat, moves = moment.undo.seat, moment.undo.moves
    target = await draft.earlier(moment.undo_versions[seat])
    draft.tell("undone", seat=seat, moves=moves)
    if moment.time_left_ms:
        await _refund_wait(draft, seat)
    if draft.data.increment_ms:
        await _take_back_increments(draft, seat, target.moment.version)
    for field in ("undo", "undo_asked", "undo_versions"):
        moment.ClearField(field)
    moment.undo_versions.update(target.moment.undo_versions)
    moment.move_count = target.moment.move_count
    draft.open_decision()
    draft.set_match(target.match)


async def _refund_wait(draft: Draft, asker: int) -> None:
    """Give those who consented their clocks as they were at the request.

    Clocks run while a request is open, and the asker's is never refunded, so that neither
    asking nor withholding an answer stops one. Any move closes a request, so none lies between.
    """
    if granters := [seat for seat in remaining_people(draft.moment) if seat != asker]:
        request = await draft.earlier(draft.moment.undo_request_version)
        for seat in granters:
            draft.restore_clock(seat, request.moment)


async def _take_back_increments(draft: Draft, asker: int, target_version: int) -> None:
    """An asker who has spent the increment runs out of time. Nobody else can lose so by an undo."""
    moment = draft.moment
    had_time = moment.time_left_ms[asker - 1] > 0
    askers_floor_ms = int(draft.data.forfeit_on_time)  # only a running clock forfeits its seat
    for seat, paid_ms in (await _increments_since(draft, target_version)).items():
        floor_ms = askers_floor_ms if seat == asker else clocks.MIN_BANK_AFTER_GRANTED_UNDO_MS
        clocks.deduct(moment, seat, paid_ms, floor_ms)
    if had_time and not moment.time_left_ms[asker - 1]:
        clocks.mark_late(moment, asker)
        draft.tell("out_of_time", seat=asker)


async def _increments_since(draft: Draft, version: int) -> Counter[int]:
    """The milliseconds that each seat was paid after a version, for the moves that still stand."""
    log = await asyncio.gather(*map(draft.earlier, range(version, draft.version)))
    paid_by_move: dict[int, Counter[int]] = {}
    for before, after in pairwise(log):
        if after.entry.HasField("move"):
            closed = after.moment.decision_version == after.moment.version
            seats = clocks.earning_increment(
                before.moment, after.entry.move.seat, closed_decision=closed
            )
            # A move that replaces one that was taken back has the same number.
            paid_by_move[after.moment.move_count] = Counter(
                {
                    seat: clocks.increment_paid(
                        before.moment, after.moment, seat, draft.data.increment_ms
                    )
                    for seat in seats
                }
            )
    standing = range(log[0].moment.move_count + 1, draft.moment.move_count + 1)
    return sum((paid_by_move[number] for number in standing), Counter())
