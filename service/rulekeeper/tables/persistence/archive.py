"""Ended tables in the lasting store, where the whole log is one compressed field."""

import asyncio
import os
import zlib
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial

import structlog
from cachetools import LRUCache

from rulekeeper.auth.table_tokens import base32, hash_of
from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import LogEntry, Receipt, TableRecord
from rulekeeper.store.interface import Key, Store, Transaction, shard_of
from rulekeeper.store.roles import ARCHIVE_PREFIX
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence import indexes
from rulekeeper.tables.persistence.compacted_log import CompactedLog, compact
from rulekeeper.tables.persistence.game_rows import row_of
from rulekeeper.tables.persistence.live_tables import LiveTables
from rulekeeper.tables.persistence.pack_store import PackKeys
from rulekeeper.tables.persistence.table_store import RECORD, REVISION, TableStore, receipts_in

logger = structlog.get_logger()

FENCES = f"{ARCHIVE_PREFIX}fences"
"""A document of fencing tokens, one for each first letter of a table's id.

A deletion replaces the token, and a copy expects the one that it saw before it last looked at
the live table. So no copy, however slow, can bring a deleted table back.
"""

_LOG = "log"
_MAX_CACHED_BYTES = 16 << 20
_MAX_BYTES_ON_THE_LOOP = 16 << 10
"""Such a log takes about a millisecond to compact. Sharing the GIL with a thread costs as much."""


class Archive(TableStore):
    """An archived table answers as a live one does, and can still issue and revoke tokens."""

    prefix = f"{ARCHIVE_PREFIX}table:"
    pack_keys = PackKeys(ARCHIVE_PREFIX, in_every_shard=False)
    _is_archive = True

    def __init__(self, store: Store, registry: Registry) -> None:
        super().__init__(store, registry)
        self._logs: LRUCache[tuple[str, bytes | None], CompactedLog] = LRUCache(
            _MAX_CACHED_BYTES, lambda log: min(log.size, _MAX_CACHED_BYTES // 2)
        )
        self._compacting = asyncio.Lock()

    @staticmethod
    def encode(data: TableRecord) -> bytes:
        """The last position is left out, since the log has it."""
        summary = deepcopy(data)
        summary.moment.state.ClearField("data")
        return zlib.compress(summary.SerializeToString())

    @staticmethod
    def decode(stored: bytes) -> TableRecord:
        return TableRecord.FromString(zlib.decompress(stored))

    @staticmethod
    def update_indexes(
        transaction: Transaction, old: TableRecord | None, new: TableRecord | None
    ) -> None:
        indexes.update_archived(transaction, old, new)
        if new:
            transaction.game_rows[new.id] = row_of(new)
        elif old:
            transaction.game_rows[old.id] = None

    async def find(
        self, table_id: str, idempotency_key: str = ""
    ) -> tuple[Table | None, Receipt | None]:
        table, receipt = await super().find(table_id, idempotency_key)
        if not (table and (log := await self._log(table))):
            return None, None
        table.moment.state.CopyFrom(log.entry(len(log)).moment.state)
        return table, receipt or (log.receipt(idempotency_key) if idempotency_key else None)

    async def versions(self, table: Table, numbers: range) -> Sequence[Version]:
        if not (log := await self._log(table)):
            return []
        return [Version(log.entry(n), table.open_state) for n in numbers if n <= len(log)]

    async def receipts(self, table: Table) -> list[Receipt]:
        log, fields = await self._log(table), await self.store.read_all(self.key_of(table.id))
        return [*(log.receipts if log else []), *receipts_in(fields).values()]

    async def confirm_receipt(self, table: Table, idempotency_key: str, receipt: Receipt) -> bool:
        return await self.confirm(table)

    async def ensure_copy(self, table: Table, live: LiveTables) -> bool:
        """Return True once a live table is safely here too, or False if something has changed.

        Its game must have been counted in its players' profiles.
        """
        data, kept = await self._place_for(table)
        if kept and kept.revision == table.revision:
            return await self.confirm(kept)
        if not (history := await live.history(table)):
            return False
        log = await self._compacted(*history)
        fence = _fence_of(data.id)
        [token] = await self.store.read(*fence)
        if not (await live.confirm(table) and await self._retain_pack(data, table.id, live)):
            return False
        transaction = self._replacement_of(kept, data, table.revision or b"", log)
        transaction.expect(*fence, token)
        if (is_copied := await self.store.commit(transaction)) and data.id != table.id:
            logger.warning("a table had a kept game's id", table_id=table.id, archived_as=data.id)
        return is_copied

    async def remove(self, table_id: str, create_time: int) -> None:
        """Remove a table if it is here, and stop any copy of it that is on its way."""
        while True:
            kept = await self.find_summary(table_id)
            transaction = Transaction(shard_of(table_id))
            if kept is None:
                transaction.expect(self.key_of(table_id), REVISION, None)
            elif kept.data.create_time == create_time:
                transaction = self._removal_of(kept)
            transaction.even_if_full = True
            transaction.put(*_fence_of(table_id), os.urandom(8))
            if await self.store.commit(transaction):
                return

    async def release_pack(self, table_id: str, digest: str) -> None:
        """Call this last. A kill before it only keeps a pack that is no longer needed."""
        if not await self.revision(table_id):
            transaction = Transaction(shard_of(digest))
            self.packs.release(transaction, table_id, digest)
            await self.store.commit(transaction)

    async def _put_log(
        self, transaction: Transaction, table: Table, entries: Sequence[LogEntry]
    ) -> None:
        if log := await self._log(table):  # or else the table has gone, and the commit will fail
            given = {entry.moment.version: entry for entry in entries}
            whole = (given.get(n) or log.entry(n) for n in range(1, len(log) + 1))
            encoded = [entry.SerializeToString() for entry in whole]
            stored = await self._compacted(encoded, log.receipts_by_key())
            transaction.put(self.key_of(table.id), _LOG, stored)

    async def _compacted(self, entries: Sequence[bytes], receipts: Mapping[str, Receipt]) -> bytes:
        if sum(map(len, entries)) <= _MAX_BYTES_ON_THE_LOOP:
            return compact(entries, receipts)
        async with self._compacting:  # so that a backlog takes one thread
            return await asyncio.to_thread(compact, entries, receipts)

    async def _retain_pack(self, data: TableRecord, live_id: str, live: LiveTables) -> bool:
        if not (digest := data.moment.state.pack.digest):
            return True
        transaction = Transaction(shard_of(digest), even_if_full=True)
        content = partial(live.packs.content, live_id, digest)
        await self.packs.retain(transaction, data.id, digest, content)
        return await self.store.commit(transaction)

    def _replacement_of(
        self, kept: Table | None, data: TableRecord, revision: bytes, log: bytes
    ) -> Transaction:
        """In a full store this may go ahead, since it lets the larger live copy go."""
        key = self.key_of(data.id)
        transaction = Transaction(key.shard, even_if_full=True)
        transaction.expect(key, REVISION, kept.revision if kept else None)
        transaction.put(key, REVISION, revision)
        transaction.put(key, RECORD, self.encode(data))
        transaction.put(key, _LOG, log)
        self.update_indexes(transaction, kept.data if kept else None, data)
        return transaction

    async def _place_for(self, table: Table) -> tuple[TableRecord, Table | None]:
        """The record to store for a live table, and the copy that is here already.

        A 0.1.0 replica cannot see the archive, so it may give a kept game's id to a new table.
        That table is then kept under another id.
        """
        data = deepcopy(table.data)
        data.ClearField("report")
        data.ClearField("rated_result")
        while True:
            kept = await self.find_summary(data.id)
            if kept is None or kept.data.create_time == data.create_time:
                return data, kept
            data.id = base32(hash_of(data.id, str(data.create_time)))[: len(table.id)]

    async def _log(self, table: Table) -> CompactedLog | None:
        identity = (table.id, table.revision)
        if log := self._logs.get(identity):
            return log
        [stored] = await self.store.read(self.key_of(table.id), _LOG)
        if stored is None:
            return None
        log = self._logs[identity] = await asyncio.to_thread(CompactedLog, stored)
        return log


def _fence_of(table_id: str) -> tuple[Key, str]:
    return Key(shard_of(table_id), FENCES), table_id[0]
