"""`make bench-scale`: how a move's cost and the memory grow with tables and with watchers.

Each comparison is made on one server, before and after it has grown tenfold.
"""

import argparse
import asyncio
import random
from collections.abc import Sequence
from itertools import cycle, islice
from statistics import median
from typing import Any

import uvloop

from benchmarks.live_play import Deployment, LiveTable, Script, deployed_on_redis, for_each, scripts

ROUNDS = 5
MOVES_A_ROUND = 2000


def _redis_bytes(deployment: Deployment) -> int:
    memory: Any = deployment.redis.info("memory")
    return int(memory["used_memory"] - memory["mem_not_counted_for_evict"])


async def _at_rest() -> None:
    async with deployed_on_redis() as deployment:
        await asyncio.sleep(2)
        print(f"An idle server: {deployment.server.megabytes():.0f} MB")


def _print_row(what: str, costs: Sequence[float], deployment: Deployment) -> None:
    print(
        f"{what:>18}: {median(costs):4.0f} µs a move ({min(costs):.0f}–{max(costs):.0f}),"
        f" server {deployment.server.megabytes():4.0f} MB,"
        f" Redis {_redis_bytes(deployment) / 1e6:4.0f} MB"
    )


async def _with_more_tables(games: Sequence[Script], fewest: int) -> None:
    """Moves fall on tables at random, so most miss the replica's cache at either size."""
    tables: list[LiveTable] = []
    chooser = random.Random(0)
    async with deployed_on_redis() as deployment:
        for count in (fewest, 10 * fewest):
            tables += await deployment.frontend.create(islice(cycle(games), count - len(tables)))
            samples = [chooser.sample(tables, min(count, MOVES_A_ROUND)) for _ in range(ROUNDS)]
            runs = [await deployment.frontend.play(sample, moves_each=1) for sample in samples]
            _print_row(f"{count:,} tables", [run.microseconds_a_move for run in runs], deployment)


async def _with_more_watchers(games: Sequence[Script], fewest: int) -> None:
    """Every table has its two players watching, and all the tables move in turn."""
    async with deployed_on_redis() as deployment:
        for count in (fewest, 10 * fewest):
            costs = []
            for _ in range(ROUNDS):
                tables = await deployment.frontend.create(islice(cycle(games), count // 2))
                await for_each(tables, deployment.frontend.watch)
                runs = [await deployment.frontend.play(tables, moves_each=1) for _ in range(10)]
                costs.append(1e6 * sum(run.cpu_seconds for run in runs) / (10 * len(tables)))
                if len(costs) == ROUNDS:
                    _print_row(f"{count:,} watchers", costs, deployment)
                await deployment.frontend.play(tables)


async def _measure(tables: int, watchers: int) -> None:
    games = scripts(100)
    await _at_rest()
    await _with_more_tables(games, tables)
    await _with_more_watchers(games, watchers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=10_000, help="the smaller number")
    parser.add_argument("--watchers", type=int, default=200, help="the smaller number")
    arguments = parser.parse_args()
    uvloop.run(_measure(arguments.tables, arguments.watchers))
