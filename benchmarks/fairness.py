"""`make bench-fairness`: an ordinary player's moves by REST, beside callers who ask for much.

It also measures what thirty spectators cost the server and its Redis when they open a long game.
"""

import argparse
from statistics import mean, median, quantiles

import uvloop

from benchmarks.greedy_readers import Load, Tenpenny
from benchmarks.live_play import Deployment, address_of, deployed_on_redis
from benchmarks.node_driver import Driver, describe_outcomes, node_driver
from benchmarks.ordinary_player import ordinary_player

PAUSE_MS = 5
WARM_UP_SECONDS = 1
SPECTATORS = 30
NO_LOAD = Load([], [])
LOADS = {
    "picture": ("One picture, 6 connections", Tenpenny.one_picture),
    "pictures": ("Every picture, 6 connections", Tenpenny.every_picture),
    "typed": ("Typed moves, 6 connections", Tenpenny.typed_moves),
    "viewers": ("100 viewers, a picture a second", Tenpenny.many_viewers),
}
OPENINGS = {"openByReplay": "replaying the watch", "openByEvents": "GetTable and ListTableEvents"}


async def _play_beside(
    load: Load, deployment: Deployment, readers: Driver, seconds: float
) -> tuple[list[float], dict[str, int]]:
    """Return the player's latencies, and how the load's calls ended."""
    async with ordinary_player(deployment.server, "rest", PAUSE_MS, seconds) as moves:
        outcomes = await readers.run(
            "poll",
            server=address_of(deployment.server),
            tokens=load.tokens,
            requests=load.requests,
            intervalMs=load.interval_ms,
            seconds=seconds,
        )
    if set(moves.outcomes) != {"OK"}:
        raise SystemExit(f"The player's moves failed: {describe_outcomes(moves.outcomes)}")
    return moves.latencies_ms, outcomes


def _print_row(name: str, ms: list[float], outcomes: dict[str, int], quiet: list[float]) -> None:
    p99 = quantiles(ms, n=100, method="inclusive")[98]
    print(
        f"{name:32}{len(ms):6}{median(ms):8.1f}{p99:8.1f}{median(ms) / median(quiet):7.1f}"
        f"  {describe_outcomes(outcomes)}",
        flush=True,
    )


async def _measure_openings(deployment: Deployment, readers: Driver, tenpenny: Tenpenny) -> None:
    for step, name in OPENINGS.items():
        table = await tenpenny.late_game()
        tokens = await tenpenny.spectator_tokens(table, SPECTATORS)
        before = deployment.frontend.cpu_seconds()
        server = address_of(deployment.server)
        sizes = await readers.run(
            step, server=server, tokens=tokens, tableId=table.id, versions=table.version
        )
        print(
            f"{SPECTATORS} spectators open {table.version} versions by {name}: "
            f"{deployment.frontend.cpu_seconds() - before:.2f} s of CPU, "
            f"{mean(sizes) / 1000:.0f} KB each"
        )


async def _measure(rows: list[str], seconds: float) -> None:
    async with deployed_on_redis() as deployment, node_driver("readers") as readers:
        tenpenny = Tenpenny(deployment.channel)
        await _play_beside(NO_LOAD, deployment, readers, WARM_UP_SECONDS)
        quiet, _ = await _play_beside(NO_LOAD, deployment, readers, seconds)
        print(f"{'':32}{'moves':>6}{'p50 ms':>8}{'p99 ms':>8}{'ratio':>7}  the load's calls")
        _print_row("Quiet", quiet, {}, quiet)
        for name, prepare in (LOADS[row] for row in rows if row in LOADS):
            played = await _play_beside(await prepare(tenpenny), deployment, readers, seconds)
            _print_row(name, *played, quiet)
        if "opening" in rows:
            await _measure_openings(deployment, readers, tenpenny)


if __name__ == "__main__":
    every_row = [*LOADS, "opening"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="for each row")
    parser.add_argument("--only", choices=every_row, action="append")
    flags = parser.parse_args()
    uvloop.run(_measure(flags.only or every_row, flags.seconds))
