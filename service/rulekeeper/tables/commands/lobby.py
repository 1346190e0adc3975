"""The commands of the lobby, apart from joining: leaving, removing, starting and cancelling."""

from dataclasses import dataclass

from rulekeeper.auth.callers import Backend, Caller, Player
from rulekeeper.auth.permissions import require_backend
from rulekeeper.auth.table_tokens import INVITATION
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.tables import reasons
from rulekeeper.tables.commands import seats
from rulekeeper.tables.commands.base import Command, SeatCommand
from rulekeeper.tables.commands.dealing import deal_again
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.model import permissions, seating, state
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import CREATOR_BACKEND, END_REASON_CANCELLED


class HostCommand(Command):
    def authorize(self, table: Table, caller: Caller) -> int:
        return permissions.host_seat(table, caller)


@dataclass(frozen=True)
class Leave(SeatCommand):
    """Also declines an invitation."""

    stored_name = "Leave"
    answers_retry_without_access = True

    def authorize(self, table: Table, caller: Caller) -> int:
        if isinstance(caller, Player):
            for seat in seating.seats_awaiting(table.moment, caller.player_id):
                if self.seat in (0, seat):
                    return seat
        return super().authorize(table, caller)

    async def apply(self, draft: Draft) -> None:
        state.require_lobby(draft.moment)
        seat, draft.seat = draft.seat, SPECTATOR
        _empty(draft, seat, if_seated="left", if_invited="declined")


@dataclass(frozen=True)
class Remove(HostCommand):
    """Also withdraws an invitation."""

    stored_name = "Remove"

    player_id: str
    target: int = 0
    """A seat, in place of the player."""

    def fingerprint(self, table: Table) -> str:
        text = f"{self.stored_name} {self.player_id}"
        return f"{text} {self.target}" if self.target else text

    async def apply(self, draft: Draft) -> None:
        moment = draft.moment
        state.require_lobby(moment)
        seat = self.target or _seat_kept_for(draft, self.player_id)
        state.check_seat(moment, seat)
        if player_id := moment.roster.player_ids[seat - 1] or moment.roster.invitations.get(seat):
            draft.data.removed_player_ids.append(player_id)
        _empty(draft, seat, if_seated="removed", if_invited="withdrawn")


@dataclass(frozen=True)
class RenewInvitation(HostCommand):
    stored_name = "RenewInvitation"

    async def apply(self, draft: Draft) -> None:
        state.require_lobby(draft.moment)
        if not draft.data.invitation_hash:
            raise reasons.NO_INVITATION()
        draft.data.departures.pop(seating.ANYONE, None)
        draft.issue_token(INVITATION)


@dataclass(frozen=True)
class Start(HostCommand):
    """Starts without the empty seats. Nobody has seen the deal, so it is made again."""

    stored_name = "Start"

    def authorize(self, table: Table, caller: Caller) -> int:
        """A player must not choose their opponents in a rated game that a backend has arranged."""
        seat = super().authorize(table, caller)
        if table.data.rated and table.data.creator == CREATOR_BACKEND:
            require_backend(caller)
        return seat

    async def apply(self, draft: Draft) -> None:
        moment = draft.moment
        state.require_lobby(moment)
        empty = seating.empty_seats(moment)
        kept = [seat for seat in state.seats_of(moment) if seat not in empty]
        least = max(draft.before.match.game.players[0], 2 if draft.data.rated else 1)
        if len(kept) < least:
            raise reasons.TOO_FEW_SEATED(least=least, seated=len(kept))
        if len(kept) == len(moment.bots) and not isinstance(draft.caller, Backend):
            raise reasons.TOO_MANY_BOTS(limit=len(kept) - 1)

        match, events, options = deal_again(draft.before, len(kept), with_same_key=True)
        for player_id in filter(None, map(moment.roster.invitations.get, empty)):
            draft.data.former_player_ids.append(player_id)
        _keep_only(draft, kept)
        draft.data.deal_version, draft.data.first_renumbered_seat = draft.version, empty[0]
        draft.data.options.update(options)
        draft.data.ClearField("opening_events")
        draft.data.opening_events.extend(events)
        draft.start(match)


@dataclass(frozen=True)
class Cancel(HostCommand):
    stored_name = "Cancel"

    async def apply(self, draft: Draft) -> None:
        state.require_not_ended(draft.moment)
        # A host who plays could escape a loss, and one who watches rivals could spare a friend.
        is_teacher = draft.data.cooperative and draft.seat == SPECTATOR
        if not (isinstance(draft.caller, Backend) or is_teacher):
            state.require_lobby(draft.moment)
        draft.tell("cancelled")
        draft.end(END_REASON_CANCELLED)


def _seat_kept_for(draft: Draft, player_id: str) -> int:
    if seat := permissions.seat_of(draft.before, player_id):
        return seat
    if invited := seating.seats_awaiting(draft.moment, player_id):
        return invited[0]
    raise reasons.NOT_SEATED(player=player_id)


def _empty(draft: Draft, seat: int, *, if_seated: str, if_invited: str) -> None:
    """The keywords name the event."""
    moment = draft.moment
    state.refuse_bot(moment, seat)
    if seat in moment.guests and seat not in moment.roster.invitations:
        raise reasons.GUEST_SEAT(seat=seat)
    if seat not in seating.empty_seats(moment):
        seats.vacate(draft, seat, if_seated)
    elif seat in moment.roster.invitations:
        seats.end_invitation(draft, seat, if_invited)
    else:
        raise reasons.SEAT_OPEN(seat=seat)


def _keep_only(draft: Draft, kept: list[int]) -> None:
    """Take the other seats away, and number these from 1 again."""
    moment, roster = draft.moment, draft.moment.roster
    numbers = {old: new for new, old in enumerate(kept, 1)}
    roster.player_ids[:] = [roster.player_ids[seat - 1] for seat in kept]
    draft.data.seat_token_hashes[:] = [draft.data.seat_token_hashes[seat - 1] for seat in kept]
    del moment.time_left_ms[len(kept) :]
    moment.guests[:] = [numbers[seat] for seat in moment.guests]
    roster.ClearField("closed")
    for by_seat in (moment.bots, roster.display_names):
        renumbered = {numbers[seat]: value for seat, value in by_seat.items() if seat in numbers}
        by_seat.clear()
        by_seat.update(renumbered)
    draft.seat = numbers.get(draft.seat, SPECTATOR)
