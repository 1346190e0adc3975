"""Taking a move back, with the consent of every other person who is still playing."""

from dataclasses import dataclass

from rulekeeper.tables import reasons
from rulekeeper.tables.command import SeatCommand
from rulekeeper.tables.draft import Draft
from rulekeeper.tables.moments import may_ask_for_undo, people_playing, require_playing


@dataclass(frozen=True)
class RequestUndo(SeatCommand):
    async def apply(self, draft: Draft) -> None:
        moment, seat = draft.moment, draft.seat
        require_playing(moment, seat)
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
        moment.undo.waiting_for[:] = [other for other in people_playing(moment) if other != seat]
        moment.undo_asked.append(seat)
        moment.undo_request_version = draft.version
        draft.tell("undo_requested", seat=seat, moves=moment.undo.moves)
        await _take_back_if_agreed(draft)


@dataclass(frozen=True)
class AnswerUndo(SeatCommand):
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
    """Return to an earlier state as a new version. The clocks stay as they are."""
    moment = draft.moment
    if moment.undo.waiting_for:
        return
    seat, moves = moment.undo.seat, moment.undo.moves
    target = await draft.earlier(moment.undo_versions[seat])
    for field in ("undo", "undo_asked", "undo_versions"):
        moment.ClearField(field)
    moment.undo_versions.update(target.moment.undo_versions)
    moment.move_count = target.moment.move_count
    draft.tell("undone", seat=seat, moves=moves)
    draft.open_decision()
    draft.move_to(target.match)
