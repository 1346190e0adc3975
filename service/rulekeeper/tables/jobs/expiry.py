"""Ends the tables that have gone idle, and deletes those that have been kept for long enough."""

from dataclasses import dataclass

from rulekeeper.auth.callers import SYSTEM
from rulekeeper.store.interface import LiveStore, WallClock, shard_of
from rulekeeper.tables.commands.base import SystemCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.executor import CommandExecutor
from rulekeeper.tables.jobs.deletion import Deleter
from rulekeeper.tables.model import clocks
from rulekeeper.tables.model.state import is_finished, needs_work
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.v1.tables_pb2 import END_REASON_EXPIRED, PHASE_ENDED

_DELETE_DELAY_MS = 3000
"""How long an expired table stays, so that its watchers get its last version."""


@dataclass(frozen=True)
class _Expire(SystemCommand):
    """Ends a table if it is idle. Otherwise brings its entry in the idle index up to date."""

    idle_before: int
    overdue_before: int | None

    even_if_full = True

    async def apply(self, draft: Draft) -> None:
        is_idle = _is_idle(draft.before, self.idle_before, self.overdue_before)
        if is_idle and draft.moment.phase != PHASE_ENDED:
            draft.tell("expired")
            draft.end(END_REASON_EXPIRED)
            draft.active_time = self.idle_before + _DELETE_DELAY_MS
        else:
            draft.data.filed_active_time = draft.data.active_time


@dataclass
class Expiry:
    store: LiveStore
    repository: TableRepository
    executor: CommandExecutor
    deleter: Deleter
    now: WallClock
    ttl_ms: int

    async def expire(self, table_id: str, overdue_before: int | None = None) -> None:
        """A running clock keeps its table, unless it runs out by the service time that is given."""
        idle_before = self.now() - self.ttl_ms
        table, _ = await self.repository.live.find(table_id)
        if table is None or is_finished(table.moment):
            return
        if table.moment.phase == PHASE_ENDED:
            is_due = _is_idle(table, idle_before) and not needs_work(table.data)
        else:
            command = _Expire(idle_before, overdue_before)
            table = (await self.executor.execute(table_id, command, SYSTEM)).table
            # Ending a table makes it larger, so a store that is short of room deletes it at once.
            has_expired = table.moment.end_reason == END_REASON_EXPIRED
            is_due = has_expired and not await self.store.has_room(shard_of(table_id))
        if is_due:
            await self.deleter.delete(table)

    async def delete_archived(self, table_id: str) -> None:
        if table := await self.repository.archive.find_summary(table_id):
            await self.deleter.delete(table)


def _is_idle(table: Table, idle_before: int, overdue_before: int | None = None) -> bool:
    deadline = clocks.next_deadline(table.moment)
    no_clock_runs = deadline is None or (overdue_before is not None and deadline <= overdue_before)
    return no_clock_runs and table.data.active_time <= idle_before
