"""One run: play through the faults, let the games end, and gather the evidence."""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

import httpx

from harness.replicas import API_KEY
from rulekeeper_client import AsyncClient
from soak.audit import read_outcome, read_reputations
from soak.deployment import Deployment
from soak.evidence import Evidence
from soak.load import LoadGenerator
from soak.transports import GrpcCalls, Rest, SharedStream, Transport

_TABLES_AT_ONCE = ("lits", "tenpenny", "injawara") * 4
_STREAMS = 3
_SECONDS_BETWEEN_FAULTS = 2
_CALL_TIMEOUT = 90
_WINDING_UP_SECONDS = 180


async def soak(
    deployment: Deployment, seconds: float, plant_fault: bool
) -> tuple[Evidence, Counter[str]]:
    """Return the evidence, and each fault's count. Raise TimeoutError if play hangs."""
    evidence = Evidence(
        failovers=deployment.redis.failovers, mild_faults=deployment.redis.mild_faults
    )
    async with AsyncExitStack() as stack, asyncio.timeout(1.5 * seconds + _WINDING_UP_SECONDS):
        clients = [
            await stack.enter_async_context(
                AsyncClient(address, token=API_KEY, timeout=_CALL_TIMEOUT, retries=1000)
            )
            for address in deployment.grpc_addresses
        ]
        transports = await open_transports(clients, deployment.http_url, stack)
        load = LoadGenerator(clients, transports, evidence)
        async with asyncio.TaskGroup() as group:
            for game in _TABLES_AT_ONCE:
                group.create_task(load.keep_playing(game))
            sampling = group.create_task(_sample_memory(deployment, evidence))
            injected = await _inject(_round_of_faults(deployment), seconds)
            if plant_fault:
                injected += await _inject([deployment.redis.restart_redis_from_a_stale_disk], 0)
            sampling.cancel()
            load.is_stopping = True

        for history in evidence.tables:
            await load.play_to_end(history)
            history.outcome = await read_outcome(clients[0], history.id)
        await read_reputations(clients[0], evidence)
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


async def _inject(faults: Sequence[Callable[[], None]], seconds: float) -> Counter[str]:
    """Inject each fault in turn until the time is up, and each at least once."""
    injected: Counter[str] = Counter()
    start = time.monotonic()
    await asyncio.sleep(_SECONDS_BETWEEN_FAULTS)
    for fault in itertools.cycle(faults):
        elapsed = time.monotonic() - start
        if elapsed >= seconds and injected.total() >= len(faults):
            break
        name = fault.__name__.replace("_", " ").replace("redis", "Redis")
        print(f"{elapsed:6.1f} s  {name}", flush=True)
        await asyncio.to_thread(fault)
        injected[name] += 1
        await asyncio.sleep(_SECONDS_BETWEEN_FAULTS)
    return injected


async def _sample_memory(deployment: Deployment, evidence: Evidence) -> None:
    while True:
        evidence.megabytes.append(deployment.megabytes())
        await asyncio.sleep(1)
