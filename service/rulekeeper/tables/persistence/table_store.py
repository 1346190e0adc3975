"""What live and archived tables have in common in a store.

A table is one document. `record` holds its present state, `revision` is its compare-and-swap
token, and a field named `r` plus an idempotency key holds each receipt.
"""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import LogEntry, Receipt, TableRecord
from rulekeeper.store.interface import Key, Store, Transaction, shard_of
from rulekeeper.tables import reasons
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence.pack_store import PackKeys, PackStore
from rulekeeper.v1.tables_pb2 import PHASE_LOBBY

RECORD = "record"
REVISION = "revision"

_MAX_READ_AT_ONCE = 64
_RECEIPT_FIELD = re.compile(r"r[0-9a-f]{24}")


class Change(NamedTuple):
    """One commit to one table."""

    before: Table
    after: Table
    version: Version | None
    """None for a change that players cannot see, such as a new token."""


def receipt_field(idempotency_key: str) -> str:
    return f"r{idempotency_key}"


def receipts_in(fields: Mapping[str, bytes]) -> dict[str, Receipt]:
    """A document's receipts, by idempotency key."""
    names = filter(_RECEIPT_FIELD.fullmatch, fields)
    return {name[1:]: Receipt.FromString(fields[name]) for name in names}


class TableStore(ABC):
    """The base of `LiveTables` and `Archive`, which differ in how they keep a table's log."""

    prefix: ClassVar[str]
    """What comes before a table's id in the name of its document."""
    pack_keys: ClassVar[PackKeys]
    _is_archive: ClassVar[bool]

    def __init__(self, store: Store, registry: Registry) -> None:
        self.store = store
        self.packs = PackStore(store, registry, self.pack_keys)
        self._registry = registry

    @classmethod
    def key_of(cls, table_id: str) -> Key:
        return Key(shard_of(table_id), cls.prefix + table_id)

    @staticmethod
    @abstractmethod
    def encode(data: TableRecord) -> bytes: ...

    @staticmethod
    @abstractmethod
    def decode(stored: bytes) -> TableRecord: ...

    @staticmethod
    @abstractmethod
    def update_indexes(
        transaction: Transaction, old: TableRecord | None, new: TableRecord | None
    ) -> None: ...

    @abstractmethod
    async def versions(self, table: Table, numbers: range) -> Sequence[Version]:
        """Read part of the log, leaving out any version that is no longer here."""

    @abstractmethod
    async def receipts(self, table: Table) -> list[Receipt]: ...

    @abstractmethod
    async def confirm_receipt(self, table: Table, idempotency_key: str, receipt: Receipt) -> bool:
        """Return True once no failover can lose a receipt, or False if it must be read again."""

    @abstractmethod
    async def _put_log(
        self, transaction: Transaction, table: Table, entries: Sequence[LogEntry]
    ) -> None:
        """Add the writes that replace some of a table's log entries."""

    async def find(
        self, table_id: str, idempotency_key: str = ""
    ) -> tuple[Table | None, Receipt | None]:
        """Read a table, and in the same instant the receipt of an earlier request."""
        stored, revision, receipt = await self.store.read(
            self.key_of(table_id), RECORD, REVISION, receipt_field(idempotency_key)
        )
        if stored is None:
            return None, None
        table = await self._table_of(stored, revision)
        return table, Receipt.FromString(receipt) if receipt else None

    async def find_summaries(self, table_ids: Sequence[str]) -> list[Table | None]:
        """Read enough of some tables to list or delete them. A game's position may be missing."""
        found = await self.store.read_each(list(map(self.key_of, table_ids)), RECORD, REVISION)
        return [await self._table_of(data, revision) if data else None for data, revision in found]

    async def find_summary(self, table_id: str) -> Table | None:
        return (await self.find_summaries([table_id]))[0]

    async def revision(self, table_id: str) -> bytes | None:
        return (await self.store.read(self.key_of(table_id), REVISION))[0]

    async def confirm(self, table: Table) -> bool:
        """Return True once no failover can lose the table as read, or False if it has changed."""
        return await self.store.confirm(self.key_of(table.id), REVISION, table.revision)

    async def prepare(
        self, change: Change, idempotency_key: str, receipt: Receipt | None
    ) -> Transaction:
        """The transaction that stores a change, unless another commit comes first."""
        before, after, _ = change
        key = self.key_of(after.id)
        transaction = Transaction(key.shard)
        transaction.expect(key, REVISION, before.revision)
        transaction.put(key, REVISION, after.revision or b"")
        transaction.put(key, RECORD, self.encode(after.data))
        if receipt:
            field = receipt_field(idempotency_key)
            transaction.expect(key, field, None)
            transaction.put(key, field, receipt.SerializeToString())
        self.update_indexes(transaction, before.data if before.revision else None, after.data)
        return transaction

    async def lobby_log(self, table: Table) -> list[LogEntry]:
        """The entries up to and including the one that ended the lobby. No other names anyone."""
        entries: list[LogEntry] = []
        while len(entries) < table.moment.version:
            first = len(entries) + 1
            versions = await self.versions(
                table, range(first, first + min(first, _MAX_READ_AT_ONCE))
            )
            if not versions:
                raise reasons.TABLE_BUSY()  # it has moved, or a failover has taken versions back
            for version in versions:
                entries.append(version.entry)
                if version.moment.phase != PHASE_LOBBY:
                    return entries
        return entries

    async def rewrite(self, table: Table, data: TableRecord, entries: Sequence[LogEntry]) -> bool:
        """Replace a table's record and some of its history, or return False if it has changed."""
        after = Table(data, os.urandom(8), table.open_state)
        transaction = await TableStore.prepare(self, Change(table, after, None), "", None)
        transaction.even_if_full = True
        await self._put_log(transaction, table, entries)
        return await self.store.commit(transaction)

    async def _table_of(self, stored: bytes, revision: bytes | None) -> Table:
        data = self.decode(stored)
        pack = await self.packs.find(data.id, data.moment.state)
        opener = partial(open_state, self._registry, pack=pack, stored=True)
        return Table(data, revision, opener, is_archived=self._is_archive)

    def _removal_of(self, table: Table) -> Transaction:
        """The transaction that removes a table and its index entries, unless it has changed."""
        key = self.key_of(table.id)
        transaction = Transaction(key.shard)
        transaction.expect(key, REVISION, table.revision)
        transaction.drop(key)
        self.update_indexes(transaction, table.data, None)
        return transaction
