"""`make bench-replication`: what waiting for Redis's replicas costs a move.

Servers on a Redis with no replica, with one and with two take turns over several rounds.
"""

from contextlib import AsyncExitStack
from statistics import median

import uvloop

from benchmarks.live_play import Deployment, Run, deployed_on_redis, for_each, scripts

REPLICA_COUNTS = (0, 1, 2)
ROUNDS = 7
GAMES_A_ROUND = 200
GAMES_PLAYED_ALONE = 20


async def _play_round(deployment: Deployment) -> tuple[Run, list[float]]:
    """Return a run of many tables at once, and the latencies of moves that are played alone."""
    tables = await deployment.frontend.create(scripts(GAMES_A_ROUND + GAMES_PLAYED_ALONE))
    await for_each(tables, deployment.frontend.watch)
    alone = [await deployment.frontend.play([table]) for table in tables[GAMES_A_ROUND:]]
    busy = await deployment.frontend.play(tables[:GAMES_A_ROUND])
    return busy, [ms for run in alone for ms in run.latencies_ms]


async def _measure() -> None:
    async with AsyncExitStack() as stack:
        deployments = [
            await stack.enter_async_context(deployed_on_redis(n)) for n in REPLICA_COUNTS
        ]
        warm_up_and_rounds = [
            [await _play_round(s) for s in deployments] for _ in range(1 + ROUNDS)
        ]

    print(f"{'Replicas':10}{'alone, p50 ms':>15}{'busy, p50 ms':>15}{'busy, CPU µs':>15}")
    for count, *rounds in zip(REPLICA_COUNTS, *warm_up_and_rounds[1:], strict=True):
        alone = median(ms for _, latencies in rounds for ms in latencies)
        busy = median(ms for run, _ in rounds for ms in run.latencies_ms)
        cpu = median(run.microseconds_a_move for run, _ in rounds)
        print(f"{count:<10}{alone:15.2f}{busy:15.1f}{cpu:15.0f}")


if __name__ == "__main__":
    uvloop.run(_measure())
