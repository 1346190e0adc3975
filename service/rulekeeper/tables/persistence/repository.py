"""Reads and writes tables in the store.

A table is one document. Its fields are `record`, `revision`, a log entry under each version's
number, and a receipt under `r` plus each idempotency key.
"""

import os
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import LogEntry, Receipt, TableRecord
from rulekeeper.store.interface import Key, Store, Transaction, shard_of
from rulekeeper.tables import reasons
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence import indexes
from rulekeeper.tables.persistence.pack_store import PackStore

_DATA = "record"
_REVISION = "revision"
_RECEIPT_FIELD = re.compile(r"r[0-9a-f]{24}")


class Change(NamedTuple):
    """One commit to one table."""

    before: Table
    after: Table
    version: Version | None
    """None for a change that players cannot see, such as a new token."""


def key_of(table_id: str) -> Key:
    return Key(shard_of(table_id), f"table:{table_id}")


class TableRepository:
    """The repository of tables: the only code that knows how one is laid out in the store."""

    def __init__(self, store: Store, registry: Registry) -> None:
        self.replica_id = os.urandom(8)
        """Sent with each notification, so that a replica can ignore its own."""
        self._store = store
        self._registry = registry
        self._packs = PackStore(store, registry)

    async def load(self, table_id: str) -> Table:
        table, _ = await self.find(table_id)
        if table is None:
            raise reasons.UNKNOWN_TABLE(table=table_id)
        return table

    async def find(
        self, table_id: str, idempotency_key: str = ""
    ) -> tuple[Table | None, Receipt | None]:
        """Read a table, and in the same instant the receipt of an earlier request."""
        key = key_of(table_id)
        stored, revision, receipt = await self._store.read(
            key, _DATA, _REVISION, f"r{idempotency_key}"
        )
        if stored is None:
            return None, None
        data = TableRecord.FromString(stored)
        pack = await self._packs.find(key.shard, data.moment.state)
        table = Table(data, revision, partial(open_state, self._registry, pack=pack, stored=True))
        return table, Receipt.FromString(receipt) if receipt else None

    async def revision(self, table_id: str) -> bytes | None:
        return (await self._store.read(key_of(table_id), _REVISION))[0]

    async def versions(self, table: Table, numbers: range) -> Sequence[Version]:
        """Read part of the log. Versions that a failover has since taken back are left out."""
        stored = await self._store.read(key_of(table.id), *map(str, numbers))
        return [Version(LogEntry.FromString(entry), table.open_state) for entry in stored if entry]

    async def version(self, table: Table, number: int) -> Version:
        for version in await self.versions(table, range(number, number + 1)):
            return version
        raise reasons.TABLE_BUSY()

    async def receipts(self, table: Table) -> list[Receipt]:
        fields = await self._store.read_all(key_of(table.id))
        return [Receipt.FromString(fields[name]) for name in filter(_RECEIPT_FIELD.match, fields)]

    async def confirm(self, table: Table) -> bool:
        """Return True once no failover can lose the table as read, or False if it has changed."""
        return await self._store.confirm(key_of(table.id), _REVISION, table.revision)

    async def confirm_receipt(self, table: Table, idempotency_key: str, receipt: Receipt) -> bool:
        stored = receipt.SerializeToString()
        return await self._store.confirm(key_of(table.id), f"r{idempotency_key}", stored)

    async def require_room(self, table_id: str) -> None:
        if not await self._store.has_room(shard_of(table_id)):
            raise reasons.STORE_FULL()

    async def commit(
        self,
        change: Change,
        idempotency_key: str = "",
        receipt: Receipt | None = None,
        *,
        even_if_full: bool = False,
    ) -> bool:
        """Store a change atomically, or return False if another commit came first."""
        before, after, version = change
        key = key_of(after.id)
        transaction = Transaction(key.shard, even_if_full=even_if_full)
        transaction.expect(key, _REVISION, before.revision)
        transaction.put(key, _REVISION, after.revision or b"")
        transaction.put(key, _DATA, after.data.SerializeToString())
        if version:
            transaction.put(key, str(version.moment.version), version.entry.SerializeToString())
        if receipt:
            transaction.expect(key, f"r{idempotency_key}", None)
            transaction.put(key, f"r{idempotency_key}", receipt.SerializeToString())
        indexes.update(transaction, before if before.revision else None, after)
        if not before.revision and (pack := before.match.setup.pack):
            await self._packs.retain(transaction, pack, after.id)
        transaction.notify(key, self.replica_id)
        return await self._store.commit(transaction)

    async def delete(self, table: Table) -> None:
        """Remove a table and its index entries, unless it has changed since it was read."""
        key = key_of(table.id)
        transaction = Transaction(key.shard)
        transaction.expect(key, _REVISION, table.revision)
        transaction.drop(key)
        indexes.update(transaction, table, None)
        if digest := table.moment.state.pack.digest:
            self._packs.release(transaction, digest, table.id)
        transaction.notify(key, b"")
        await self._store.commit(transaction)
