"""`Tables`, through which the API does everything with tables."""

import asyncio
from collections.abc import Callable

from rulekeeper.auth.callers import Caller, TableTokenHolder
from rulekeeper.auth.reasons import BAD_CREDENTIAL
from rulekeeper.bots.pool import BotPool
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.registry import Registry
from rulekeeper.store.interface import Store, WallClock
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.executor import CommandExecutor, Outcome
from rulekeeper.tables.jobs.bot_turns import BotTurns
from rulekeeper.tables.jobs.expiry import Expiry
from rulekeeper.tables.jobs.report_results import ResultReporter
from rulekeeper.tables.jobs.scheduler import Scheduler
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.reputation_port import ReputationPort
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.queries import Filter, list_tables
from rulekeeper.tables.persistence.repository import Change, TableRepository
from rulekeeper.tables.persistence.service_clock import ServiceClock
from rulekeeper.tables.views.export import History, history_of
from rulekeeper.tables.views.presenter import Presenter
from rulekeeper.tables.views.seat_view import VersionViews
from rulekeeper.tables.watch.subscriptions import Subscriptions
from rulekeeper.tables.watch.watcher import UpdateSink, Watcher
from rulekeeper.v1 import tables_pb2 as pb

_TABLES_READ_AT_ONCE = 100


class Tables:
    """The facade of this package. Tables live in the store, so any replica can serve any one."""

    def __init__(
        self,
        store: Store,
        registry: Registry,
        reputation: ReputationPort,
        bots: BotPool,
        ttl_ms: int,
        now: WallClock,
        on_commit: Callable[[Change], None],
    ) -> None:
        registry.catalogue.add_package("rulekeeper.tables", "table")
        clock = ServiceClock(store, now)
        self._store = store
        self._repository = repository = TableRepository(store, registry)
        self._executor = executor = CommandExecutor(repository, registry, now, clock, reputation)
        self._presenter = Presenter(clock, now)
        self._subscriptions = Subscriptions(repository, store, executor)
        self._reporter = reporter = ResultReporter(repository, executor, reputation)
        expiry = Expiry(store, repository, executor, reporter, now, ttl_ms)
        bot_turns = BotTurns(executor, bots, now)
        self._scheduler = Scheduler(store, executor, reporter, bot_turns, expiry, clock, now)
        executor.observers += [self._scheduler.on_commit, on_commit]

    async def run(self) -> None:
        """Do the background work, until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._subscriptions.run_polling())
            tasks.create_task(self._scheduler.run())

    async def execute(
        self, table_id: str, command: Command, caller: Caller, request_id: str = ""
    ) -> Outcome:
        """Make any change to a table, its creation included. A request id makes it idempotent."""
        outcome = await self._executor.execute(table_id, command, caller, request_id)
        if outcome.table.data.report:
            await self._scheduler.wait_for_report(table_id)
        return outcome

    async def dry_run(self, table_id: str, command: Command, caller: Caller) -> Draft:
        """Raise whatever `execute` would, and change nothing."""
        return await self._executor.dry_run(table_id, command, caller)

    def views_of(self, outcome: Outcome, voice: Voice) -> VersionViews:
        """If the table has watchers here, the caller shares their views."""
        if outcome.table.id not in self._executor.watched:
            return VersionViews(outcome.table, outcome.version, voice)
        return self._presenter.update(outcome.table, outcome.version, voice).views

    async def read(self, table_id: str, caller: Caller) -> Table:
        """The table holds secrets. Ask `permissions` what the caller may see of it."""
        permissions.check_table_id(table_id, caller)
        return await self._repository.load(table_id)

    async def show(self, table: Table, seat: int, voice: Voice) -> pb.Table:
        return await self._presenter.current(table, seat, voice)

    async def search(self, wanted: Filter, after: str, size: int) -> tuple[list[pb.Table], str]:
        """Return a page of summaries, and the position to go on from, which is empty at the end."""
        page, last = await list_tables(self._store, self._repository, wanted, after, size)
        return [await self._presenter.current_summary(table) for table in page], last

    async def export(self, table: Table, caller: Caller) -> History:
        return await history_of(self._repository, table, caller)

    async def watch(
        self, request: pb.WatchTableRequest, caller: Caller, voice: Voice, sink: UpdateSink
    ) -> None:
        """Send a table's updates to a sink, until the table has ended."""
        permissions.check_table_id(request.table_id, caller)
        with self._subscriptions.join(request.table_id) as subscription:
            await Watcher(subscription, self._presenter, request, caller, voice, sink).run()

    async def check_table_token(self, holder: TableTokenHolder) -> None:
        """Check a seat or spectator token, for a call that is not about its table."""
        table, _ = await self._repository.find(holder.table_id)
        if table is None:
            raise BAD_CREDENTIAL()
        permissions.callers_seat(table, holder)

    async def report_games_of(self, player_id: str) -> None:
        """Put a player's ended games into the profiles now, without waiting for the scheduler."""
        ended = Filter("", pb.PHASE_ENDED, {}, player_id, to_move=False)
        after = ""
        while True:
            page, after = await list_tables(
                self._store, self._repository, ended, after, _TABLES_READ_AT_ONCE
            )
            for table in page:
                await self._reporter.report(table)
            if not after:
                return
