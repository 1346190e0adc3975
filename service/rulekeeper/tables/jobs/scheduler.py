"""Runs the background jobs as they fall due: timeouts, bots' moves, results, archiving, expiry."""

import asyncio
from dataclasses import dataclass
from functools import partial

import structlog
from cachetools import TTLCache

from rulekeeper.auth.callers import SYSTEM
from rulekeeper.engine.refusals import Kind, Refusal
from rulekeeper.store.interface import (
    Fault,
    Key,
    StoreUnavailableError,
    WallClock,
    sortable,
    subject_of,
)
from rulekeeper.store.periodic import run_on_every_shard
from rulekeeper.store.roles import Stores
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import SystemCommand
from rulekeeper.tables.commands.bot_moves import QuickMove, bot_to_search
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.executor import CommandExecutor
from rulekeeper.tables.jobs.archiver import Archiver, Job
from rulekeeper.tables.jobs.bot_turns import BotTurns
from rulekeeper.tables.jobs.expiry import Expiry
from rulekeeper.tables.jobs.report_results import ResultReporter
from rulekeeper.tables.limits import Retention
from rulekeeper.tables.model.state import belongs_in_archive, needs_work
from rulekeeper.tables.persistence import indexes
from rulekeeper.tables.persistence.service_clock import ServiceClock
from rulekeeper.tables.persistence.table_store import Change

log = structlog.get_logger()

REPORT_TIMEOUT = 1.0

_CLOCK_PERIOD_SECONDS = 0.5
_ARCHIVE_PERIOD_SECONDS = 1.0
_ARCHIVE_DELAY_SECONDS = 0.25
"""Time for a game's last reply and updates to go out first."""
_OVERDUE_PERIOD_SECONDS = 2.0
_HEAD_START_MS = 1000
"""How long other replicas leave a job to the replica whose commit caused it."""
_TABLES_AT_ONCE = 32
_PAUSE_AFTER_FAILURE_MS = 60_000
_MAX_UNREPORTED = 100_000


@dataclass(frozen=True)
class _CheckClocks(SystemCommand):
    """Does nothing itself. The executor charges the clocks before every command."""

    forfeit_grace_ms = 500  # a move that came in time may be on its way, here or at another replica

    async def apply(self, draft: Draft) -> None:
        return


@dataclass
class Scheduler:
    """Polls the job queues in the store, as in the transactional outbox pattern.

    The commit that causes a job also files it in an index. Every replica polls those indexes, and
    every job commits by compare-and-swap, so a job takes effect once even if a replica dies.
    """

    stores: Stores
    executor: CommandExecutor
    reporter: ResultReporter
    bot_turns: BotTurns
    expiry: Expiry
    archiver: Archiver
    retention: Retention
    service_clock: ServiceClock
    now: WallClock

    def __post_init__(self) -> None:
        self.timed_shards: set[int] = set()
        """The shards in which a clock is running."""
        self._started: dict[asyncio.Task[None], str] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._paused_until: dict[str, int] = {}
        self._unreported: TTLCache[str, bool] = TTLCache(_MAX_UNREPORTED, 600)
        """Tables whose report has not got through. They wait while the database is down."""

    def on_commit(self, change: Change) -> None:
        """Start at once on a job that one of this replica's commits has caused."""
        # A commit without a version, such as a lease or a report's stage, causes no new job.
        if change.version and needs_work(change.after.data):
            task = asyncio.create_task(self._run_job(self._move_or_report, change.after.id))
            self._started[task] = change.after.id
            task.add_done_callback(self._started.pop)
        if change.version and belongs_in_archive(change.after.moment):
            self._start(self._archive_now, change.after.id)

    async def wait_for_report(self, table_id: str) -> None:
        """Delay a game's last reply briefly, so that its caller finds the game in the profiles."""
        tasks = [task for task, started_at in self._started.items() if started_at == table_id]
        if tasks and not await self.archiver.is_database_down():
            await asyncio.wait(tasks, timeout=REPORT_TIMEOUT)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(run_on_every_shard(self.beat, _CLOCK_PERIOD_SECONDS))
                tasks.create_task(run_on_every_shard(self.mark_timeouts, _CLOCK_PERIOD_SECONDS))
                tasks.create_task(run_on_every_shard(self.run_overdue, _OVERDUE_PERIOD_SECONDS))
                tasks.create_task(run_on_every_shard(self.archive, _ARCHIVE_PERIOD_SECONDS))
                tasks.create_task(run_on_every_shard(self.prune_archive, _OVERDUE_PERIOD_SECONDS))
        finally:
            for task in (*self._started, *self._tasks):
                task.cancel()

    async def beat(self, shard: int) -> None:
        """Write the service clock's heartbeat while any clock runs. No job may delay this."""
        if await self._has_deadlines(shard):
            await self.service_clock.beat(shard)
            self.timed_shards.add(shard)
        else:
            self.timed_shards.discard(shard)

    async def mark_timeouts(self, shard: int) -> None:
        if shard in self.timed_shards:
            service_ms = await self.service_clock.now(shard)
            await self._run_due(Key(shard, indexes.DEADLINES), service_ms, self._check_clocks)

    async def run_overdue(self, shard: int) -> None:
        """Take over the jobs that another replica has left, and expire idle tables."""
        expiry = self.expiry
        await self._run_due(Key(shard, indexes.WORK), self.now() - _HEAD_START_MS, self._take_over)
        await self._run_due(Key(shard, indexes.IDLE), self.now() - expiry.ttl_ms, expiry.expire)
        if await self._has_deadlines(shard):
            await self._expire_timed_tables_if_full(shard)

    async def archive(self, shard: int) -> None:
        """Move ended tables out of the live store. One at a time, since moves come first."""
        for table_id, step in await self.archiver.due(shard):
            await self._run_job(step, table_id)

    async def prune_archive(self, shard: int) -> None:
        for index, kept_ms in (
            (indexes.CANCELLED, self.retention.idle_ms),
            (indexes.FINISHED, self.retention.finished_ms),
        ):
            if kept_ms:
                until = self.now() - kept_ms
                await self._run_due(Key(shard, index), until, self.expiry.delete_archived)

    async def _has_deadlines(self, shard: int) -> bool:
        return bool(await self.stores.live.members(Key(shard, indexes.DEADLINES), limit=1))

    async def _expire_timed_tables_if_full(self, shard: int) -> None:
        expiry = self.expiry
        if (error := (await self.stores.live.status()).error) and error.fault is Fault.FULL:
            # Clocks stand still now, so timed tables that were abandoned would never go idle.
            overdue_before = await self.service_clock.if_never_paused(shard) - expiry.ttl_ms
            expire = partial(expiry.expire, overdue_before=overdue_before)
            await self._run_due(Key(shard, indexes.DEADLINES), overdue_before, expire)

    async def _run_due(self, index: Key, until: int, job: Job) -> None:
        after, before = "", sortable(until + 1)
        while due := await self.stores.holder_of(index).members(
            index, after=after, before=before, limit=_TABLES_AT_ONCE
        ):
            await asyncio.gather(*(self._run_job(job, subject_of(member)) for member in due))
            after = due[-1]

    async def _run_job(self, job: Job, table_id: str) -> None:
        """One broken table must neither stop the others' jobs nor flood the log."""
        if self._paused_until.get(table_id, 0) > self.now():
            return
        self._paused_until.pop(table_id, None)
        try:
            await job(table_id)
        except Exception as error:
            if not _is_transient(error):
                self._paused_until[table_id] = self.now() + _PAUSE_AFTER_FAILURE_MS
                log.exception("work at a table failed", table_id=table_id)

    async def _check_clocks(self, table_id: str) -> None:
        await self.executor.execute(table_id, _CheckClocks(), SYSTEM)

    async def _take_over(self, table_id: str) -> None:
        if table_id in self._unreported and await self.archiver.is_database_down():
            return
        if table_id not in self.bot_turns.table_ids:
            await self._move_or_report(table_id)

    async def _move_or_report(self, table_id: str) -> None:
        table = (await self.executor.execute(table_id, QuickMove(), SYSTEM)).table
        if table.data.report:
            self._unreported[table_id] = True
            await self.reporter.report(table)
            self._unreported.pop(table_id, None)
        elif bot_to_search(table):
            self._start(lambda _: self.bot_turns.play(table), table_id)

    async def _archive_now(self, table_id: str) -> None:
        """A game that has just ended does not queue behind a backlog."""
        await asyncio.sleep(_ARCHIVE_DELAY_SECONDS)
        await self.wait_for_report(table_id)
        if not await self.archiver.is_database_down():
            await self.archiver.copy(table_id)

    def _start(self, job: Job, table_id: str) -> None:
        task = asyncio.create_task(self._run_job(job, table_id))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.remove)


def _is_transient(error: Exception) -> bool:
    if isinstance(error, Refusal):
        return error.reason is reasons.UNKNOWN_TABLE or error.reason.kind is Kind.UNAVAILABLE
    return isinstance(error, StoreUnavailableError)
