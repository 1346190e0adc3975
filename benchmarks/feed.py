"""`make bench-feed`: what the change feed adds to a move, and what a poll costs as tables grow."""

import argparse
import asyncio
import random
import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import cycle, islice
from statistics import median
from typing import Any

import uvloop

from benchmarks.live_play import (
    METADATA,
    Deployment,
    LiveTable,
    Script,
    deployed_on_redis,
    for_each,
    scripts,
)
from benchmarks.servers import RULEKEEPER
from benchmarks.sizing import Browsers
from benchmarks.workloads import playout
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Move
from rulekeeper.v1.tables_pb2 import ListChangesRequest
from rulekeeper.v1.tables_pb2_grpc import TableServiceStub

FEEDLESS = (sys.executable, "-m", "benchmarks.feedless_server", *RULEKEEPER[3:])
MOVES_AT_A_TABLE = 10
START_UP_SECONDS = 6
"""A new server checks once that every table is in the feed, which is no cost of a move."""
CHANGES = 10
POLLS_A_ROUND = 100


async def _on_one_stream(deployment: Deployment, games: Sequence[Script], *, named: bool) -> float:
    tables = await deployment.frontend.create(games, named=named)
    await for_each(tables, deployment.frontend.watch)
    return (await deployment.frontend.play(tables, MOVES_AT_A_TABLE)).microseconds_a_move


async def _by_single_calls(deployment: Deployment, games: Sequence[Sequence[Move]]) -> float:
    browsers, before = Browsers(deployment), deployment.frontend.cpu_seconds()
    await for_each(enumerate(games), lambda each: browsers.play("lits", *each))
    return 1e6 * (deployment.frontend.cpu_seconds() - before) / sum(map(len, games))


async def _measure_moves(games: Sequence[Script], rounds: int) -> None:
    """Both players are watching. The two servers take turns, and each round has new ones."""
    registry = Registry.installed()
    playouts = [[move for _, move in playout(registry, "lits", 2, seed)] for seed in range(64)]
    workloads: dict[str, Callable[[Deployment], Awaitable[float]]] = {
        "single calls, named players": partial(_by_single_calls, games=playouts),
        "one stream, unnamed players": partial(_on_one_stream, games=games, named=False),
        "one stream, named players": partial(_on_one_stream, games=games, named=True),
    }
    for name, cost in workloads.items():
        pairs = []
        for _ in range(rounds):
            async with deployed_on_redis(command=FEEDLESS) as without, deployed_on_redis() as fed:
                await cost(without), await cost(fed)
                await asyncio.sleep(START_UP_SECONDS)
                pairs += [(await cost(without), await cost(fed)) for _ in range(8)]
        plain = median(without_it for without_it, _ in pairs)
        added = median(with_it / without_it - 1 for without_it, with_it in pairs)
        print(f"{name}: a move takes {plain:.0f} µs, and the feed adds {added:.1%}")


class Poller:
    def __init__(self, deployment: Deployment, tables: list[LiveTable]) -> None:
        self._deployment = deployment
        self._stub: Any = TableServiceStub(deployment.channel)  # type: ignore[no-untyped-call]
        self._tables = tables
        self._cursor = ""

    async def catch_up(self) -> None:
        while (page := await self._page()).tables:
            self._cursor = page.cursor

    async def cost_of_a_poll(self) -> float:
        """The same poll is repeated, so that the moves which it finds are not measured."""
        await self.catch_up()
        await self._deployment.frontend.play(random.sample(self._tables, CHANGES), moves_each=1)
        before = self._deployment.frontend.cpu_seconds()
        for _ in range(POLLS_A_ROUND):
            assert len((await self._page()).tables) == CHANGES
        return 1e6 * (self._deployment.frontend.cpu_seconds() - before) / POLLS_A_ROUND

    async def _page(self) -> Any:
        request = ListChangesRequest(cursor=self._cursor, page_size=200)
        return await self._stub.ListChanges(request, metadata=METADATA)


async def _measure_polls(games: Sequence[Script], fewest: int) -> None:
    async with deployed_on_redis() as small, deployed_on_redis() as large:
        pollers = [
            Poller(each, await each.frontend.create(islice(cycle(games), count), named=True))
            for each, count in ((small, fewest), (large, 10 * fewest))
        ]
        for poller in pollers:
            await poller.catch_up()
        rounds = [[await poller.cost_of_a_poll() for poller in pollers] for _ in range(15)]
    few, many = map(median, zip(*rounds, strict=True))
    print(
        f"A poll that finds {CHANGES} changes: {few:.0f} µs with {fewest:,} tables,"
        f" {many:.0f} with {10 * fewest:,}"
    )


async def _measure(tables: int, rounds: int) -> None:
    games = scripts(200)
    await _measure_moves(games, rounds)
    if tables:
        await _measure_polls(games, tables)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=10_000, help="the smaller number, or 0")
    parser.add_argument("--rounds", type=int, default=2, help="for the cost of a move")
    arguments = parser.parse_args()
    uvloop.run(_measure(arguments.tables, arguments.rounds))
