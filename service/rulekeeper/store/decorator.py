"""The base of stores that add something to each operation of another."""

from abc import abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from typing import TypeVar

from rulekeeper.store.interface import (
    Content,
    Key,
    Listener,
    LiveStore,
    Shape,
    Store,
    StoreStatus,
    Transaction,
)

T = TypeVar("T")


class StoreDecorator(Store):
    """The Decorator pattern. Every read and write passes through `_around`."""

    def __init__(self, store: Store) -> None:
        self.description = store.description
        self._store = store

    @abstractmethod
    async def _around(self, name: str, operation: Callable[[], Awaitable[T]]) -> T:
        """Run an operation, whose name is `read`, `read_all`, `members`, `count` or `commit`."""

    async def read(self, document: Key, *fields: str) -> Sequence[bytes | None]:
        return await self._around("read", lambda: self._store.read(document, *fields))

    async def read_each(
        self, documents: Sequence[Key], *fields: str
    ) -> Sequence[Sequence[bytes | None]]:
        return await self._around("read", lambda: self._store.read_each(documents, *fields))

    async def read_all(self, document: Key) -> Mapping[str, bytes]:
        return await self._around("read_all", lambda: self._store.read_all(document))

    async def read_together(self, keys: Mapping[Key, Shape]) -> Sequence[Content]:
        return await self._around("read_all", lambda: self._store.read_together(keys))

    async def members(
        self, index: Key, *, after: str = "", before: str = "", limit: int
    ) -> Sequence[str]:
        return await self._around(
            "members", lambda: self._store.members(index, after=after, before=before, limit=limit)
        )

    async def merged_members(self, name: str, *, after: str, limit: int) -> Sequence[str]:
        return await self._around(
            "members", lambda: self._store.merged_members(name, after=after, limit=limit)
        )

    async def count(self, index: Key) -> int:
        return await self._around("count", lambda: self._store.count(index))

    async def commit(self, transaction: Transaction) -> bool:
        return await self._around("commit", lambda: self._store.commit(transaction))

    def walk(self, shape: Shape, prefix: str = "") -> AsyncIterator[Key]:
        return self._store.walk(shape, prefix)

    async def status(self) -> StoreStatus:
        return await self._store.status()

    async def close(self) -> None:
        await self._store.close()


class LiveStoreDecorator(StoreDecorator, LiveStore):
    _store: LiveStore

    def listen(self, key: Key, listener: Listener) -> None:
        self._store.listen(key, listener)

    def stop_listening(self, key: Key) -> None:
        self._store.stop_listening(key)

    def now(self) -> int:
        return self._store.now()

    async def has_room(self, shard: int) -> bool:
        return await self._store.has_room(shard)
