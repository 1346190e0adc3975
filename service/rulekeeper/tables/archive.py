"""Reads and writes tables in the store.

A table is one document. Its fields are `record`, `revision`, a log entry under each
version's number, and a receipt under `r` plus the hash of each request id.
"""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rulekeeper.engine.envelope import open_state
from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import LogEntry, Receipt, TableRecord
from rulekeeper.store.interface import Store, Transaction, shard_of
from rulekeeper.tables import indexes, reasons
from rulekeeper.tables.kept_packs import KeptPacks
from rulekeeper.tables.table import Constants, Table, Version, key_of

_RECORD = "record"
_REVISION = "revision"


class Change(NamedTuple):
    """One commit to one table."""

    before: Table
    after: Table
    version: Version | None


class Archive:
    def __init__(self, store: Store, registry: Registry) -> None:
        self.signature = os.urandom(8)
        """The note on this replica's own notifications, which tell it nothing new."""
        self._store = store
        self._registry = registry
        self._packs = KeptPacks(store, registry)

    async def load(self, table_id: str) -> Table:
        table, _ = await self.find(table_id)
        if table is None:
            raise reasons.UNKNOWN_TABLE(table=table_id)
        return table

    async def find(
        self, table_id: str, receipt_name: str = ""
    ) -> tuple[Table | None, Receipt | None]:
        key = key_of(table_id)
        stored, revision, receipt = await self._store.read(
            key, _RECORD, _REVISION, f"r{receipt_name}"
        )
        if stored is None:
            return None, None
        record = TableRecord.FromString(stored)
        pack = await self._packs.find(key.shard, record.moment.state)
        opener = partial(open_state, self._registry, pack=pack, stored=True)
        table = Table(record, revision, Constants(key, opener))
        return table, Receipt.FromString(receipt) if receipt else None

    async def revision(self, table_id: str) -> bytes | None:
        return (await self._store.read(key_of(table_id), _REVISION))[0]

    async def versions(self, table: Table, numbers: range) -> Sequence[Version]:
        """Read part of the log. It comes up short if history was lost since `table` was read."""
        stored = await self._store.read(table.constants.key, *map(str, numbers))
        opener = table.constants.open_state
        return [Version(LogEntry.FromString(entry), opener) for entry in stored if entry]

    async def version(self, table: Table, number: int) -> Version:
        for version in await self.versions(table, range(number, number + 1)):
            return version
        raise reasons.TABLE_BUSY()

    async def confirm(self, table: Table) -> bool:
        """Return True once no failover can lose the table as read, or False if it has changed."""
        return await self._store.confirm(table.constants.key, _REVISION, table.revision)

    async def confirm_receipt(self, table: Table, receipt_name: str, receipt: Receipt) -> bool:
        stored = receipt.SerializeToString()
        return await self._store.confirm(table.constants.key, f"r{receipt_name}", stored)

    async def require_room(self, table_id: str) -> None:
        if not await self._store.has_room(shard_of(table_id)):
            raise reasons.STORE_FULL()

    async def commit(
        self,
        change: Change,
        receipt_name: str,
        receipt: Receipt | None,
        *,
        even_if_full: bool = False,
    ) -> bool:
        """Store a change whole, or return False if somebody else changed the table first."""
        before, after, version = change
        key = after.constants.key
        transaction = Transaction(key.shard, even_if_full=even_if_full)
        transaction.expect(key, _REVISION, before.revision)
        transaction.put(key, _REVISION, after.revision or b"")
        transaction.put(key, _RECORD, after.record.SerializeToString())
        if version:
            transaction.put(key, str(version.moment.version), version.entry.SerializeToString())
        if receipt:
            transaction.expect(key, f"r{receipt_name}", None)
            transaction.put(key, f"r{receipt_name}", receipt.SerializeToString())
        indexes.refile(transaction, before if before.revision else None, after)
        if not before.revision and (pack := before.match.setup.pack):
            await self._packs.hold(transaction, pack, after.id)
        transaction.notify(key, self.signature)
        return await self._store.commit(transaction)

    async def delete(self, table: Table) -> None:
        """Remove every trace of a table, unless it has changed since it was read."""
        key = table.constants.key
        transaction = Transaction(key.shard)
        transaction.expect(key, _REVISION, table.revision)
        transaction.drop(key)
        indexes.refile(transaction, table, None)
        if digest := table.moment.state.pack.digest:
            self._packs.release(transaction, digest, table.id)
        transaction.notify(key, b"")
        await self._store.commit(transaction)
