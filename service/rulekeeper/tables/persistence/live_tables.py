"""Tables in the live store, where each log entry is a field under its version's number."""

import os
from collections.abc import Sequence

from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import LogEntry, Receipt, TableRecord
from rulekeeper.store.interface import Key, LiveStore, Transaction, shard_of
from rulekeeper.tables import reasons
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence import feed_index, indexes
from rulekeeper.tables.persistence.pack_store import PackKeys
from rulekeeper.tables.persistence.table_store import (
    REVISION,
    Change,
    TableStore,
    receipt_field,
    receipts_in,
)


class LiveTables(TableStore):
    """Holds every table from its creation until a little after its end."""

    prefix = "table:"
    pack_keys = PackKeys("", in_every_shard=True)
    _is_archive = False
    store: LiveStore

    def __init__(self, store: LiveStore, registry: Registry) -> None:
        super().__init__(store, registry)
        self.replica_id = os.urandom(8)
        """Sent with each notification, so that a replica can ignore its own."""

    @staticmethod
    def encode(data: TableRecord) -> bytes:
        return data.SerializeToString()

    @staticmethod
    def decode(stored: bytes) -> TableRecord:
        return TableRecord.FromString(stored)

    update_indexes = staticmethod(indexes.update)

    async def versions(self, table: Table, numbers: range) -> Sequence[Version]:
        stored = await self.store.read(self.key_of(table.id), *map(str, numbers))
        return [Version(LogEntry.FromString(entry), table.open_state) for entry in stored if entry]

    async def receipts(self, table: Table) -> list[Receipt]:
        return list(receipts_in(await self.store.read_all(self.key_of(table.id))).values())

    async def history(self, table: Table) -> tuple[list[bytes], dict[str, Receipt]] | None:
        """A table's encoded log entries and its receipts, or None if it has changed."""
        fields = await self.store.read_all(self.key_of(table.id))
        if fields.get(REVISION) != table.revision:
            return None
        return [fields[str(n)] for n in range(1, table.moment.version + 1)], receipts_in(fields)

    async def confirm_receipt(self, table: Table, idempotency_key: str, receipt: Receipt) -> bool:
        field, stored = receipt_field(idempotency_key), receipt.SerializeToString()
        return await self.store.confirm(self.key_of(table.id), field, stored)

    async def require_room(self, table_id: str) -> None:
        if not await self.store.has_room(shard_of(table_id)):
            raise reasons.STORE_FULL()

    async def prepare(
        self, change: Change, idempotency_key: str, receipt: Receipt | None
    ) -> Transaction:
        transaction = await super().prepare(change, idempotency_key, receipt)
        before, after, version = change
        key = self.key_of(after.id)
        if version:
            transaction.put(key, str(version.moment.version), version.entry.SerializeToString())
            feed_index.add_change(transaction, before.data, after.data, after.moment.update_time)
        if not before.revision and (pack := before.match.setup.pack):

            async def content() -> bytes:
                return pack.content.SerializeToString()

            await self.packs.retain(transaction, after.id, pack.digest, content)
        transaction.notify(key, self.replica_id)
        return transaction

    async def _put_log(
        self, transaction: Transaction, table: Table, entries: Sequence[LogEntry]
    ) -> None:
        key = self.key_of(table.id)
        for entry in entries:
            transaction.put(key, str(entry.moment.version), entry.SerializeToString())
        transaction.notify(key, b"")  # even this replica's watchers must read it again

    async def note_copied(self, table: Table) -> None:
        """Note that the archive has a table's latest revision, unless there is a later one."""
        key = self.key_of(table.id)
        transaction = Transaction(key.shard, even_if_full=True)
        transaction.expect(key, REVISION, table.revision)
        transaction.add(Key(key.shard, indexes.COPIED), indexes.position_of(table.data))
        await self.store.commit(transaction)

    async def remove(self, table: Table) -> bool:
        """Remove a table, or return False if it has changed since it was read."""
        transaction = self._removal_of(table)
        feed_index.add_ending(transaction, table.data)
        if digest := table.moment.state.pack.digest:
            self.packs.release(transaction, table.id, digest)
        transaction.notify(self.key_of(table.id), b"")
        return await self.store.commit(transaction)
