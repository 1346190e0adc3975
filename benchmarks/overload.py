"""`make bench-overload`: a server that is offered ten times the tables that it can create.

Each row has a new server. The flood ignores retry delays, and another caller plays beside it on
the same port. The last row opens thousands of gRPC watches at once.
"""

import argparse
import asyncio
from contextlib import closing
from http.client import HTTPConnection
from statistics import median
from typing import Any
from urllib.parse import urlsplit

import uvloop
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.live_play import address_of, deployed_on_redis
from benchmarks.node_driver import describe_outcomes, node_driver
from benchmarks.ordinary_player import Moves, ordinary_player
from benchmarks.servers import Server

CALLERS = 32
TIMES_CAPACITY = 10
PAUSE_MS = 250
WARM_UP_SECONDS = 1
ROWS = ("grpc", "rest", "grpc-deep", "watches")

_MAX_DRAIN_SECONDS = 60
_MEMORY_SAMPLE_SECONDS = 0.25


def _counted_creations(server: Server) -> int:
    """How many CreateTable calls the server's metrics show, however they ended."""
    with closing(HTTPConnection(urlsplit(server.http).netloc, timeout=30)) as connection:
        connection.request("GET", "/metrics")
        families = text_string_to_metric_families(connection.getresponse().read().decode())
    calls = next(family for family in families if family.name == "rulekeeper_calls")
    ours = (each for each in calls.samples if each.labels["method"] == "TableService.CreateTable")
    return round(sum(each.value for each in ours))


async def _peak_megabytes(server: Server, work: asyncio.Task[Any]) -> float:
    peak = 0.0
    while not work.done():
        await asyncio.wait([work], timeout=_MEMORY_SAMPLE_SECONDS)
        peak = max(peak, server.megabytes())
    return peak


def _describe_moves(moves: Moves) -> str:
    ms = moves.latencies_ms
    landed = f"{len(ms)} of {sum(moves.outcomes.values())} landed"
    times = f", median {median(ms):.0f} ms, longest {max(ms):.0f} ms" if ms else ""
    return f"{landed}{times} ({describe_outcomes(moves.outcomes)})"


async def _flood(transport: str, outstanding: int, seconds: float) -> None:
    async with deployed_on_redis() as deployment, node_driver("flood") as driver:
        server = deployment.server
        target = {"transport": transport, "server": address_of(server)}
        await driver.run("capacity", **target, callers=CALLERS, seconds=WARM_UP_SECONDS)
        capacity = await driver.run("capacity", **target, callers=CALLERS, seconds=seconds / 2)
        rate = TIMES_CAPACITY * capacity
        async with ordinary_player(
            server, transport, PAUSE_MS, seconds + _MAX_DRAIN_SECONDS
        ) as moves:
            counted, megabytes = _counted_creations(server), server.megabytes()
            offering = asyncio.create_task(
                driver.run("offer", **target, rate=rate, seconds=seconds, outstanding=outstanding)
            )
            peak = await _peak_megabytes(server, offering)
        flood, counted = offering.result(), _counted_creations(server) - counted

    offered, served = flood["sent"] / seconds, flood["served"] / seconds
    failed = {name: count for name, count in flood["outcomes"].items() if name != "OK"}
    bare = {name: failed.pop(name) for name in list(failed) if name.startswith("bare ")}
    print(
        f"CreateTable by {transport}, at most {outstanding} outstanding\n"
        f"  capacity       {capacity:.0f} a second\n"
        f"  offered        {offered:.0f} a second, {offered / capacity:.1f} times capacity\n"
        f"  served         {served:.0f} a second, {served / capacity:.0%} of capacity\n"
        f"  refused        {describe_outcomes(failed)}\n"
        f"  bare failures  {describe_outcomes(bare)}\n"
        f"  in metrics     {counted} of {flood['sent']} calls\n"
        f"  memory         {megabytes:.0f} MB before, {peak:.0f} MB at the peak\n"
        f"  other moves    {_describe_moves(moves)}",
        flush=True,
    )


async def _open_watches(count: int) -> None:
    async with deployed_on_redis() as deployment, node_driver("flood") as driver:
        result = await driver.run("watch", server=address_of(deployment.server), watches=count)
    opened = result["outcomes"].pop("OK", 0)
    print(
        f"{opened} of {count} gRPC watches opened in {result['seconds']:.1f} s."
        f" Failures: {describe_outcomes(result['outcomes'])}"
    )


async def _measure(flags: argparse.Namespace) -> None:
    for row in flags.only or ROWS:
        if row == "watches":
            await _open_watches(flags.watches)
        elif row == "grpc-deep":
            await _flood("grpc", flags.deep_outstanding, flags.seconds)
        else:
            await _flood(row, flags.outstanding, flags.seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="of each flood")
    parser.add_argument("--outstanding", type=int, default=2000, help="most unanswered calls")
    parser.add_argument("--deep-outstanding", type=int, default=20_000, help="that, for grpc-deep")
    parser.add_argument("--watches", type=int, default=5000)
    parser.add_argument("--only", choices=ROWS, action="append")
    uvloop.run(_measure(parser.parse_args()))
