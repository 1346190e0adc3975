"""Keeps this replica up to date on the tables that it has watchers for."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rulekeeper.store.interface import LiveStore, StoreUnavailableError
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.executor import CommandExecutor
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence.live_tables import LiveTables
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.persistence.table_store import Change

POLL_SECONDS = 2.0

_CACHED_VERSIONS = 2
_VERSIONS_READ_AT_ONCE = 16
_TABLES_POLLED_AT_ONCE = 200

TrySend = Callable[[Table, Version], bool]
"""Returns True if the update was sent, so that the watcher need not be woken."""


class Subscription:
    """This replica's copy of one table, which all the table's watchers here share.

    Watchers pull, as consumers of a log do: each holds only its position and asks for what
    follows. Nothing is queued for one, so a slow watcher costs no memory and delays nobody.
    """

    def __init__(self, repository: TableRepository, table_id: str) -> None:
        self.watchers = 0
        self._repository = repository
        self._id = table_id
        self._table: Table | None = None
        self._recent: dict[int, Version] = {}
        self._reading = asyncio.Lock()
        self._waiters: dict[asyncio.Future[None], TrySend] = {}
        self._stale = False
        self._refresher: asyncio.Task[None] | None = None

    @property
    def table(self) -> Table:
        if self._table is None:
            raise reasons.UNKNOWN_TABLE(table=self._id)
        return self._table

    async def wait_for_change(self, try_send: TrySend) -> None:
        """Wait for a change that `try_send` could not send. Call it only when up to date."""
        waiter = asyncio.get_running_loop().create_future()
        self._waiters[waiter] = try_send
        try:
            await waiter
        finally:
            del self._waiters[waiter]

    async def versions_after(self, number: int) -> Sequence[Version]:
        if number + 1 in self._recent:
            return [self._recent[number + 1]]
        table = self.table
        latest = table.moment.version
        wanted = range(number + 1, min(latest, number + _VERSIONS_READ_AT_ONCE) + 1)
        if latest - number > _CACHED_VERSIONS:
            return await self._repository.versions(table, wanted)
        async with self._reading:
            if number + 1 in self._recent:
                return [self._recent[number + 1]]
            versions = await self._repository.versions(table, wanted)
            for version in versions:
                self._cache(version)
            return versions

    async def sync(self) -> None:
        """Become at least as fresh as the store is now."""
        while True:
            known = self._table
            stored, _ = await self._repository.find(self._id)
            if _revision(stored) == _revision(self._table):
                return
            # If nothing arrived during the read, even an older version is right: a failover.
            if self._table is known or _number(stored) > _number(self._table):
                self._recent.clear()
                self._publish(stored)
                return
            if _number(stored) < _number(self._table):
                return

    def on_commit(self, change: Change) -> None:
        """Take one of this replica's own commits, which saves reading it back."""
        if change.before.revision != _revision(self._table):
            self._refresh()
            return
        if change.version:
            self._cache(change.version)
        self._publish(change.after, change.version)

    def on_notification(self, sender: bytes) -> None:
        if sender != self._repository.live.replica_id:
            self._refresh()

    async def poll(self) -> None:
        with suppress(StoreUnavailableError):
            if await self._repository.revision(self._id) != _revision(self._table):
                self._refresh()

    def close(self) -> None:
        if self._refresher:
            self._refresher.cancel()

    def _cache(self, version: Version) -> None:
        self._recent[version.moment.version] = version
        if len(self._recent) > _CACHED_VERSIONS:
            del self._recent[min(self._recent)]

    def _publish(self, table: Table | None, next_version: Version | None = None) -> None:
        self._table = table
        for waiter, try_send in self._waiters.items():
            if not waiter.done() and not (table and next_version and try_send(table, next_version)):
                waiter.set_result(None)

    def _refresh(self) -> None:
        self._stale = True
        if self.watchers and self._refresher is None:
            self._refresher = asyncio.create_task(self._sync_while_stale())

    async def _sync_while_stale(self) -> None:
        try:
            with suppress(StoreUnavailableError):  # the next poll tries again
                while self._stale:
                    self._stale = False
                    await self.sync()
        finally:
            self._refresher = None


class Subscriptions:
    """Has a Subscription for each table that is watched here.

    The store's notifications keep them prompt. Polling keeps them right when one is lost.
    """

    def __init__(
        self, repository: TableRepository, store: LiveStore, executor: CommandExecutor
    ) -> None:
        self._repository = repository
        self._executor = executor
        self._store = store
        self._by_table: dict[str, Subscription] = {}

    @contextmanager
    def join(self, table_id: str) -> Iterator[Subscription]:
        subscription = self._by_table.get(table_id)
        if subscription is None:
            subscription = self._by_table[table_id] = Subscription(self._repository, table_id)
            self._store.listen(LiveTables.key_of(table_id), subscription.on_notification)
            self._executor.watched[table_id] = subscription.on_commit
        subscription.watchers += 1
        try:
            yield subscription
        finally:
            subscription.watchers -= 1
            if not subscription.watchers:
                del self._by_table[table_id], self._executor.watched[table_id]
                self._store.stop_listening(LiveTables.key_of(table_id))
                subscription.close()

    async def run_polling(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            subscriptions = list(self._by_table.values())
            for start in range(0, len(subscriptions), _TABLES_POLLED_AT_ONCE):
                batch = subscriptions[start : start + _TABLES_POLLED_AT_ONCE]
                await asyncio.gather(*(subscription.poll() for subscription in batch))


def _revision(table: Table | None) -> bytes | None:
    return table.revision if table else None


def _number(table: Table | None) -> int:
    return table.moment.version if table else 0
