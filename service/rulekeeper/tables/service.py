"""The parts of the table system, wired together."""

import asyncio

from rulekeeper.engine.bots.pool import BotPool
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.registry import Registry
from rulekeeper.store.interface import Store, shard_of
from rulekeeper.store.timeline import WallClock
from rulekeeper.tables import access, clocks, reasons
from rulekeeper.tables.archive import Archive
from rulekeeper.tables.callers import Caller, Guest
from rulekeeper.tables.community import Community
from rulekeeper.tables.desk import Desk
from rulekeeper.tables.feeds import Feeds
from rulekeeper.tables.listing import Filter, list_tables
from rulekeeper.tables.player_tokens import PlayerTokens
from rulekeeper.tables.presenting import Showing
from rulekeeper.tables.reporting import Reporter
from rulekeeper.tables.searching import Searcher
from rulekeeper.tables.summaries import summary
from rulekeeper.tables.sweeper import Sweeper
from rulekeeper.tables.table import Table, Version
from rulekeeper.tables.timekeeping import ServiceTime
from rulekeeper.v1 import tables_pb2

_TABLES_READ_AT_ONCE = 100


class Tables:
    """One replica's access to every table. It owns none of them."""

    def __init__(
        self,
        store: Store,
        registry: Registry,
        community: Community,
        bots: BotPool,
        idle_ms: int,
        now: WallClock,
    ) -> None:
        registry.catalogue.add_package("rulekeeper.tables", "table")
        self.store = store
        self.bots = bots
        self.now = now
        self._service_time = ServiceTime(store, now)
        self.archive = Archive(store, registry)
        self.desk = Desk(self.archive, registry, now, self._service_time, community)
        self._reporter = Reporter(self.archive, self.desk, community)
        self.feeds = Feeds(self.archive, store)
        self.player_tokens = PlayerTokens(store, now)
        self.sweeper = Sweeper(
            store,
            self.archive,
            self.desk,
            self._reporter,
            Searcher(self.desk, bots, now),
            self.player_tokens,
            self._service_time,
            now,
            idle_ms,
        )
        self.desk.observers += [self.feeds.offer, self.sweeper.notice]

    async def keep_running(self) -> None:
        """Do the background work, until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.feeds.keep_polling())
            tasks.create_task(self.sweeper.keep_sweeping())

    async def read(self, table_id: str, caller: Caller) -> Table:
        access.check_table_id(table_id, caller)
        return await self.archive.load(table_id)

    async def check_guest(self, guest: Guest) -> None:
        """Check a seat or spectator token for a call that is not about its table."""
        table, _ = await self.archive.find(guest.table_id)
        if table is None:
            raise reasons.BAD_CREDENTIAL()
        access.own_seat(table, guest)

    async def report_games_of(self, player_id: str) -> None:
        """Bring a player's ended games to the profiles now, without waiting for the sweeper."""
        ended = Filter("", tables_pb2.PHASE_ENDED, {}, player_id, to_move=False)
        after = ""
        while True:
            page, after = await list_tables(
                self.store, self.archive, ended, after, _TABLES_READ_AT_ONCE
            )
            for table in page:
                await self._reporter.report(table)
            if not after:
                return

    async def present(self, table: Table, seat: int, voice: Voice) -> bytes:
        """Encode a table's latest version, with its clocks as they stand at this instant."""
        version, clock_time = await self._wound_on(table)
        return Showing(table, version, voice, clock_time).table(seat)

    async def present_summary(self, table: Table) -> bytes:
        version, clock_time = await self._wound_on(table)
        return summary(table, version.moment, clock_time=clock_time)

    async def _wound_on(self, table: Table) -> tuple[Version, int]:
        version = table.snapshot()
        if not clocks.running(table.moment):
            return version, table.moment.update_time
        clocks.read_ahead(version.moment, await self._service_time.now(shard_of(table.id)))
        return version, self.now()
