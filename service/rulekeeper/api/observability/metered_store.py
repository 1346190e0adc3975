"""Measures a store's reads and writes."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from prometheus_client import Counter, Histogram

from rulekeeper.api.observability import metrics
from rulekeeper.store.decorator import StoreDecorator
from rulekeeper.store.interface import Key, Listener, LiveStore, Store, StoreUnavailableError
from rulekeeper.store.roles import Stores

T = TypeVar("T")

_OPERATIONS = ("read", "read_all", "members", "count", "commit")


def metered(stores: Stores) -> Stores:
    live = MeteredLiveStore(stores.live)
    if not stores.database:
        return Stores(live, live)
    database = MeteredStore(stores.database, metrics.DATABASE_SECONDS, metrics.DATABASE_ERRORS)
    return Stores(live, database, has_database=True)


class MeteredStore(StoreDecorator):
    """Times each operation of another store, and counts its failures."""

    def __init__(self, store: Store, seconds: Histogram, errors: Counter) -> None:
        super().__init__(store)
        self._seconds = {name: seconds.labels(name) for name in _OPERATIONS}
        self._errors = {name: errors.labels(name) for name in _OPERATIONS}

    async def _around(self, name: str, operation: Callable[[], Awaitable[T]]) -> T:
        started = time.perf_counter()
        try:
            return await operation()
        except StoreUnavailableError:
            self._errors[name].inc()
            raise
        finally:
            self._seconds[name].observe(time.perf_counter() - started)


class MeteredLiveStore(MeteredStore, LiveStore):
    _store: LiveStore

    def __init__(self, store: LiveStore) -> None:
        super().__init__(store, metrics.STORE_SECONDS, metrics.STORE_ERRORS)

    def listen(self, key: Key, listener: Listener) -> None:
        self._store.listen(key, listener)

    def stop_listening(self, key: Key) -> None:
        self._store.stop_listening(key)

    def now(self) -> int:
        return self._store.now()

    async def has_room(self, shard: int) -> bool:
        return await self._store.has_room(shard)
