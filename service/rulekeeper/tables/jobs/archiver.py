"""Moves ended tables from the live store to the archive.

No transaction covers both, so a move is a saga. The table is copied, the live store notes that,
and after a delay the live copy goes, if the archive still has its latest revision. Each step can
be repeated by any replica, so a kill at any point loses nothing and doubles nothing.
"""

import random
from collections.abc import Awaitable, Callable
from functools import partial

from rulekeeper.store.interface import Key, Transaction, WallClock, shard_of, subject_of
from rulekeeper.store.roles import Stores
from rulekeeper.tables.feed.upkeep import FeedUpkeep
from rulekeeper.tables.jobs.report_results import ResultReporter
from rulekeeper.tables.model.state import belongs_in_archive
from rulekeeper.tables.persistence import indexes
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.v1.tables_pb2 import PHASE_ENDED

Job = Callable[[str], Awaitable[None]]
"""Takes a table's id."""

_ENDED = indexes.by_game_and_phase(phase=PHASE_ENDED)
_MAX_TABLES_IN_A_ROUND = 64


class Archiver:
    """Its queue is the live store's listing of ended tables, less those that have been copied."""

    def __init__(
        self,
        stores: Stores,
        repository: TableRepository,
        reporter: ResultReporter,
        feed_upkeep: FeedUpkeep,
        now: WallClock,
        delay_ms: int,
    ) -> None:
        self._stores = stores
        self._live, self._archive = repository.live, repository.archive
        self._reporter = reporter
        self._feed_upkeep = feed_upkeep
        self._now = now
        self._delay_ms = delay_ms
        self._copied_since: dict[int, dict[str, int]] = {}
        """By shard and position, when this replica first saw that a table had been copied."""

    async def is_database_down(self) -> bool:
        database = self._stores.database
        return bool(database and (await database.status()).error)

    async def due(self, shard: int) -> list[tuple[str, Job]]:
        """Some of the steps that are due, each with its table's id."""
        store = self._stores.live
        if await self.is_database_down():
            return []
        ended = await store.all_members(Key(shard, _ENDED))
        copied = await store.all_members(Key(shard, indexes.COPIED)) if ended else []
        now, known = self._now(), self._copied_since.get(shard, {})
        since = self._copied_since[shard] = {each: known.get(each, now) for each in copied}
        delay_ms = self._delay_ms if not copied or await store.has_room(shard) else 0

        to_copy = [position for position in ended if position not in since]
        to_evict = [position for position in since if now - since[position] >= delay_ms]
        return [
            *((subject_of(position), self.copy) for position in _some_of(to_copy)),
            *((subject_of(each), partial(self._evict, each)) for each in _some_of(to_evict)),
        ]

    async def copy(self, table_id: str) -> None:
        """A game is counted before it is copied. Only a backup can keep its report open after."""
        table, _ = await self._live.find(table_id)
        if table is None or not belongs_in_archive(table.moment):
            return
        await self._feed_upkeep.adopt(table)
        if table.data.report:
            if not await self._reporter.backup_hold.is_on(shard_of(table_id)):
                return
            await self._reporter.report(table)
        if await self._archive.ensure_copy(table, self._live):
            await self._live.note_copied(table)

    async def _evict(self, position: str, table_id: str) -> None:
        table, _ = await self._live.find(table_id)
        if table is None or indexes.position_of(table.data) != position:
            await self._forget(position, shard_of(table_id))
        elif not table.data.report and await self._archive.ensure_copy(table, self._live):
            await self._live.remove(table)

    async def _forget(self, position: str, shard: int) -> None:
        """A 0.1.0 replica, which does not know this index, may have deleted the table."""
        transaction = Transaction(shard)
        transaction.remove(Key(shard, indexes.COPIED), position)
        await self._stores.live.commit(transaction)


def _some_of(queue: list[str]) -> list[str]:
    """Replicas that share a backlog each take a different part of it."""
    return random.sample(queue, min(len(queue), _MAX_TABLES_IN_A_ROUND))
