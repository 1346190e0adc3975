"""Lets a backup read profiles and then tables, while games end, and still count each game once.

A report that is still due can be repeated safely, because each profile keeps a mark of it. So
while a backup holds this lease, games are counted as usual, but their reports are left due. After
a restore, those reports reach whichever profiles were read too early.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from rulekeeper.store.interface import LiveStore
from rulekeeper.store.leases import Leases

NAME = "backup-hold"

_LEASE_MS = 15_000
_RENEWAL_SECONDS = 3.0
_SETTLING_SECONDS = 0.25
"""Time for the reports that found no hold to move on."""


class BackupHold:
    def __init__(self, store: LiveStore) -> None:
        self._leases = Leases(store, NAME)

    async def is_on(self, shard: int) -> bool:
        return await self._leases.is_held_by_anyone_in(shard)

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        """This does nothing in a store that refuses writes, so check that it has worked."""
        done = asyncio.Event()

        async def renew() -> None:
            while not done.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(_RENEWAL_SECONDS):
                        await done.wait()
                await self._leases.take(_LEASE_MS)

        if await self._leases.take(_LEASE_MS):
            await asyncio.sleep(_SETTLING_SECONDS)
        renewing = asyncio.create_task(renew())
        try:
            yield
        finally:
            done.set()
            await renewing
            await self._leases.release()
