"""Deletes tables, on request or when their time is up."""

from dataclasses import dataclass

from rulekeeper.auth.callers import SYSTEM, Caller, identity
from rulekeeper.auth.table_tokens import hash_of
from rulekeeper.store.expiring import ExpiringDocuments
from rulekeeper.store.interface import Key, LiveStore, Transaction, WallClock
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import SystemCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.executor import CommandExecutor
from rulekeeper.tables.jobs.report_results import ResultReporter
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.v1.tables_pb2 import END_REASON_CANCELLED, PHASE_ENDED
from rulekeeper.validation.fields import check_id, check_length

RECEIPTS = ExpiringDocuments("deletion")
"""A table's own receipts go with it, so a deletion's is kept apart."""

_RECEIPT_MS = 3_600_000
_CREATE_TIME = "create_time"


@dataclass(frozen=True)
class _CancelUnlessEnded(SystemCommand):
    even_if_full = True

    async def apply(self, draft: Draft) -> None:
        if draft.moment.phase != PHASE_ENDED:
            draft.tell("cancelled")
            draft.end(END_REASON_CANCELLED)


@dataclass
class Deleter:
    store: LiveStore
    repository: TableRepository
    executor: CommandExecutor
    reporter: ResultReporter
    now: WallClock

    async def delete(self, table: Table) -> None:
        """Delete an ended table. Its game is counted first, so profiles do not depend on timing."""
        live, _ = await self.repository.live.find(table.id)
        if live:
            await self.reporter.finish(live)
        await self.repository.delete(table)

    async def delete_on_request(self, table_id: str, caller: Caller, request_id: str) -> None:
        check_id("table_id", table_id)
        check_length("request_id", request_id)
        receipt = RECEIPTS.key(hash_of(identity(caller), table_id, request_id).hex())
        [asked_before] = await self.store.read(receipt, _CREATE_TIME)
        table, _ = await self.repository.find(table_id)
        if asked_before and not (table and table.data.create_time == int(asked_before)):
            # The first attempt may have stopped short of its last step.
            await self.repository.archive.remove(table_id, int(asked_before))
            return
        if table is None:
            raise reasons.UNKNOWN_TABLE(table=table_id)

        # This fails while the archive is down, before a game in progress has been cancelled.
        await self.repository.archive.revision(table_id)
        if request_id and not asked_before:
            await self._store_receipt(receipt, table)
        await self.delete(
            (await self.executor.execute(table_id, _CancelUnlessEnded(), SYSTEM)).table
        )

    async def run_expiry(self) -> None:
        """Delete receipts as they expire, until cancelled."""
        await RECEIPTS.run_expiry(self.store, self.now)

    async def _store_receipt(self, key: Key, table: Table) -> None:
        transaction = Transaction(key.shard, even_if_full=True)
        transaction.put(key, _CREATE_TIME, b"%d" % table.data.create_time)
        RECEIPTS.expire_at(transaction, key, self.now() + _RECEIPT_MS)
        await self.store.commit(transaction)
