"""Adds the tables that the change feed lacks, and drops those that ended long ago."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy

from rulekeeper.storage.v1.tables_pb2 import FeedEnding, TableRecord
from rulekeeper.store.interface import (
    SHARDS,
    Key,
    StoreUnavailableError,
    Transaction,
    WallClock,
    shard_of,
    sortable,
    subject_of,
)
from rulekeeper.tables.feed.cursor import HOUR_MS, LIFETIME_MS
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence import feed_index, indexes
from rulekeeper.tables.persistence.feed_index import POSITIONS, POSITIONS_PER_MS
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.persistence.table_store import REVISION

_KEPT_MS = LIFETIME_MS + HOUR_MS
_READ_AT_ONCE = 256
_OVERLAP_MS = 30_000


class FeedUpkeep:
    """The feed lacks what 0.1.0 has created or changed, and all after a wipe or a restore."""

    def __init__(self, repository: TableRepository, now: WallClock) -> None:
        self._live, self._archive = repository.live, repository.archive
        self._store = repository.live.store
        self._now = now
        self._locks = [asyncio.Lock() for _ in SHARDS]
        self._live_checked: dict[tuple[int, bytes | None], int] = {}
        """By shard and epoch, when the live tables were last checked."""
        self._archive_checked: set[tuple[int, bytes | None]] = set()
        self._trimmed = [""] * len(SHARDS)

    async def run_round(self, shard: int) -> None:
        await self.fill(shard)
        await self._trim(shard)

    async def fill_all(self) -> None:
        await asyncio.gather(*map(self.fill, SHARDS))

    async def fill(self, shard: int) -> None:
        """Every table is checked once in each epoch, and after that only the new ones."""
        async with self._locks[shard]:
            [epoch] = await self._store.read(POSITIONS[shard], "epoch")
            started, checked = self._now(), self._live_checked.get((shard, epoch))
            listing = Key(shard, indexes.by_game_and_phase())
            before = indexes.position_at(checked - _OVERLAP_MS) if checked else ""
            after = ""
            while page := await self._store.members(
                listing, after=after, before=before, limit=_READ_AT_ONCE
            ):
                wanted = (
                    await self._missing(shard, page) if checked else list(map(subject_of, page))
                )
                await asyncio.gather(*map(self.adopt, await self._behind(shard, wanted)))
                after = page[-1]
            if epoch:  # a shard with none may have been wiped since it last had none
                self._live_checked[shard, epoch] = started
            if not epoch or (shard, epoch) not in self._archive_checked:
                with suppress(StoreUnavailableError):  # the live tables need not wait for these
                    await self._fill_from_archive(shard)
                    self._archive_checked.add((shard, epoch))

    async def adopt(self, table: Table) -> None:
        """Put a live table's latest version into the feed, if it is not there."""
        key = self._live.key_of(table.id)
        while True:
            [position] = await self._store.read(POSITIONS[key.shard], table.id)
            if _is_in_feed(table, position):
                return
            if not await self._note_former_players(table):
                transaction = self._addition_of(table.data, position)
                transaction.expect(key, REVISION, table.revision)
                if await self._store.commit(transaction):
                    return
            if not (changed := await self._live.find_summary(table.id)):
                return
            table = changed

    async def _note_former_players(self, table: Table) -> bool:
        """0.1.0 did not note who had left a lobby. Returns whether the table has changed."""
        events = [event for entry in await self._live.lobby_log(table) for event in entry.events]
        leaving = ("table.event.left", "table.event.removed")
        former = {event.params["player"] for event in events if event.key in leaving} - {""}
        if not (unnoted := former.difference(table.data.former_player_ids)):
            return False
        data = deepcopy(table.data)
        data.former_player_ids.extend(sorted(unnoted))
        await self._live.rewrite(table, data, [])
        return True

    async def _fill_from_archive(self, shard: int) -> None:
        for name in (indexes.FINISHED, indexes.CANCELLED):
            after = sortable(self._now() - LIFETIME_MS)
            while page := await self._archive.store.members(
                Key(shard, name), after=after, limit=_READ_AT_ONCE
            ):
                missing = await self._archive.find_summaries(await self._missing(shard, page))
                await asyncio.gather(*map(self._add_archived, filter(None, missing)))
                after = page[-1]

    def _addition_of(self, data: TableRecord, position: bytes | None) -> Transaction:
        transaction = Transaction(shard_of(data.id), even_if_full=True)
        transaction.expect(POSITIONS[transaction.shard], data.id, position)
        feed_index.add_change(transaction, data, data, max(self._now(), data.moment.update_time))
        return transaction

    async def _add_archived(self, table: Table) -> None:
        transaction = self._addition_of(table.data, None)
        feed_index.add_ending(transaction, table.data)
        await self._store.commit(transaction)

    async def _missing(self, shard: int, members: Sequence[str]) -> list[str]:
        table_ids = list(map(subject_of, members))
        positions = await self._store.read(POSITIONS[shard], *table_ids)
        return [each for each, position in zip(table_ids, positions, strict=True) if not position]

    async def _behind(self, shard: int, table_ids: Sequence[str]) -> list[Table]:
        tables = await self._live.find_summaries(table_ids)
        positions = await self._store.read(POSITIONS[shard], *table_ids) if table_ids else []
        found = zip(tables, positions, strict=True)
        return [table for table, position in found if table and not _is_in_feed(table, position)]

    async def _trim(self, shard: int) -> None:
        """An idle table that is still live stays. It moves to the end when it ends."""
        before = f"{(self._now() - _KEPT_MS) * POSITIONS_PER_MS:017d}"
        while page := await self._store.members(
            feed_index.EVERYONE[shard],
            after=self._trimmed[shard],
            before=before,
            limit=_READ_AT_ONCE,
        ):
            await asyncio.gather(*(self._forget_unless_live(shard, member) for member in page))
            self._trimmed[shard] = page[-1]
        for member in await self._store.members(
            feed_index.DROPPED[shard], before=before, limit=_READ_AT_ONCE
        ):
            transaction = Transaction(shard)
            feed_index.remove(transaction, member, [feed_index.split(subject_of(member))[1]])
            await self._store.commit(transaction)

    async def _forget_unless_live(self, shard: int, member: str) -> None:
        table_id = subject_of(member)
        [ending] = await self._store.read(POSITIONS[shard], feed_index.ending_field(table_id))
        transaction = Transaction(shard)
        transaction.expect(self._live.key_of(table_id), REVISION, None)
        feed_index.remove(transaction, member, FeedEnding.FromString(ending or b"").readers)
        await self._store.commit(transaction)


def _is_in_feed(table: Table, position: bytes | None) -> bool:
    """Whether its latest version is."""
    return int(position or 0) >= table.moment.update_time * POSITIONS_PER_MS
