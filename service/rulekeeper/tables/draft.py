"""The next version of a table, while a command works on it."""

import os
import random
from collections.abc import Awaitable, Callable, Sequence

from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.match import Match
from rulekeeper.engine.refusals import Param
from rulekeeper.engine.turn import make_event
from rulekeeper.storage.v1.tables_pb2 import (
    REPORT_COUNTED,
    REPORT_DUE,
    LogEntry,
    Moment,
    TableRecord,
)
from rulekeeper.tables import clocks, reasons
from rulekeeper.tables.callers import Caller
from rulekeeper.tables.community import Community
from rulekeeper.tables.limits import MOST_REMARKS
from rulekeeper.tables.moments import counts_for_reputation, forfeited, players_due
from rulekeeper.tables.table import Table, Version
from rulekeeper.tables.tokens import hash_of, table_token
from rulekeeper.v1.game_pb2 import Event
from rulekeeper.v1.tables_pb2 import (
    END_REASON_COMPLETED,
    END_REASON_EXPIRED,
    PHASE_ENDED,
    PHASE_LOBBY,
    PHASE_PLAYING,
    EndReason,
)

History = Callable[[Table, int], Awaitable[Version]]


class Draft:
    """A copy to change freely: if the command is refused, it is thrown away.

    A draft that tells of something or holds a move becomes a new version. Any other,
    such as one that only issues a token, changes the record and leaves the log alone.
    """

    def __init__(
        self,
        before: Table,
        caller: Caller,
        seat: int,
        now: int,
        history: History,
        community: Community,
    ) -> None:
        self.before = before
        self.caller = caller
        self.community = community
        self.seat = seat
        """The seat that acts, and whose view the reply shows."""
        self.now = now
        self.active_time = now
        """When the table's idleness will be counted from."""
        self.version = before.moment.version + 1
        self.record = TableRecord()
        self.record.CopyFrom(before.record)
        self.moment = self.record.moment
        self.entry = LogEntry()
        self.salt = b""
        self._match: Match | None = None
        self._history = history

    @property
    def makes_a_version(self) -> bool:
        return self.entry.HasField("move") or bool(self.entry.events)

    async def earlier(self, version: int) -> Version:
        return await self._history(self.before, version)

    def tell(self, name: str, /, *, seat: int = 0, **params: Param) -> None:
        self.add_event(make_event(f"table.event.{name}", seat=seat, visible_to=(), **params))

    def add_event(self, event: Event) -> None:
        event.move_index = self.moment.move_count
        self.entry.events.append(event)

    def require_room_in_log(self) -> None:
        """Bound what players can repeat at will. A game can still be played to its end."""
        if self.version - self.moment.move_count > MOST_REMARKS:
            raise reasons.LOG_FULL(limit=MOST_REMARKS)

    def wind_clocks(self, service_ms: int) -> None:
        for seat in clocks.wind_on(self.moment, service_ms):
            self.tell("out_of_time", seat=seat)

    def restore_clock(self, seat: int, earlier: Moment) -> None:
        """Refund a seat's time since an earlier version, even if it has only now run out."""
        clocks.restore(self.moment, earlier, seat)
        ran_out = ("table.event.out_of_time", seat)
        for event in self.entry.events[:]:
            if (event.key, event.seat) == ran_out:
                self.entry.events.remove(event)

    def issue_token(self, seat: int) -> None:
        self.salt = self.salt or os.urandom(16)
        digest = hash_of(table_token(self.record.id, seat, self.caller, self.salt))
        if seat == SPECTATOR:
            self.record.spectator_token_hashes.append(digest)
        else:
            self.record.seat_token_hashes[seat - 1] = digest

    def start(self) -> None:
        self.moment.phase = PHASE_PLAYING
        self.tell("started")
        self.entry.events.extend(self.record.opening_events)
        self.record.ClearField("opening_events")
        self.record.ClearField("departures")
        self.open_decision()
        self.move_to(self.before.match)

    def open_decision(self) -> None:
        self.moment.decision_version = self.version
        self.moment.ClearField("thinking")
        self.record.ClearField("search_claim_time")

    def move_to(self, match: Match) -> None:
        self._match = match
        match.write_state(self.moment.state)
        self.moment.to_move[:] = match.to_move
        if match.over:
            self.end(END_REASON_COMPLETED, match.winners(forfeited(self.moment)))

    def end(self, reason: EndReason, winners: Sequence[int] = ()) -> None:
        self.moment.phase = PHASE_ENDED
        self.moment.end_reason = reason
        self.record.ClearField("search_claim_time")
        self.moment.winners[:] = winners
        if reason == END_REASON_EXPIRED:
            self.record.absent[:] = players_due(self.moment)
        if counts_for_reputation(self.moment):
            self.record.report = REPORT_DUE
        for field in ("to_move", "thinking", "undo", "undo_versions"):
            self.moment.ClearField(field)

    def seal(self) -> tuple[Table, Version | None]:
        """Finish the draft: the table after it, and its new version if it makes one."""
        if self.record.report == REPORT_DUE and not counts_for_reputation(self.moment):
            # 0.1.0 filed a report for one named player too. Skip the count, but clear any mark.
            self.record.report = REPORT_COUNTED
        constants = self.before.constants
        version = None
        if self.makes_a_version:
            self.entry.previous_nonce = self.moment.nonce
            self.moment.version = self.version
            self.moment.nonce = random.getrandbits(64)
            self.moment.update_time = self.now
            self.record.active_time = self.active_time
            if not self.moment.phase == self.before.moment.phase == PHASE_PLAYING:
                self.record.filed_active_time = self.active_time
            logged = self.entry.moment
            logged.CopyFrom(self.moment)
            if self.moment.phase != PHASE_LOBBY:
                logged.ClearField("roster")
            version = Version(self.entry, constants.open_state, self._match)
        else:
            self.moment.CopyFrom(self.before.moment)
        return Table(self.record, random.randbytes(8), constants, self._match), version
