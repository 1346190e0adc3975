"""Lets a backup read profiles and then tables, while games end, and still count each game once.

A report that is still due can be repeated safely, because each profile keeps a mark of it. So
while a backup holds this lease, games are counted as usual, but their reports are left due. After
a restore, those reports reach whichever profiles were read too early.
"""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from rulekeeper.store.interface import SHARDS, Key, LiveStore, StoreUnavailableError, Transaction

NAME = "backup-hold"
"""A document in each shard, with the end of each backup's lease."""

_LEASE_MS = 15_000
_RENEWAL_SECONDS = 3.0
_SETTLING_SECONDS = 0.25
"""Time for the reports that found no hold to move on."""


class BackupHold:
    def __init__(self, store: LiveStore) -> None:
        self._store = store

    async def is_on(self, shard: int) -> bool:
        leases = await self._store.read_all(Key(shard, NAME))
        return any(int(end) > self._store.now() for end in leases.values())

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        """This does nothing in a store that refuses writes, so check that it has worked."""
        holder, done = os.urandom(8).hex(), asyncio.Event()

        async def renew() -> None:
            while not done.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(done.wait(), _RENEWAL_SECONDS)
                await self._set_leases(holder, is_held=True)

        if await self._set_leases(holder, is_held=True):
            await asyncio.sleep(_SETTLING_SECONDS)
        renewing = asyncio.create_task(renew())
        try:
            yield
        finally:
            done.set()
            await renewing
            await self._set_leases(holder, is_held=False)

    async def _set_leases(self, holder: str, *, is_held: bool) -> bool:
        """Also clears the leases of backups that were killed. Returns whether any write worked."""

        async def set_lease(shard: int) -> bool:
            key, transaction = Key(shard, NAME), Transaction(shard, even_if_full=True)
            try:
                for other, end in (await self._store.read_all(key)).items():
                    if other == holder or int(end) <= self._store.now():
                        transaction.unset(key, other)
                if is_held:
                    transaction.put(key, holder, b"%d" % (self._store.now() + _LEASE_MS))
                return await self._store.commit(transaction)
            except StoreUnavailableError:
                return False

        return any(await asyncio.gather(*map(set_lease, SHARDS)))
