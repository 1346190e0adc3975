"""Repeats a job on each shard of the store."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from rulekeeper.store.interface import SHARDS, StoreUnavailableError


async def run_on_every_shard(job: Callable[[int], Awaitable[None]], period_seconds: float) -> None:
    """Run until cancelled. Each shard has its own loop, so one that is down delays no other."""

    async def repeat(shard: int) -> None:
        while True:
            with suppress(StoreUnavailableError):
                await job(shard)
            # Waking together lets all the shards share one round trip.
            await asyncio.sleep(period_seconds - asyncio.get_running_loop().time() % period_seconds)

    async with asyncio.TaskGroup() as tasks:
        for shard in SHARDS:
            tasks.create_task(repeat(shard))
