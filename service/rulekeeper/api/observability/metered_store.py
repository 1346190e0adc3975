"""Measures a store's reads and writes."""

import time
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence
from typing import TypeVar

from rulekeeper.api.observability.metrics import STORE_ERRORS, STORE_SECONDS
from rulekeeper.store.interface import (
    Key,
    Listener,
    Shape,
    Store,
    StoreStatus,
    StoreUnavailableError,
    Transaction,
)

T = TypeVar("T")

_OPERATIONS = ("read", "read_all", "members", "commit")


class MeteredStore(Store):
    """A decorator that times each operation of another store, and counts its failures."""

    def __init__(self, store: Store) -> None:
        self.description = store.description
        self._store = store
        self._seconds = {name: STORE_SECONDS.labels(name) for name in _OPERATIONS}
        self._errors = {name: STORE_ERRORS.labels(name) for name in _OPERATIONS}

    async def read(self, document: Key, *fields: str) -> Sequence[bytes | None]:
        return await self._measure("read", self._store.read(document, *fields))

    async def read_all(self, document: Key) -> Mapping[str, bytes]:
        return await self._measure("read_all", self._store.read_all(document))

    async def members(
        self, index: Key, *, after: str = "", before: str = "", limit: int
    ) -> Sequence[str]:
        reading = self._store.members(index, after=after, before=before, limit=limit)
        return await self._measure("members", reading)

    async def commit(self, transaction: Transaction) -> bool:
        return await self._measure("commit", self._store.commit(transaction))

    def walk(self, shape: Shape) -> AsyncIterator[Key]:
        return self._store.walk(shape)

    def listen(self, key: Key, listener: Listener) -> None:
        self._store.listen(key, listener)

    def stop_listening(self, key: Key) -> None:
        self._store.stop_listening(key)

    def now(self) -> int:
        return self._store.now()

    async def has_room(self, shard: int) -> bool:
        return await self._store.has_room(shard)

    async def status(self) -> StoreStatus:
        return await self._store.status()

    async def close(self) -> None:
        await self._store.close()

    async def _measure(self, name: str, operation: Awaitable[T]) -> T:
        started = time.perf_counter()
        try:
            return await operation
        except StoreUnavailableError:
            self._errors[name].inc()
            raise
        finally:
            self._seconds[name].observe(time.perf_counter() - started)
