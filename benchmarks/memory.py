"""`make bench-memory`: a replica's resident memory, while it plays games that are all different.

Each round also opens the games of an earlier one, which by then are in the archive.
"""

import argparse
from collections import deque
from itertools import count

import uvloop

from benchmarks import workloads
from benchmarks.live_play import deployed_on_redis, for_each
from benchmarks.sizing import Browsers
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Move

GAMES_A_ROUND = ["lits"] * 60 + ["injawara"] * 30 + ["tenpenny"] * 30
ROUNDS_UNTIL_ARCHIVED = 4


async def _measure(rounds: int) -> None:
    registry, seeds, moves_played = Registry.installed(), count(), 0
    finished: deque[str] = deque()
    async with deployed_on_redis() as deployment:
        browsers = Browsers(deployment)

        async def play(game: tuple[str, int, list[Move]]) -> None:
            finished.append(await browsers.play(*game))
            if len(finished) > ROUNDS_UNTIL_ARCHIVED * len(GAMES_A_ROUND):
                await browsers.look_back(finished.popleft())

        print(f"{'moves':>9}{'MB':>8}")
        for _ in range(rounds):
            games = [
                (name, seed, [move for _, move in workloads.playout(registry, name, 2, seed)])
                for name, seed in zip(GAMES_A_ROUND, seeds, strict=False)
            ]
            await for_each(games, play)
            moves_played += sum(len(moves) for _, _, moves in games)
            print(f"{moves_played:9,}{deployment.server.megabytes():8.1f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, help="of about 4,000 moves")
    uvloop.run(_measure(parser.parse_args().rounds))
