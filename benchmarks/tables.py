"""`make bench-tables`: the server CPU that a move at a live table costs, against boardgame.io.

The two take turns over several rounds, on the same games. Ours includes Redis's CPU.
"""

import argparse
import asyncio
from collections.abc import Sequence
from statistics import median, quantiles
from typing import Any

import uvloop

from benchmarks import workloads
from benchmarks.live_play import (
    METADATA,
    PEER,
    Deployment,
    Run,
    Script,
    deployed_on_redis,
    for_each,
    play_on_peer,
    scripts,
)
from benchmarks.servers import running
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.rules_pb2 import SuggestMoveRequest

GAMES_A_ROUND = 200
SEARCHES_AT_ONCE = 4


async def play_on_ours(deployment: Deployment, games: Sequence[Script]) -> Run:
    tables = await deployment.frontend.create(games)
    await for_each(tables, deployment.frontend.watch)
    return await deployment.frontend.play(tables)


async def play_while_bots_search(deployment: Deployment, games: Sequence[Script]) -> Run:
    """Keep every bot worker busy meanwhile. Their CPU is not counted, but they compete for it."""
    asking = workloads.mid_games(Registry.installed(), "lits")[0][0]
    request = SuggestMoveRequest(state=asking.state, bot="search").SerializeToString()
    suggest: Any = deployment.channel.unary_unary("/rulekeeper.v1.RulesService/SuggestMove")
    await suggest(request, metadata=METADATA)
    playing = asyncio.create_task(play_on_ours(deployment, games))

    async def keep_asking() -> None:
        while not playing.done():
            await suggest(request, metadata=METADATA)

    await asyncio.gather(*(keep_asking() for _ in range(SEARCHES_AT_ONCE)))
    return await playing


def _print_row(name: str, runs: Sequence[Run], baseline: Sequence[Run]) -> None:
    costs = [run.microseconds_a_move for run in runs]
    ratio = median(run.microseconds_a_move for run in baseline) / median(costs)
    percentiles = quantiles([ms for run in runs for ms in run.latencies_ms], n=100)
    spread = f"{min(costs):.0f}–{max(costs):.0f}"
    print(
        f"{name:36}{median(costs):8.0f}{spread:>12}{1e6 / median(costs):11.0f}{ratio:8.2f}"
        f"{percentiles[49]:9.1f}{percentiles[98]:9.1f}"
    )


async def _measure(rounds: int) -> None:
    games = scripts(GAMES_A_ROUND)
    theirs, ours = [], []
    with running(("node", str(PEER / "server.js")), NODE_ENV="production") as peer:
        async with deployed_on_redis() as deployment:
            for _ in range(1 + rounds):
                theirs.append(await play_on_peer(peer, games))
                ours.append(await play_on_ours(deployment, games))
            searching = [await play_while_bots_search(deployment, games) for _ in range(2)]
    del theirs[0], ours[0]  # warming up

    print(
        f"{'':36}{'CPU µs':>8}{'range':>12}{'a second':>11}{'ratio':>8}{'p50 ms':>9}{'p99 ms':>9}"
    )
    _print_row("boardgame.io 0.50.2, in memory", theirs, theirs)
    _print_row("Rulekeeper, PlayTable on Redis", ours, theirs)
    _print_row("The same while bots search", searching, theirs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    uvloop.run(_measure(parser.parse_args().rounds))
