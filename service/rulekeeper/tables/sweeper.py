"""Does the work that falls due at tables: clocks, bots' moves, reports and expiry.

What is due is filed in the store by the commit that causes it. Every replica sweeps, and
every commit is conditional, so the work happens once even if any replica dies.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import structlog

from rulekeeper.engine.refusals import Kind, Refusal
from rulekeeper.store.interface import SHARDS, Fault, Key, Store, StoreUnavailableError
from rulekeeper.store.timeline import WallClock, sortable, subject_of
from rulekeeper.tables import clocks, indexes, reasons
from rulekeeper.tables.archive import Archive, Change
from rulekeeper.tables.bot_moves import QuickMove, search_due
from rulekeeper.tables.callers import Backend
from rulekeeper.tables.command import Chore
from rulekeeper.tables.desk import Desk
from rulekeeper.tables.draft import Draft
from rulekeeper.tables.player_tokens import PlayerTokens
from rulekeeper.tables.reporting import Reporter
from rulekeeper.tables.searching import Searcher
from rulekeeper.tables.table import Table
from rulekeeper.tables.timekeeping import ServiceTime
from rulekeeper.v1.tables_pb2 import END_REASON_EXPIRED, PHASE_ENDED

log = structlog.get_logger()

TICK_SECONDS = 0.5
LONGEST_HOLD_SECONDS = 1.0

_TICKS_BETWEEN_CLEAN_UPS = 4
_HEAD_START_MS = 1000
"""How long the replica that caused some work has it to itself."""
_LAST_WORD_MS = 3000
_TABLES_AT_ONCE = 32
_PAUSE_AFTER_FAILURE_MS = 60_000
_SERVICE = Backend()


@dataclass(frozen=True)
class _Look(Chore):
    """Changes nothing itself. Every draft winds the clocks, which notices any that ran out."""

    async def apply(self, draft: Draft) -> None:
        return


@dataclass(frozen=True)
class _Expire(Chore):
    """Ends an idle table. It is deleted a little later, once its watchers have heard."""

    idle_before: int
    overdue_before: int | None = None
    """A service time. If given, a clock that runs out before it does not keep the table."""

    even_if_full = True

    async def apply(self, draft: Draft) -> None:
        is_idle = _is_idle(draft.before, self.idle_before, self.overdue_before)
        if is_idle and draft.moment.phase != PHASE_ENDED:
            draft.tell("expired")
            draft.end(END_REASON_EXPIRED)
            draft.active_time = self.idle_before + _LAST_WORD_MS
        else:
            draft.record.filed_active_time = draft.record.active_time


@dataclass
class Sweeper:
    store: Store
    archive: Archive
    desk: Desk
    reporter: Reporter
    searcher: Searcher
    player_tokens: PlayerTokens
    service_time: ServiceTime
    now: WallClock
    idle_ms: int

    def __post_init__(self) -> None:
        self._started: dict[asyncio.Task[None], str] = {}
        self._searches: set[asyncio.Task[None]] = set()
        self.timed_shards: set[int] = set()
        """The shards in which a clock is running."""
        self._paused_until: dict[str, int] = {}

    def notice(self, change: Change) -> None:
        """Start at once on work that one of this replica's commits has caused."""
        # A commit without a version, such as a claim or a report's stage, causes no new work.
        if change.version and indexes.owes_work(change.after):
            task = asyncio.create_task(self._try(self._work, change.after.id))
            self._started[task] = change.after.id
            task.add_done_callback(self._started.pop)

    async def let_report(self, table: Table) -> None:
        """Hold a game's last reply back briefly, so that its caller finds the game counted."""
        if table.record.report:
            tasks = [task for task, table_id in self._started.items() if table_id == table.id]
            if tasks:
                await asyncio.wait(tasks, timeout=LONGEST_HOLD_SECONDS)

    async def keep_sweeping(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for shard in SHARDS:
                    tasks.create_task(_every(1, self.keep_time, shard))
                    tasks.create_task(_every(1, self.call_time, shard))
                    tasks.create_task(_every(_TICKS_BETWEEN_CLEAN_UPS, self.clean_up, shard))
        finally:
            for task in (*self._started, *self._searches):
                task.cancel()

    async def keep_time(self, shard: int) -> None:
        """Keep the pulse beating while a clock runs. Nothing slow may hold this up."""
        if await self.store.members(Key(shard, indexes.DEADLINES), limit=1):
            await self.service_time.beat(shard)
            self.timed_shards.add(shard)
        else:
            self.timed_shards.discard(shard)

    async def call_time(self, shard: int) -> None:
        if shard in self.timed_shards:
            service_ms = await self.service_time.now(shard)
            await self._sweep(Key(shard, indexes.DEADLINES), service_ms, self._look)

    async def clean_up(self, shard: int) -> None:
        await self._sweep(Key(shard, indexes.WORK), self.now() - _HEAD_START_MS, self._take_over)
        await self._sweep(Key(shard, indexes.IDLE), self.now() - self.idle_ms, self._expire)
        await self.player_tokens.sweep(shard)
        if await self._store_is_full():
            # Clocks stand still now, so timed tables that were abandoned would never go idle.
            overdue_before = await self.service_time.if_never_paused(shard) - self.idle_ms
            expire = partial(self._expire, overdue_before=overdue_before)
            await self._sweep(Key(shard, indexes.DEADLINES), overdue_before, expire)

    async def _sweep(self, index: Key, until: int, chore: Callable[[str], Awaitable[None]]) -> None:
        after, before = "", sortable(until + 1)
        while due := await self.store.members(
            index, after=after, before=before, limit=_TABLES_AT_ONCE
        ):
            await asyncio.gather(*(self._try(chore, subject_of(member)) for member in due))
            after = due[-1]

    async def _try(self, chore: Callable[[str], Awaitable[None]], table_id: str) -> None:
        """One broken table must neither stop the others' work nor flood the log."""
        if self._paused_until.get(table_id, 0) > self.now():
            return
        self._paused_until.pop(table_id, None)
        try:
            await chore(table_id)
        except Exception as error:
            if not _will_pass(error):
                self._paused_until[table_id] = self.now() + _PAUSE_AFTER_FAILURE_MS
                log.exception("work at a table failed", table_id=table_id)

    async def _look(self, table_id: str) -> None:
        await self.desk.run(table_id, _Look(), _SERVICE)

    async def _take_over(self, table_id: str) -> None:
        if table_id not in self.searcher.busy_with:
            await self._work(table_id)

    async def _work(self, table_id: str) -> None:
        table = (await self.desk.run(table_id, QuickMove(), _SERVICE)).table
        if table.record.report:
            await self.reporter.report(table)
        elif search_due(table):
            task = asyncio.create_task(self._try(lambda _: self.searcher.play(table), table_id))
            self._searches.add(task)
            task.add_done_callback(self._searches.remove)

    async def _expire(self, table_id: str, overdue_before: int | None = None) -> None:
        idle_before = self.now() - self.idle_ms
        table = await self.archive.load(table_id)
        if table.moment.phase == PHASE_ENDED:
            if _is_idle(table, idle_before) and not indexes.owes_work(table):
                await self.archive.delete(table)
            return
        command = _Expire(idle_before, overdue_before)
        table = (await self.desk.run(table_id, command, _SERVICE)).table
        # Ending a table makes it larger, so a full store does not wait for its watchers.
        if table.moment.end_reason == END_REASON_EXPIRED and await self._store_is_full():
            await self.reporter.report(table)
            if not indexes.owes_work(table := await self.archive.load(table_id)):
                await self.archive.delete(table)

    async def _store_is_full(self) -> bool:
        error = (await self.store.status()).error
        return error is not None and error.fault is Fault.FULL


def _is_idle(table: Table, idle_before: int, overdue_before: int | None = None) -> bool:
    deadline = clocks.next_deadline(table.moment)
    no_clock_runs = deadline is None or (overdue_before is not None and deadline <= overdue_before)
    return no_clock_runs and table.record.active_time <= idle_before


def _will_pass(error: Exception) -> bool:
    if isinstance(error, Refusal):
        return error.reason is reasons.UNKNOWN_TABLE or error.reason.kind is Kind.UNAVAILABLE
    return isinstance(error, StoreUnavailableError)


async def _every(ticks: int, sweep: Callable[[int], Awaitable[None]], shard: int) -> None:
    loop = asyncio.get_running_loop()
    period = ticks * TICK_SECONDS
    while True:
        with suppress(StoreUnavailableError):
            await sweep(shard)
        # Waking together lets all the shards share one round trip.
        await asyncio.sleep(period - loop.time() % period)
