"""`make bench-tables`: the server CPU that a move at a live table costs, against boardgame.io.

The rows take turns over several rounds, on the same games. Ours includes Redis's CPU.
"""

import argparse
import asyncio
from collections.abc import Sequence
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import uvloop

from benchmarks import workloads
from benchmarks.live_play import (
    METADATA,
    Deployment,
    Run,
    Script,
    deployed_on_redis,
    for_each,
    play_by_driver,
    scripts,
)
from benchmarks.node_driver import Driver, node_driver
from benchmarks.servers import running
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.rules_pb2 import SuggestMoveRequest

PEER = ("node", str(Path(__file__).with_name("peer") / "server.js"))
SEARCHES_AT_ONCE = 4
ROWS = {
    "websocket": "A WebSocket for each player",
    "rest": "REST and event streams",
    "stream": "One PlayTable stream",
    "bots": "The same while bots search",
}


async def play_on_one_stream(deployment: Deployment, games: Sequence[Script]) -> Run:
    tables = await deployment.frontend.create(games)
    await for_each(tables, deployment.frontend.watch)
    return await deployment.frontend.play(tables)


async def play_while_bots_search(deployment: Deployment, games: Sequence[Script]) -> Run:
    """Keep every bot worker busy meanwhile. Their CPU is not counted, but they compete for it."""
    asking = workloads.mid_games(Registry.installed(), "lits")[0][0]
    request = SuggestMoveRequest(state=asking.state, bot="search").SerializeToString()
    suggest: Any = deployment.channel.unary_unary("/rulekeeper.v1.RulesService/SuggestMove")
    await suggest(request, metadata=METADATA)
    playing = asyncio.create_task(play_on_one_stream(deployment, games))

    async def keep_asking() -> None:
        while not playing.done():
            await suggest(request, metadata=METADATA)

    await asyncio.gather(*(keep_asking() for _ in range(SEARCHES_AT_ONCE)))
    return await playing


async def _play(row: str, deployment: Deployment, driver: Driver, games: Sequence[Script]) -> Run:
    if row == "stream":
        return await play_on_one_stream(deployment, games)
    if row == "bots":
        return await play_while_bots_search(deployment, games)
    return await play_by_driver(driver, row, deployment.frontend.servers, games)


def _print_row(name: str, runs: Sequence[Run], baseline: Sequence[Run]) -> None:
    costs = [run.microseconds_a_move for run in runs]
    ratio = median(run.microseconds_a_move for run in baseline) / median(costs)
    percentiles = quantiles([ms for run in runs for ms in run.latencies_ms], n=100)
    spread = f"{min(costs):.0f}–{max(costs):.0f}"
    print(
        f"{name:36}{median(costs):8.0f}{spread:>12}{1e6 / median(costs):11.0f}{ratio:8.2f}"
        f"{percentiles[49]:9.1f}{percentiles[98]:9.1f}"
    )


async def _compare(games: Sequence[Script], rounds: int) -> None:
    theirs: list[Run] = []
    ours: dict[str, list[Run]] = {row: [] for row in ROWS if row != "bots"}
    with running(PEER, NODE_ENV="production") as peer:
        async with deployed_on_redis() as deployment, node_driver("games") as driver:
            for _ in range(1 + rounds):
                theirs.append(await play_by_driver(driver, "boardgame.io", [peer], games))
                for row, runs in ours.items():
                    runs.append(await _play(row, deployment, driver, games))
            for runs in (theirs, *ours.values()):
                del runs[0]  # warming up
            ours["bots"] = [await _play("bots", deployment, driver, games) for _ in range(2)]

    print(
        f"{'':36}{'CPU µs':>8}{'range':>12}{'a second':>11}{'ratio':>8}{'p50 ms':>9}{'p99 ms':>9}"
    )
    _print_row("boardgame.io 0.50.2, in memory", theirs, theirs)
    for row, runs in ours.items():
        _print_row(ROWS[row], runs, theirs)


async def _repeat(row: str, games: Sequence[Script], rounds: int) -> None:
    async with deployed_on_redis() as deployment, node_driver("games") as driver:
        print(f"pid {deployment.server.process.pid}", flush=True)
        for _ in range(rounds):
            run = await _play(row, deployment, driver, games)
            print(f"{ROWS[row]}: {run.microseconds_a_move:.0f} µs of CPU a move", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, help="5, or 100 with --only")
    parser.add_argument("--games", type=int, default=200, help="in each round")
    parser.add_argument(
        "--only", choices=ROWS, help="print the server's pid, for a profiler, and repeat one row"
    )
    flags = parser.parse_args()
    if flags.only:
        uvloop.run(_repeat(flags.only, scripts(flags.games), flags.rounds or 100))
    else:
        uvloop.run(_compare(scripts(flags.games), flags.rounds or 5))
