"""One run: play through the faults, let the games end, and gather the evidence."""

import asyncio
import itertools
import random
import time
from bisect import insort
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

import httpx

from harness.replicas import API_KEY
from rulekeeper_client import AsyncClient, RulekeeperError
from soak.audit import audit, read_listing
from soak.backups import restore_and_audit, take_backup
from soak.deployment import Deployment
from soak.evidence import Evidence, Span
from soak.feed import following_the_feed
from soak.load import CALL_TIMEOUT, LoadGenerator
from soak.transports import GrpcCalls, Rest, SharedStream, Transport

Fault = Callable[[], None]

_GAMES = ("lits", "tenpenny", "injawara")
_TABLES_AT_ONCE = _GAMES * 4
_STREAMS = 3
_SECONDS_BETWEEN_FAULTS = 2
_SECONDS_BETWEEN_LISTINGS = 10
_SLOW_MOVE_SECONDS = 1
_MAX_BACKUP_HEAD_START_SECONDS = 0.5
_WINDING_UP_SECONDS = 300


@dataclass(frozen=True)
class Plan:
    faults: Sequence[Fault]
    """They strike in turn until the time is up, and each at least once."""
    seconds: float
    backups: int = 6
    """At most this many, spread over the time. Every second one has a fault strike as it runs."""
    last_fault: Fault | None = None


def round_of_faults(deployment: Deployment) -> list[Fault]:
    redis, postgres = deployment.redis, deployment.postgres
    faults: list[Fault | None] = [
        deployment.cut_clients_off,
        postgres.kill_postgres if postgres else None,
        deployment.kill_a_replica,
        redis.restart_redis,
        postgres.freeze_postgres if postgres else None,
        redis.cut_redis_connections,
        redis.crash_redis_while_its_replicas_lag,
        deployment.kill_postgres_and_a_replica if postgres else None,
        redis.fail_redis_over_as_planned,
        deployment.crash_redis_while_postgres_is_dead if postgres else None,
        redis.lose_a_redis_replica,
    ]
    return [fault for fault in faults if fault]


async def soak(deployment: Deployment, plan: Plan) -> tuple[Evidence, Counter[str]]:
    """Return the evidence, and each fault's count. Raise TimeoutError if play hangs."""
    evidence = Evidence(
        failovers=deployment.redis.failovers,
        mild_faults=deployment.redis.mild_faults,
        outages=deployment.postgres.outages if deployment.postgres else [],
    )
    time_limit = 1.5 * plan.seconds + _WINDING_UP_SECONDS
    async with AsyncExitStack() as stack, asyncio.timeout(time_limit):
        clients = [
            await stack.enter_async_context(
                AsyncClient(address, token=API_KEY, timeout=CALL_TIMEOUT, retries=1000)
            )
            for address in deployment.grpc_addresses
        ]
        transports = await open_transports(clients, deployment.http_url, stack)
        await stack.enter_async_context(following_the_feed(clients[0], evidence))
        load = LoadGenerator(clients, transports, evidence)
        slow_load = LoadGenerator(
            clients, transports, evidence, resignation_share=0, think_seconds=_SLOW_MOVE_SECONDS
        )
        async with asyncio.TaskGroup() as group:
            for game in _TABLES_AT_ONCE:
                group.create_task(load.keep_playing(game))
            sampling = group.create_task(_sample_memory(deployment, evidence))
            listing = group.create_task(_keep_listing(clients, evidence))
            injected = await _Injector(deployment, evidence, slow_load, group).follow(plan)
            sampling.cancel()
            listing.cancel()
            evidence.archived_under_load = await _count_archived(deployment, evidence)
            load.is_stopping = slow_load.is_stopping = True

        for history in evidence.tables:
            await load.play_to_end(history)
        await audit(clients[0], deployment.stores, evidence)
    for backup in evidence.backups:
        if not backup.failure:
            print(f"          restore {backup.file.parent.name}", flush=True)
            async with asyncio.timeout(time_limit):
                backup.restored = await restore_and_audit(backup.file, deployment.stores, evidence)
    for name, each in transports.items():
        evidence.traffic[name] = sum((transport.counts for transport in each), Counter())
        evidence.pauses += [pause for transport in each for pause in transport.pauses]
    evidence.errors += deployment.errors()
    return evidence, injected


async def open_transports(
    clients: Sequence[AsyncClient], http_url: str, stack: AsyncExitStack
) -> dict[str, Sequence[Transport]]:
    http = httpx.AsyncClient(
        base_url=http_url,
        headers={"authorization": f"Bearer {API_KEY}"},
        timeout=None,
        trust_env=False,
    )
    streams = [SharedStream(client) for client in clients[:_STREAMS]]
    for stream in streams:
        stack.callback(asyncio.create_task(stream.keep_open()).cancel)
    return {
        "gRPC calls": [GrpcCalls(client) for client in clients],
        "PlayTable": streams,
        "REST": [Rest(await stack.enter_async_context(http))],
    }


class _Injector:
    """Injects a plan's faults, and takes its backups among them."""

    def __init__(
        self,
        deployment: Deployment,
        evidence: Evidence,
        slow_load: LoadGenerator,
        group: asyncio.TaskGroup,
    ) -> None:
        self._deployment, self._evidence = deployment, evidence
        self._slow_load, self._group = slow_load, group
        self._start = time.monotonic()
        self._injected: Counter[str] = Counter()

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._start

    async def follow(self, plan: Plan) -> Counter[str]:
        # At fixed times, backups could meet the same fault in every round.
        due = [plan.seconds * (n + random.random()) / plan.backups for n in range(plan.backups)]
        backups = 0
        await asyncio.sleep(_SECONDS_BETWEEN_FAULTS)
        for fault in itertools.cycle(plan.faults):
            if self._elapsed >= plan.seconds and self._injected.total() >= len(plan.faults):
                break
            if backups < plan.backups and self._elapsed >= due[backups]:
                backups += 1
                await self._start_backup(backups, wait=backups % 2 == 1)
            if "PostgreSQL" in _name_of(fault):
                await self._start_slow_games()
            await self._inject(fault)
        if plan.last_fault:
            await self._inject(plan.last_fault)
        return self._injected

    async def _inject(self, fault: Fault) -> None:
        name = _name_of(fault)
        self._announce(name)
        start = time.time()
        await asyncio.to_thread(fault)
        self._evidence.faults.append(Span(start, time.time()))
        self._injected[name] += 1
        await asyncio.sleep(_SECONDS_BETWEEN_FAULTS)

    async def _start_slow_games(self) -> None:
        """No table can be opened in an outage, and the other games end in its first seconds."""
        for history in await asyncio.gather(*map(self._slow_load.open_for_two, _GAMES)):
            self._group.create_task(self._slow_load.play_to_end(history))

    async def _start_backup(self, number: int, *, wait: bool) -> None:
        """Return when it has ended, or without `wait`, soon after it has begun to write."""
        folder = self._deployment.folder / f"backup-{number}"
        self._announce(f"take {folder.name}")
        backup = self._group.create_task(self._back_up(folder))
        while not backup.done() and (wait or not any(folder.glob("*"))):
            await asyncio.wait([backup], timeout=0.05)
        await asyncio.wait([backup], timeout=random.uniform(0, _MAX_BACKUP_HEAD_START_SECONDS))

    async def _back_up(self, folder: Path) -> None:
        backup = await take_backup(self._deployment.stores, folder / "backup.gz")
        insort(self._evidence.backups, backup, key=lambda each: each.taken.start)

    def _announce(self, step: str) -> None:
        print(f"{self._elapsed:6.1f} s  {step}", flush=True)


def _name_of(fault: Fault) -> str:
    name = fault.__name__.replace("_", " ")
    return name.replace("redis", "Redis").replace("postgres", "PostgreSQL")


async def _keep_listing(clients: Sequence[AsyncClient], evidence: Evidence) -> None:
    """Under load, tables move to the archive between one page and the next."""
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LISTINGS)
        try:
            evidence.listings.append(await read_listing(random.choice(clients)))
        except RulekeeperError as error:
            evidence.errors.append(f"a listing: a client got {error}")


async def _count_archived(deployment: Deployment, evidence: Evidence) -> int:
    table_ids = [history.id for history in evidence.tables]
    return len(table_ids) - len(await asyncio.to_thread(deployment.stores.live_traces, table_ids))


async def _sample_memory(deployment: Deployment, evidence: Evidence) -> None:
    while True:
        evidence.megabytes.append(deployment.megabytes())
        await asyncio.sleep(1)
