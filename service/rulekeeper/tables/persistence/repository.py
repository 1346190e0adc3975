"""Reads and writes tables, wherever they are."""

from collections.abc import Sequence

from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import Receipt
from rulekeeper.store.interface import subject_of
from rulekeeper.store.roles import Stores
from rulekeeper.tables import reasons
from rulekeeper.tables.model.state import belongs_in_archive
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence.archive import Archive
from rulekeeper.tables.persistence.indexes import position_of
from rulekeeper.tables.persistence.live_tables import LiveTables
from rulekeeper.tables.persistence.table_store import Change, TableStore
from rulekeeper.v1.tables_pb2 import PHASE_ENDED


class TableRepository:
    """The repository of tables, which hides whether one is live or archived.

    While a table is in both places, the live copy is the one that counts. Tables move only from
    the live store to the archive, so looking in that order never misses one.
    """

    def __init__(self, stores: Stores, registry: Registry) -> None:
        self.live = LiveTables(stores.live, registry)
        self.archive = Archive(stores.lasting, registry)

    async def load(self, table_id: str) -> Table:
        table, _ = await self.find(table_id)
        if table is None:
            raise reasons.UNKNOWN_TABLE(table=table_id)
        return table

    async def find(
        self, table_id: str, idempotency_key: str = ""
    ) -> tuple[Table | None, Receipt | None]:
        """Read a table, and in the same instant the receipt of an earlier request."""
        found = await self.live.find(table_id, idempotency_key)
        return found if found[0] else await self.archive.find(table_id, idempotency_key)

    async def listed(
        self, live_index: str, archive_index: str | None, after: str, limit: int
    ) -> dict[str, Table | None]:
        """Summaries of a listing's next tables, by position. None is one that has just gone."""
        live = set(await self.live.store.merged_members(live_index, after=after, limit=limit))
        archived: Sequence[str] = []
        if archive_index:
            archived = await self.archive.store.merged_members(
                archive_index, after=after, limit=limit
            )
        tables: dict[str, Table | None] = dict.fromkeys(sorted(live.union(archived))[:limit])
        await _fill_in(tables, self.live, [position for position in tables if position in live])
        if archive_index:
            await _fill_in(tables, self.archive, [each for each in tables if not tables[each]])
        return tables

    async def revision(self, table_id: str) -> bytes | None:
        return await self.live.revision(table_id) or await self.archive.revision(table_id)

    async def versions(self, table: Table, numbers: range) -> Sequence[Version]:
        """Read part of the log. Versions that a failover has since taken back are left out."""
        versions = await self._home_of(table).versions(table, numbers)
        if not versions and (moved := await self._if_moved(table)):
            return await self.archive.versions(moved, numbers)
        return versions

    async def version(self, table: Table, number: int) -> Version:
        for version in await self.versions(table, range(number, number + 1)):
            return version
        raise reasons.TABLE_BUSY()

    async def receipts(self, table: Table) -> list[Receipt]:
        receipts = await self._home_of(table).receipts(table)
        if not receipts and (moved := await self._if_moved(table)):
            receipts = await self.archive.receipts(moved)
        return receipts

    async def confirm(self, table: Table) -> bool:
        """Return True once no failover can lose the table as read, or False if it has changed."""
        return await self._home_of(table).confirm(table)

    async def confirm_receipt(self, table: Table, idempotency_key: str, receipt: Receipt) -> bool:
        return await self._home_of(table).confirm_receipt(table, idempotency_key, receipt)

    async def commit(
        self,
        change: Change,
        idempotency_key: str = "",
        receipt: Receipt | None = None,
        *,
        even_if_full: bool = False,
    ) -> bool:
        """Store a change atomically, or return False if another commit came first."""
        home = self._home_of(change.before)
        transaction = await home.prepare(change, idempotency_key, receipt)
        transaction.even_if_full = even_if_full
        return await home.store.commit(transaction)

    async def delete(self, table: Table) -> None:
        """Delete both copies of an ended table.

        The archived copy goes first, so that a kill cannot leave an out-of-date one in charge. It
        is removed again at the end, in case the archiver has made another meanwhile.
        """
        create_time, may_be_archived = table.data.create_time, belongs_in_archive(table.moment)
        if may_be_archived:
            await self.archive.remove(table.id, create_time)
        while (live := (await self.live.find(table.id))[0]) and (
            live.data.create_time == create_time
        ):
            if live.moment.phase != PHASE_ENDED:
                raise reasons.TABLE_BUSY()  # a failover has taken its end back
            await self.live.remove(live)
        if may_be_archived:
            await self.archive.remove(table.id, create_time)
            if digest := table.moment.state.pack.digest:
                await self.archive.release_pack(table.id, digest)

    def _home_of(self, table: Table) -> TableStore:
        return self.archive if table.is_archived else self.live

    async def _if_moved(self, table: Table) -> Table | None:
        """The archived copy of a table that has left the live store since it was read."""
        if table.is_archived or await self.live.revision(table.id):
            return None
        moved = await self.archive.find_summary(table.id)
        return moved if moved and moved.data.create_time == table.data.create_time else None


async def _fill_in(tables: dict[str, Table | None], home: TableStore, positions: list[str]) -> None:
    found = await home.find_summaries(list(map(subject_of, positions))) if positions else []
    by_position = {position_of(table.data): table for table in found if table}
    tables.update({position: by_position.get(position) for position in positions})
