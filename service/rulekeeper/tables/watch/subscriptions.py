"""Keeps this replica up to date on the tables that it has watchers for."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from rulekeeper.runtime.pacer import Pacer
from rulekeeper.store.interface import LiveStore
from rulekeeper.tables.commands.executor import CommandExecutor
from rulekeeper.tables.persistence.live_tables import LiveTables
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.watch.subscription import Subscription, VersionCache

POLL_SECONDS = 2.0

_MAX_VERSION_BYTES = 8 << 20
_TABLES_POLLED_AT_ONCE = 200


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
        self._versions = VersionCache(_MAX_VERSION_BYTES)
        self._pacer = Pacer()

    @contextmanager
    def join(self, table_id: str) -> Iterator[Subscription]:
        subscription = self._by_table.get(table_id)
        if subscription is None:
            subscription = Subscription(self._repository, table_id, self._versions, self._pacer)
            self._by_table[table_id] = subscription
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
