"""Measures a store's reads and writes."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from prometheus_client import Counter, Histogram

from rulekeeper.api.observability import metrics
from rulekeeper.store.decorator import LiveStoreDecorator, StoreDecorator
from rulekeeper.store.interface import Store, StoreUnavailableError
from rulekeeper.store.roles import Stores

T = TypeVar("T")

_OPERATIONS = ("read", "read_all", "members", "count", "commit")


def metered(stores: Stores) -> Stores:
    live = MeteredLiveStore(stores.live, metrics.STORE_SECONDS, metrics.STORE_ERRORS)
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


class MeteredLiveStore(MeteredStore, LiveStoreDecorator):
    pass
