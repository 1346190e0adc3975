"""Leases that any number of holders can take in every shard."""

import asyncio
import os

from rulekeeper.store.interface import SHARDS, Key, LiveStore, StoreUnavailableError, Transaction


class Leases:
    """One holder's view of a document in each shard, which has the end of each holder's lease."""

    def __init__(self, store: LiveStore, name: str) -> None:
        self._store = store
        self._name = name
        self._holder = os.urandom(8).hex()

    async def take(self, length_ms: int) -> list[int]:
        """Take or renew this holder's lease. Return the shards that let it be written."""
        written = await asyncio.gather(*(self._write(shard, length_ms) for shard in SHARDS))
        return [shard for shard in SHARDS if written[shard]]

    async def release(self) -> None:
        await self.take(0)

    async def is_held_in(self, shard: int) -> bool:
        return any(await self._store.read(Key(shard, self._name), self._holder))

    async def is_held_by_anyone_in(self, shard: int) -> bool:
        ends = await self._store.read_all(Key(shard, self._name))
        return any(int(end) > self._store.now() for end in ends.values())

    async def _write(self, shard: int, length_ms: int) -> bool:
        """Also clears the leases of holders that were killed."""
        key, transaction = Key(shard, self._name), Transaction(shard, even_if_full=True)
        try:
            for holder, end in (await self._store.read_all(key)).items():
                if holder == self._holder or int(end) <= self._store.now():
                    transaction.unset(key, holder)
            if length_ms:
                transaction.put(key, self._holder, b"%d" % (self._store.now() + length_ms))
            return await self._store.commit(transaction)
        except StoreUnavailableError:
            return False
