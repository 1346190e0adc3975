"""The next version of a table, while a command works on it."""

import os
import random
from collections.abc import Awaitable, Callable, Sequence

from rulekeeper.auth.callers import Caller
from rulekeeper.auth.table_tokens import INVITATION, hash_of, table_token
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.match import Match
from rulekeeper.engine.refusals import Param
from rulekeeper.engine.turn import make_event
from rulekeeper.storage.v1 import tables_pb2 as stored
from rulekeeper.tables import reasons
from rulekeeper.tables.limits import MAX_NON_MOVE_VERSIONS
from rulekeeper.tables.model import clocks
from rulekeeper.tables.model.reputation_port import ReputationPort
from rulekeeper.tables.model.state import counts_for_reputation, forfeited, people_to_move
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event

VersionReader = Callable[[Table, int], Awaitable[Version]]


class Draft:
    """A mutable copy of a table: the unit of work of one command. A refusal discards it.

    A draft with an event or a move becomes a new version. Any other, such as one that only issues
    a token, changes the table's data and leaves its log alone.
    """

    def __init__(
        self,
        before: Table,
        caller: Caller,
        seat: int,
        now: int,
        read_version: VersionReader,
        reputation: ReputationPort,
    ) -> None:
        self.before = before
        self.caller = caller
        self.reputation = reputation
        self.seat = seat
        """The seat that acts, and whose view the reply shows."""
        self.now = now
        self.active_time = now
        """When the table's idleness will be counted from."""
        self.service_ms = self.arrival_service_ms = 0
        """The service time now, and when the command arrived. Both are 0 with no clock."""
        self.version = before.moment.version + 1
        self.data = stored.TableRecord()
        self.data.CopyFrom(before.data)
        self.moment = self.data.moment
        self.entry = stored.LogEntry()
        self.salt = b""
        self.is_dry_run = False
        self._match: Match | None = None
        self._read_version = read_version

    async def earlier(self, version: int) -> Version:
        return await self._read_version(self.before, version)

    def tell(self, name: str, /, *, seat: int = 0, **params: Param) -> None:
        """Add the public event `table.event.<name>`."""
        self.add_event(make_event(f"table.event.{name}", seat=seat, visible_to=(), **params))

    def add_event(self, event: Event) -> None:
        event.move_index = self.moment.move_count
        self.entry.events.append(event)

    def require_room_in_log(self) -> None:
        """Limit the changes that players can repeat at will. Moves are never limited."""
        if self.version - self.moment.move_count > MAX_NON_MOVE_VERSIONS:
            raise reasons.LOG_FULL(limit=MAX_NON_MOVE_VERSIONS)

    def restore_clock(self, seat: int, earlier: stored.Moment) -> None:
        """Refund a seat's time since an earlier version, even if it has only now run out."""
        clocks.restore(self.moment, earlier, seat)
        ran_out = ("table.event.out_of_time", seat)
        for event in self.entry.events[:]:
            if (event.key, event.seat) == ran_out:
                self.entry.events.remove(event)

    def issue_token(self, seat: int) -> None:
        self.salt = self.salt or os.urandom(16)
        digest = self.token_hash(seat)
        if seat == SPECTATOR:
            self.data.spectator_token_hashes.append(digest)
        elif seat == INVITATION:
            self.data.invitation_hash = digest
        else:
            self.data.seat_token_hashes[seat - 1] = digest

    def token_hash(self, seat: int) -> bytes:
        return hash_of(table_token(self.data.id, seat, self.caller, self.salt))

    def start(self, dealt_again: Match | None = None) -> None:
        self.moment.phase = pb.PHASE_PLAYING
        self.tell("started")
        self.entry.events.extend(self.data.opening_events)
        self.data.ClearField("opening_events")
        self.data.ClearField("departures")
        self.moment.roster.ClearField("invitations")
        self.open_decision()
        self.set_match(dealt_again or self.before.match)

    def open_decision(self) -> None:
        """Make a move that quotes any earlier version stale, and start the clocks from now."""
        self.moment.service_ms = max(self.moment.service_ms, self.service_ms)
        self.moment.decision_version = self.version
        self.moment.ClearField("thinking")
        self.data.ClearField("search_claim_time")

    def set_match(self, match: Match) -> None:
        self._match = match
        match.write_state(self.moment.state)
        self.moment.to_move[:] = match.to_move
        if match.over:
            self.end(pb.END_REASON_COMPLETED, match.winners(forfeited(self.moment)))

    def end(self, reason: pb.EndReason, winners: Sequence[int] = ()) -> None:
        self.moment.phase = pb.PHASE_ENDED
        self.moment.end_reason = reason
        self.data.ClearField("search_claim_time")
        self.moment.winners[:] = winners
        if reason == pb.END_REASON_EXPIRED:
            self.data.absent[:] = people_to_move(self.moment)
        if counts_for_reputation(self.moment):
            self.data.report = stored.REPORT_DUE
        for field in ("to_move", "thinking", "undo", "undo_versions"):
            self.moment.ClearField(field)

    def finish(self) -> tuple[Table, Version | None]:
        """Return the table to commit, and its new version if there is one."""
        if self.data.report == stored.REPORT_DUE and not counts_for_reputation(self.moment):
            # 0.1.0 filed a report for one named player too. Skip the count, but clear any mark.
            self.data.report = stored.REPORT_COUNTED
        open_state = self.before.open_state
        version = None
        if self.entry.HasField("move") or self.entry.events:
            self.entry.previous_nonce = self.moment.nonce
            self.moment.version = self.version
            self.moment.nonce = random.getrandbits(64)
            self.moment.update_time = self.now
            self.data.active_time = self.active_time
            # During play the idle index may lag, which saves each move two writes.
            if not self.moment.phase == self.before.moment.phase == pb.PHASE_PLAYING:
                self.data.filed_active_time = self.active_time
            logged = self.entry.moment
            logged.CopyFrom(self.moment)
            if self.moment.phase != pb.PHASE_LOBBY:
                logged.ClearField("roster")
            version = Version(self.entry, open_state, self._match)
        else:
            self.moment.CopyFrom(self.before.moment)
        revision, is_archived = random.randbytes(8), self.before.is_archived
        return Table(self.data, revision, open_state, self._match, is_archived=is_archived), version
