"""Taking an open seat, or accepting an invitation."""

from dataclasses import dataclass

from rulekeeper.auth.callers import Backend, Caller, TableTokenHolder
from rulekeeper.auth.permissions import acting_player
from rulekeeper.auth.reasons import PLAYER_REQUIRED
from rulekeeper.auth.table_tokens import hash_of
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.tables import reasons
from rulekeeper.tables.commands import seats
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.reputation_checks import check_reputations
from rulekeeper.tables.limits import (
    MAX_DEPARTURES,
    MAX_GUEST_DEPARTURES,
    MIN_SHARED_REQUEST_ID_LENGTH,
)
from rulekeeper.tables.model import permissions, seating, state
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import JoinTableRequest


@dataclass(frozen=True)
class Join(Command):
    stored_name = "Join"
    answers_retry_without_access = True  # the invitation may have been renewed

    request: JoinTableRequest
    player_id: str
    """Empty for a guest."""

    @classmethod
    def of(cls, request: JoinTableRequest, caller: Caller) -> "Join":
        """Works out who joins. A backend seats a guest by giving an invitation and no player."""
        is_guest = isinstance(caller, TableTokenHolder) or (
            isinstance(caller, Backend) and request.invitation and not request.player_id
        )
        return cls(request, "" if is_guest else acting_player(caller, request.player_id))

    @property
    def named_seat(self) -> int:
        return self.request.seat

    def fingerprint(self, table: Table) -> str:
        parts = [self.stored_name, self.player_id, str(self.request.seat)]
        return " ".join([*parts, *filter(None, [self.request.display_name])])

    def authorize(self, table: Table, caller: Caller) -> int:
        """Any player may try, so that whoever misses the last seat hears that it has started."""
        if isinstance(caller, TableTokenHolder):
            if caller.digest != table.data.invitation_hash:
                permissions.callers_seat(table, caller)
                raise PLAYER_REQUIRED()
            if self.request.player_id:
                raise PLAYER_REQUIRED()
            if 0 < len(self.request.request_id) < MIN_SHARED_REQUEST_ID_LENGTH:
                raise reasons.REQUEST_ID_TOO_SHORT(least=MIN_SHARED_REQUEST_ID_LENGTH)
        elif self.request.invitation and not _is_invitation(self.request.invitation, table):
            raise reasons.BAD_INVITATION()
        return SPECTATOR

    async def apply(self, draft: Draft) -> None:
        display_name = seats.checked_name("display_name", self.request.display_name)
        state.require_lobby(draft.moment)
        draft.require_room_in_log()
        self._require_welcome(draft)
        draft.seat = self._seat_in(draft)
        seats.take_seat(draft, draft.seat, self.player_id, display_name)
        if self.player_id:
            await check_reputations(draft, [self.player_id], draft.before.moment.roster.host_id)
        seats.start_if_full(draft)

    def _require_welcome(self, draft: Draft) -> None:
        data, player_id = draft.data, self.player_id
        if not player_id:
            if data.rated or data.HasField("minimum_reputation"):
                raise reasons.NAMED_PLAYERS_ONLY()
            if data.departures.get(seating.ANYONE, 0) >= MAX_GUEST_DEPARTURES:
                raise reasons.INVITATION_WORN_OUT(limit=MAX_GUEST_DEPARTURES)
        elif held := permissions.seat_of(draft.before, player_id):
            raise reasons.ALREADY_SEATED(player=player_id, seat=held)
        elif player_id in data.removed_player_ids:
            raise reasons.REMOVED_BY_HOST(player=player_id)
        elif data.departures.get(player_id, 0) >= MAX_DEPARTURES:
            raise reasons.LEFT_TOO_OFTEN(player=player_id, limit=MAX_DEPARTURES)

    def _seat_in(self, draft: Draft) -> int:
        moment, asked = draft.moment, self.request.seat
        allowed = self._seats_allowed(draft)
        if asked:
            state.check_seat(moment, asked)
            if asked not in seating.empty_seats(moment):
                raise reasons.SEAT_TAKEN(seat=asked)
            allowed = [seat for seat in allowed if seat == asked]
        if not allowed:
            raise reasons.NOT_INVITED()
        return allowed[0]

    def _seats_allowed(self, draft: Draft) -> list[int]:
        """A player who is invited by name takes that seat, or it could never be filled."""
        moment = draft.moment
        by_invitation = seating.seats_awaiting(moment, seating.ANYONE)
        if not self.player_id:
            return by_invitation
        if own := seating.seats_awaiting(moment, self.player_id):
            return own
        if self.request.invitation:
            return by_invitation + seating.open_seats(moment)
        if isinstance(draft.caller, Backend):
            return seating.open_seats(moment) + by_invitation
        return seating.open_seats(moment)


def _is_invitation(token: str, table: Table) -> bool:
    return hash_of(token.strip()) == table.data.invitation_hash
