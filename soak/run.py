"""One run: play through the faults, let the games end, and gather the evidence."""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

import httpx

from rulekeeper_client import AsyncClient
from soak.audit import read_outcome, read_reputations
from soak.crowd import Crowd
from soak.deployment import Deployment
from soak.evidence import Evidence
from soak.ways import Rest, SharedStream, SingleCalls, Way
from tests.support.replicas import API_KEY

_TABLES_AT_ONCE = ("lits", "tenpenny", "injawara") * 4
_STREAMS = 3
_CALM_SECONDS = 2
_CALL_SECONDS = 90
_WINDING_UP_SECONDS = 180


async def soak(
    deployment: Deployment, seconds: float, plant_fault: bool
) -> tuple[Evidence, Counter[str]]:
    """Return the evidence, and how often each fault struck. Raise TimeoutError if play hangs."""
    evidence = Evidence(
        failovers=deployment.redis.failovers, mild_faults=deployment.redis.mild_faults
    )
    async with AsyncExitStack() as stack, asyncio.timeout(1.5 * seconds + _WINDING_UP_SECONDS):
        clients = [
            await stack.enter_async_context(
                AsyncClient(address, token=API_KEY, timeout=_CALL_SECONDS, retries=1000)
            )
            for address in deployment.grpc_addresses
        ]
        ways = await open_ways(clients, deployment.http_url, stack)
        crowd = Crowd(clients, ways, evidence)
        async with asyncio.TaskGroup() as group:
            for game in _TABLES_AT_ONCE:
                group.create_task(crowd.keep_playing(game))
            sampling = group.create_task(_sample_memory(deployment, evidence))
            struck = await _strike(_round_of_faults(deployment), seconds)
            if plant_fault:
                struck += await _strike([deployment.redis.restart_redis_from_a_stale_disk], 0)
            sampling.cancel()
            crowd.is_leaving = True

        for story in evidence.tables:
            await crowd.see_through(story)
            story.outcome = await read_outcome(clients[0], story.id)
        await read_reputations(clients[0], evidence)
    for name, each in ways.items():
        evidence.traffic[name] = sum((way.tally for way in each), Counter())
        evidence.pauses += [pause for way in each for pause in way.pauses]
    evidence.errors += deployment.errors()
    return evidence, struck


async def open_ways(
    clients: Sequence[AsyncClient], http_url: str, stack: AsyncExitStack
) -> dict[str, Sequence[Way]]:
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
        "gRPC calls": [SingleCalls(client) for client in clients],
        "PlayTable": streams,
        "REST": [Rest(await stack.enter_async_context(http))],
    }


def _round_of_faults(deployment: Deployment) -> list[Callable[[], None]]:
    return [
        deployment.cut_clients_off,
        deployment.kill_a_replica,
        deployment.redis.restart_redis,
        deployment.redis.cut_redis_connections,
        deployment.redis.crash_redis_while_its_replicas_lag,
        deployment.redis.fail_redis_over_as_planned,
        deployment.redis.lose_a_redis_replica,
    ]


async def _strike(faults: Sequence[Callable[[], None]], seconds: float) -> Counter[str]:
    """Strike with each fault in turn until the time is up, and with each at least once."""
    struck: Counter[str] = Counter()
    start = time.monotonic()
    await asyncio.sleep(_CALM_SECONDS)
    for fault in itertools.cycle(faults):
        elapsed = time.monotonic() - start
        if elapsed >= seconds and struck.total() >= len(faults):
            break
        name = fault.__name__.replace("_", " ").replace("redis", "Redis")
        print(f"{elapsed:6.1f} s  {name}", flush=True)
        await asyncio.to_thread(fault)
        struck[name] += 1
        await asyncio.sleep(_CALM_SECONDS)
    return struck


async def _sample_memory(deployment: Deployment, evidence: Evidence) -> None:
    while True:
        evidence.megabytes.append(deployment.megabytes())
        await asyncio.sleep(1)
