"""A whole server inside the test's own event loop, on real ports and a real store."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass

import grpc
import httpx

from harness.programs import WAIT_TIMEOUT
from rulekeeper.auth.player_tokens import GRANTS
from rulekeeper.server.lifecycle import RunningServer, serving
from rulekeeper.server.settings import Settings
from rulekeeper.store.interface import SHARDS
from tests.support.client import Api
from tests.support.playing import installed
from tests.support.replicas import API_KEY


class Clock:
    """Wall time that moves only when it is told to."""

    def __init__(self):
        self.ms = 1_800_000_000_000

    def __call__(self):
        return self.ms

    def jump(self, seconds):
        self.ms += round(seconds * 1000)


@dataclass
class Site:
    server: RunningServer
    clock: Clock
    api: Api
    """Holds the API key."""
    http: httpx.AsyncClient

    async def player(self, player_id):
        return self.api.holding((await self.api.issue_player_token(player_id=player_id)).token)

    @property
    def store(self):
        """The live store, which with no database is the only one."""
        return self.server.stores.live

    @property
    def lasting(self):
        """The store that keeps what lasts, behind the server's check of its stores."""
        return self.server.stores.lasting._store

    @property
    def stores(self):
        return {self.store, self.lasting}

    @property
    def repository(self):
        return self.server.tables._repository

    @property
    def scheduler(self):
        return self.server.tables._scheduler

    async def pass_time(self, seconds):
        """Let time go by with the service up, which a jump of the clock would not show."""
        shards = list(SHARDS)
        while True:
            for shard in shards:
                await self.scheduler.beat(shard)
            shards = list(self.scheduler.timed_shards)
            if seconds <= 0:
                break
            step = min(seconds, 1.5) if shards else seconds
            self.clock.jump(step)
            seconds -= step
        await self.sweep()

    async def sweep(self):
        """Run every background job that is due."""
        for shard in SHARDS:
            await self.scheduler.beat(shard)
            await self.scheduler.mark_timeouts(shard)
            await self.scheduler.run_overdue(shard)
            await self.scheduler.prune_archive(shard)
            await GRANTS.delete_expired(self.store, shard, self.clock())
        await asyncio.gather(*self.scheduler._started)

    async def archive(self):
        """Copy every ended table to the archive, and leave its live copy."""
        for shard in SHARDS:
            await self.scheduler.archive(shard)

    async def evict(self):
        """Move every ended table all the way to the archive."""
        await self.archive()
        await self.archive()  # which sees the copies, and so starts their delay
        self.clock.jump(Settings().archive_delay.total_seconds())
        await self.archive()


@asynccontextmanager
async def open_site(*, registry=None, clock=None, **settings):
    clock = clock or Clock()
    settings = Settings(**{"grpc_port": 0, "http_port": 0, "api_keys": API_KEY, **settings})
    async with (
        serving(settings, registry or installed(), clock) as server,
        grpc.aio.insecure_channel(str(server.grpc)) as channel,
        httpx.AsyncClient(
            base_url=f"http://{server.http}",
            headers={"authorization": f"Bearer {API_KEY}"},
            timeout=WAIT_TIMEOUT,
            trust_env=False,
            verify=False,  # plain HTTP; loading the CA bundle would cost each test 20 ms
        ) as http,
    ):
        yield Site(server, clock, Api(channel, API_KEY), http)
