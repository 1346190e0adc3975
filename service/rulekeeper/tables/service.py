"""`Tables`, through which the API does everything with tables."""

import asyncio
from collections.abc import Callable, Sequence

from rulekeeper.auth.callers import Caller, TableTokenHolder
from rulekeeper.auth.reasons import BAD_CREDENTIAL
from rulekeeper.bots.pool import BotPool
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.registry import Registry
from rulekeeper.store.interface import WallClock
from rulekeeper.store.roles import Stores
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.executor import CommandExecutor, Outcome
from rulekeeper.tables.feed.service import Feed
from rulekeeper.tables.jobs.archiver import Archiver
from rulekeeper.tables.jobs.bot_turns import BotTurns
from rulekeeper.tables.jobs.deletion import Deleter
from rulekeeper.tables.jobs.dismissals import Dismissals
from rulekeeper.tables.jobs.expiry import Expiry
from rulekeeper.tables.jobs.report_results import ResultReporter
from rulekeeper.tables.jobs.scheduler import Scheduler
from rulekeeper.tables.limits import Retention
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.reputation_port import ReputationPort
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence.backup_hold import BackupHold
from rulekeeper.tables.persistence.census import Census
from rulekeeper.tables.persistence.queries import Filter, list_tables
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.persistence.service_clock import ServiceClock
from rulekeeper.tables.persistence.table_store import Change
from rulekeeper.tables.views.export import History, history_of
from rulekeeper.tables.views.presenter import Presenter
from rulekeeper.tables.views.seat_view import table_for
from rulekeeper.tables.views.updates import Audience, UpdateEncoder
from rulekeeper.tables.watch.subscriptions import Subscriptions
from rulekeeper.tables.watch.watcher import UpdateSink, Watcher
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.validation.reasons import BAD_VALUE


class Tables:
    """The facade of this package. Tables live in the store, so any replica can serve any one."""

    def __init__(
        self,
        stores: Stores,
        registry: Registry,
        reputation: ReputationPort,
        bots: BotPool,
        retention: Retention,
        now: WallClock,
        on_commit: Callable[[Change], None],
    ) -> None:
        registry.catalogue.add_package("rulekeeper.tables", "table")
        live, clock = stores.live, ServiceClock(stores.live, now)
        self._repository = repository = TableRepository(stores, registry)
        self._executor = executor = CommandExecutor(repository, registry, now, clock, reputation)
        self._presenter = Presenter(clock, now)
        self._encoder = UpdateEncoder()
        self._subscriptions = Subscriptions(repository, live, executor)
        self._reporter = ResultReporter(repository, executor, reputation, BackupHold(live))
        self._deleter = Deleter(live, repository, executor, self._reporter, now)
        self.feed = Feed(repository, self._presenter, now)
        self.dismissals = Dismissals(repository, executor, self._reporter, self.feed.upkeep)
        self._scheduler = Scheduler(
            stores,
            executor,
            self._reporter,
            BotTurns(executor, bots, now),
            Expiry(live, repository, executor, self._deleter, now, retention.idle_ms),
            Archiver(
                stores, repository, self._reporter, self.feed.upkeep, now, retention.live_copy_ms
            ),
            retention,
            clock,
            now,
        )
        self.census = Census(stores)
        executor.observers += [self._scheduler.on_commit, on_commit]

    async def run(self) -> None:
        """Do the background work, until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._subscriptions.run_polling())
            tasks.create_task(self._scheduler.run())
            tasks.create_task(self.feed.run())
            tasks.create_task(self._deleter.run_expiry())

    async def execute(
        self,
        table_id: str,
        command: Command,
        caller: Caller,
        request_id: str = "",
        arrival_ms: int = 0,
    ) -> Outcome:
        """Make any change to a table, its creation included. A request id makes it idempotent."""
        outcome = await self._executor.execute(table_id, command, caller, request_id, arrival_ms)
        if outcome.table.data.report:
            await self._scheduler.wait_for_report(table_id)
        return outcome

    async def delete(self, table_id: str, caller: Caller, request_id: str = "") -> None:
        await self._deleter.delete_on_request(table_id, caller, request_id)

    async def dry_run(self, table_id: str, command: Command, caller: Caller) -> Draft:
        """Raise whatever `execute` would, and change nothing."""
        return await self._executor.dry_run(table_id, command, caller)

    def play_move_response(self, outcome: Outcome, audience: Audience) -> bytes:
        """The encoded reply to a move. The mover shares its parts with the table's watchers."""
        table, version, seat = outcome[:3]
        return self._encoder.play_move_response(table, version, seat, audience)

    async def read(self, table_id: str, caller: Caller) -> Table:
        """The table holds secrets. Ask `permissions` what the caller may see of it."""
        permissions.check_table_id(table_id, caller)
        return await self._repository.load(table_id)

    async def version(self, table: Table, number: int) -> Version:
        """One version from a table's log. 0 means the latest."""
        if number < 0:
            raise BAD_VALUE(field="version", value=number)
        if number > table.moment.version:
            raise reasons.UNKNOWN_VERSION(version=number, latest=table.moment.version)
        if number in (0, table.moment.version):
            return table.latest_version()
        return await self._repository.version(table, number)

    async def versions(self, table: Table, numbers: range) -> Sequence[Version]:
        versions = await self._repository.versions(table, numbers) if numbers else ()
        if len(versions) != len(numbers):
            raise reasons.TABLE_BUSY()  # a failover took part of the log while it was being read
        return versions

    async def show(self, table: Table, seat: int, voice: Voice, version: int = 0) -> pb.Table:
        """The table as it was at a version, or with 0 as it is now."""
        if version:
            return table_for(table, await self.version(table, version), seat, voice)
        return await self._presenter.current(table, seat, voice)

    async def search(self, wanted: Filter, after: str, size: int) -> tuple[list[pb.Table], str]:
        """Return a page of summaries, and the position to go on from, which is empty at the end."""
        page, last = await list_tables(self._repository, wanted, after, size)
        return [await self._presenter.current_summary(table) for table in page], last

    async def export(self, table: Table, caller: Caller) -> History:
        return await history_of(self._repository, table, caller)

    async def watch(self, request: pb.WatchTableRequest, caller: Caller, sink: UpdateSink) -> None:
        """Send a table's updates to a sink, until the table has ended."""
        permissions.check_table_id(request.table_id, caller)
        with self._subscriptions.join(request.table_id) as subscription:
            await Watcher(subscription, self._presenter, self._encoder, request, caller, sink).run()

    async def check_table_token(self, holder: TableTokenHolder) -> str:
        """Check a table's token, for a call that is not about its table. Return its player."""
        table, _ = await self._repository.find(holder.table_id)
        if table is None:
            raise BAD_CREDENTIAL()
        return permissions.player_behind(table, holder)
