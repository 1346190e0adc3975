"""A rematch: a new table to which the people of a finished game are invited.

Its id follows from the old table's, so everyone who asks arrives at the same one. It is created
before the old table points to it.
"""

import os
from dataclasses import dataclass

from rulekeeper.auth.callers import Backend, Caller
from rulekeeper.auth.table_tokens import base32, hash_of
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.reasons import MISSING_FIELD
from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import DEAL_SOURCE_RANDOM, TableRecord
from rulekeeper.tables import reasons
from rulekeeper.tables.commands import dealing, seats
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.reputation_checks import check_reputations
from rulekeeper.tables.model import permissions, seating, state
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import CREATOR_PLAYER, END_REASON_CANCELLED, PHASE_LOBBY

_SETTINGS = (
    *("bank_ms", "increment_ms", "max_bank_ms", "forfeit_on_time"),
    *("allow_hints", "open_to_spectators", "rated"),
)


def rematch_id_of(old: Table) -> str:
    return base32(hash_of("rematch", old.id, str(old.data.create_time)))[: len(old.id)]


def series_of(table: Table) -> str:
    """The id of the table from which a chain of rematches began."""
    return table.data.rematch_of.first_table_id or table.id


def asking_seat(old: Table, caller: Caller, asked: int) -> int:
    """Refuse whoever may not ask. A backend or a host with no seat gets SPECTATOR."""
    seat = permissions.viewing_seat(old, caller, asked) or permissions.host_seat(old, caller)
    if not state.is_finished(old.moment):
        raise reasons.NOT_FINISHED()
    state.refuse_bot(old.moment, seat)
    return seat


@dataclass(frozen=True)
class NoteRematch(Command):
    """Shows the offer at the old table. That makes no version, since its log has ended."""

    asked: int

    def authorize(self, table: Table, caller: Caller) -> int:
        return asking_seat(table, caller, self.asked)

    async def apply(self, draft: Draft) -> None:
        draft.data.rematch_id = rematch_id_of(draft.before)


@dataclass(frozen=True)
class JoinRematch(Command):
    """Creates the new table if nobody has yet, and takes or declines the caller's seat at it."""

    stored_name = "JoinRematch"
    takes_other_tables_tokens = True

    old: Table
    old_seat: int
    declines: bool

    @property
    def named_seat(self) -> int:
        return self.old_seat

    def fingerprint(self, table: Table) -> str:
        return f"{self.stored_name} {self.old_seat} {self.declines}"

    def authorize(self, table: Table, caller: Caller) -> int:
        return SPECTATOR

    def blank_table(self, registry: Registry, table_id: str, caller: Caller) -> Table:
        old = self.old
        data = TableRecord(
            id=table_id,
            labels=old.data.labels,
            deal_source=DEAL_SOURCE_RANDOM,
            creator=old.data.creator if isinstance(caller, Backend) else CREATOR_PLAYER,
            **{name: getattr(old.data, name) for name in _SETTINGS},
        )
        if old.data.HasField("minimum_reputation"):
            data.minimum_reputation.CopyFrom(old.data.minimum_reputation)
        data.rematch_of.table_id = old.id
        data.rematch_of.first_table_id = series_of(old)
        data.rematch_of.salt = os.urandom(16)
        opening = dealing.deal_again(old, old.moment.state.players, with_same_key=False)
        return dealing.blank_table(data, opening, old.open_state)

    async def apply(self, draft: Draft) -> None:
        draft.salt = draft.data.rematch_of.salt
        if not draft.before.revision:
            self._offer(draft)
        if draft.moment.end_reason == END_REASON_CANCELLED:
            raise reasons.REMATCH_OFF()
        if self.old_seat:
            await self._answer(draft)
        elif self.declines:
            raise MISSING_FIELD(field="seat")
        if draft.moment.phase == PHASE_LOBBY:
            seats.start_if_full(draft)

    async def _answer(self, draft: Draft) -> None:
        moment, seat = draft.moment, self._rotated(self.old_seat)
        player_id = self.old.moment.roster.player_ids[self.old_seat - 1]
        is_waiting = moment.phase == PHASE_LOBBY and seat in seating.seats_awaiting(
            moment, player_id
        )
        if self.declines:
            if is_waiting:
                seats.end_invitation(draft, seat, "declined")
            elif seat not in moment.roster.closed:
                raise reasons.SEAT_TAKEN(seat=seat)
        elif is_waiting:
            draft.seat = seat
            seats.take_seat(draft, seat, player_id)
            if player_id:
                await check_reputations(draft, [player_id], moment.roster.host_id)
        else:
            draft.seat = self._seat_held(draft, player_id, seat)

    def _offer(self, draft: Draft) -> None:
        """A guest's seat is invited too, but only their old seat's token can accept it."""
        old, roster = self.old.moment, draft.moment.roster
        draft.data.create_time = draft.now
        draft.tell("created")
        roster.host_id = old.roster.host_id
        for old_seat in sorted(state.seats_of(old), key=self._rotated):
            seat, name = self._rotated(old_seat), old.roster.display_names.get(old_seat, "")
            if old_seat in old.roster.erased:
                roster.closed.append(seat)
            elif old_seat in old.bots:
                seats.seat_bot(draft, seat, old.bots[old_seat], name)
            else:
                seats.invite(draft, seat, old.roster.player_ids[old_seat - 1], name)
        seats.cancel_if_deserted(draft)

    def _seat_held(self, draft: Draft, player_id: str, seat: int) -> int:
        """For a caller who asks again. The host may have started since, and renumbered seats."""
        if player_id:
            held = permissions.seat_of(draft.before, player_id)
        else:
            digest, digests = draft.token_hash(seat), draft.data.seat_token_hashes[:]
            held = digests.index(digest) + 1 if digest in digests else None
        if held is None:
            raise reasons.REMATCH_OFF()
        return held

    def _rotated(self, old_seat: int) -> int:
        return old_seat - 1 or self.old.moment.state.players
