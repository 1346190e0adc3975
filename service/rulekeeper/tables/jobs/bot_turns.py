"""Makes the moves of bots that search. No table is locked during a search."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from rulekeeper.auth.callers import SYSTEM
from rulekeeper.bots.choosing import GREEDY, SEARCH, choose_move
from rulekeeper.bots.pool import BotPool, SearchFailedError
from rulekeeper.engine.randomness import Random
from rulekeeper.runtime import spans
from rulekeeper.store.interface import WallClock
from rulekeeper.tables.commands.bot_moves import ClaimSearch, SearchedMove, bot_to_search
from rulekeeper.tables.commands.executor import CommandExecutor
from rulekeeper.tables.model.state import etag_of
from rulekeeper.tables.model.table import Table

log = structlog.get_logger()

LEASE_MS = 3000
"""How long other replicas leave a search alone, plus a millisecond for each unit of effort."""
MAX_TABLES_WAITING = 1000
MAX_TABLES_WAITING_PER_HOST = 16


class BotTurns:
    """Queues tables for the bot pool, fairly between their hosts.

    Tables wait here, and not in the pool, so that they never crowd out suggestions. A host has
    one search at a time, so no player can take every worker. A table that finds the queue full
    stays in the work index, and the scheduler offers it again.
    """

    def __init__(self, executor: CommandExecutor, pool: BotPool, now: WallClock) -> None:
        self._executor = executor
        self._pool = pool
        self._now = now
        self._workers = asyncio.Semaphore(pool.workers)
        self._hosts: dict[str, asyncio.Lock] = {}
        self._tables_of: Counter[str] = Counter()
        self.table_ids: set[str] = set()
        """The ids of the tables that are waiting or being searched."""

    async def play(self, table: Table) -> None:
        """Make a table's moves for as long as the next one takes a search."""
        host = table.moment.roster.host_id or table.id
        if (
            table.id in self.table_ids
            or len(self.table_ids) >= MAX_TABLES_WAITING
            or self._tables_of[host] >= MAX_TABLES_WAITING_PER_HOST
        ):
            return
        async with self._queued(table.id, host) as host_lock:
            while bot_to_search(table):
                with spans.tracer.root_span("bot turn", {"rulekeeper.table_id": table.id}):
                    async with host_lock, self._workers:
                        move = await self._search(table.id)
                    if move is None:
                        return
                    table = (await self._executor.execute(table.id, move, SYSTEM)).table

    async def _search(self, table_id: str) -> SearchedMove | None:
        budget = self._pool.usual_budget
        claim = ClaimSearch(until=self._now() + LEASE_MS + budget.effort)
        table = (await self._executor.execute(table_id, claim, SYSTEM)).table
        seat = bot_to_search(table)
        if not seat or table.data.search_claim_time != claim.until:
            return None
        random = Random.seeded(None)
        try:
            notation = await self._pool.search(table.match, seat, SEARCH, random, budget)
        except SearchFailedError:
            log.exception("a search failed, so the bot made a greedy move", table_id=table_id)
            notation = choose_move(table.match, seat, GREEDY, random)
        return SearchedMove(seat, notation, etag_of(table.moment))

    @asynccontextmanager
    async def _queued(self, table_id: str, host: str) -> AsyncIterator[asyncio.Lock]:
        self.table_ids.add(table_id)
        self._tables_of[host] += 1
        try:
            yield self._hosts.setdefault(host, asyncio.Lock())
        finally:
            self.table_ids.remove(table_id)
            self._tables_of[host] -= 1
            if not self._tables_of[host]:
                del self._tables_of[host], self._hosts[host]
