"""The commands of the lobby: joining, leaving, removing a player and cancelling."""

from dataclasses import dataclass

from rulekeeper.auth.callers import Backend, Caller
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import Command, SeatCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.reputation_checks import check_reputations
from rulekeeper.tables.limits import MAX_DEPARTURES
from rulekeeper.tables.model import permissions, state
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import END_REASON_CANCELLED


@dataclass(frozen=True)
class Join(Command):
    stored_name = "Join"

    player_id: str
    """The caller has already been checked to be allowed to act for this player."""
    seat: int

    def authorize(self, table: Table, caller: Caller) -> int:
        # Anyone may try, so that whoever misses the last seat is told that the game has started.
        return SPECTATOR

    async def apply(self, draft: Draft) -> None:
        state.require_lobby(draft.moment)
        draft.require_room_in_log()
        if held := permissions.seat_of(draft.before, self.player_id):
            raise reasons.ALREADY_SEATED(player=self.player_id, seat=held)
        if self.player_id in draft.data.removed_player_ids:
            raise reasons.REMOVED_BY_HOST(player=self.player_id)
        if draft.data.departures.get(self.player_id, 0) >= MAX_DEPARTURES:
            raise reasons.LEFT_TOO_OFTEN(player=self.player_id, limit=MAX_DEPARTURES)
        seat = self.seat or state.open_seats(draft.moment)[0]
        state.check_seat(draft.moment, seat)
        if seat not in state.open_seats(draft.moment):
            raise reasons.SEAT_TAKEN(seat=seat)

        draft.seat = seat
        seat_player(draft, seat, self.player_id)
        await check_reputations(draft, [self.player_id], draft.before.moment.roster.host_id)
        if not state.open_seats(draft.moment):
            draft.start()


@dataclass(frozen=True)
class Leave(SeatCommand):
    stored_name = "Leave"
    revokes_own_token = True

    async def apply(self, draft: Draft) -> None:
        state.require_lobby(draft.moment)
        state.refuse_bot(draft.moment, draft.seat)
        if draft.seat in draft.moment.guests:
            raise reasons.GUEST_SEAT(seat=draft.seat)
        if not draft.moment.roster.player_ids[draft.seat - 1]:
            raise reasons.SEAT_OPEN(seat=draft.seat)
        _vacate(draft, draft.seat, "left")


@dataclass(frozen=True)
class Remove(Command):
    stored_name = "Remove"

    player_id: str

    def authorize(self, table: Table, caller: Caller) -> int:
        return permissions.host_seat(table, caller)

    async def apply(self, draft: Draft) -> None:
        state.require_lobby(draft.moment)
        seat = permissions.seat_of(draft.before, self.player_id)
        if seat is None:
            raise reasons.NOT_SEATED(player=self.player_id)
        draft.data.removed_player_ids.append(self.player_id)
        _vacate(draft, seat, "removed")


@dataclass(frozen=True)
class Cancel(Command):
    stored_name = "Cancel"

    def authorize(self, table: Table, caller: Caller) -> int:
        return permissions.host_seat(table, caller)

    async def apply(self, draft: Draft) -> None:
        state.require_not_ended(draft.moment)
        if not isinstance(draft.caller, Backend):
            state.require_lobby(draft.moment)
        draft.tell("cancelled")
        draft.end(END_REASON_CANCELLED)


def seat_player(draft: Draft, seat: int, player_id: str) -> None:
    roster = draft.moment.roster
    roster.player_ids[seat - 1] = player_id
    roster.host_id = roster.host_id or player_id
    draft.issue_token(seat)
    draft.tell("joined", seat=seat, player=player_id)


def _vacate(draft: Draft, seat: int, event: str) -> None:
    roster = draft.moment.roster
    player_id = roster.player_ids[seat - 1]
    roster.player_ids[seat - 1] = ""
    draft.data.seat_token_hashes[seat - 1] = b""
    draft.data.departures[player_id] += 1
    draft.tell(event, seat=seat, player=player_id)
    if draft.seat == seat:
        draft.seat = SPECTATOR
    if roster.host_id == player_id:
        roster.host_id = next(filter(None, roster.player_ids), "")
        if roster.host_id:
            draft.tell("new_host", player=roster.host_id)
