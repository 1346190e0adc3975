"""`make bench-sizing`: what each game costs when it is played by single calls, as in a browser."""

import asyncio
from collections.abc import Sequence
from typing import Any

import uvloop

from benchmarks import workloads
from benchmarks.live_play import METADATA, Deployment, deployed_on_redis, for_each
from rulekeeper.engine.registry import Registry
from rulekeeper.store.roles import ARCHIVE_PREFIX
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Move
from rulekeeper.v1.tables_pb2_grpc import TableServiceStub

MOVES_A_GAME = 3000
IDLE_STREAMS = 2000
IDLE_SECONDS = 10


class Browsers:
    def __init__(self, deployment: Deployment) -> None:
        self._stub: Any = TableServiceStub(deployment.channel)  # type: ignore[no-untyped-call]

    async def create(self, game: str, seed: int) -> str:
        request = pb.CreateTableRequest(game=game, seed=seed)
        for player in (seed, seed + 1):
            request.seats.add(player_id=f"player-{player}")
        return str((await self._stub.CreateTable(request, metadata=METADATA)).table.id)

    def watch(self, table_id: str) -> list[Any]:
        requests = [pb.WatchTableRequest(table_id=table_id, seat=seat) for seat in (1, 2)]
        return [self._stub.WatchTable(request, metadata=METADATA) for request in requests]

    async def play(self, game: str, seed: int, moves: Sequence[Move]) -> str:
        """Return the table's id."""

        async def read_to_the_end(stream: Any) -> None:
            async for _ in stream:
                pass

        table_id = await self.create(game, seed)
        async with asyncio.TaskGroup() as watchers:
            for stream in self.watch(table_id):
                watchers.create_task(read_to_the_end(stream))
            for number, move in enumerate(moves):
                request = pb.PlayMoveRequest(table_id=table_id, move=move, request_id=str(number))
                await self._stub.PlayMove(request, metadata=METADATA)
        return table_id

    async def look_back(self, table_id: str) -> None:
        """Open a finished game, with its log and its picture."""
        await self._stub.GetTable(pb.GetTableRequest(table_id=table_id), metadata=METADATA)
        events = pb.ListTableEventsRequest(table_id=table_id)
        await self._stub.ListTableEvents(events, metadata=METADATA)
        await self._stub.RenderTable(pb.RenderTableRequest(table_id=table_id), metadata=METADATA)


def _stored_bytes(deployment: Deployment) -> int:
    """What the live tables take. One that has ended is live for half a minute more."""
    every_key: Any = deployment.redis.scan_iter(count=1000)
    keys = [key for key in every_key if ARCHIVE_PREFIX.encode() not in key]
    sizes: Any = [deployment.redis.memory_usage(key, samples=0) or 0 for key in keys]
    return int(sum(sizes))


async def _measure_game(deployment: Deployment, registry: Registry, game: str) -> None:
    games: list[list[Move]] = []
    while (moves := sum(map(len, games))) < MOVES_A_GAME:
        games.append([move for _, move in workloads.playout(registry, game, 2, len(games))])
    browsers, stored, cpu = (
        Browsers(deployment),
        _stored_bytes(deployment),
        deployment.frontend.cpu_seconds(),
    )
    await for_each(enumerate(games), lambda each: browsers.play(game, *each))
    milliseconds = (deployment.frontend.cpu_seconds() - cpu) * 1000 / moves
    kilobytes = (_stored_bytes(deployment) - stored) / 1000 / len(games)
    print(
        f"{game:10}{moves / len(games):4.0f} moves a game {milliseconds:5.1f} ms of CPU a move"
        f" {kilobytes:6.1f} KB of Redis at its last move"
    )


async def _measure_streams(deployment: Deployment) -> None:
    browsers, before, streams = Browsers(deployment), deployment.server.megabytes(), []
    for seed in range(IDLE_STREAMS // 2):
        for stream in browsers.watch(await browsers.create("lits", seed)):
            streams.append(stream)
            await stream.read()
    kilobytes = (deployment.server.megabytes() - before) * 1000 / len(streams)
    cpu = deployment.server.cpu_seconds()
    await asyncio.sleep(IDLE_SECONDS)
    millicores = (deployment.server.cpu_seconds() - cpu) * 1000 / IDLE_SECONDS
    print(f"{len(streams)} quiet streams: {kilobytes:.0f} KB each, {millicores:.0f} millicores")


async def _measure() -> None:
    registry = Registry.installed()
    for game in registry.games:
        async with deployed_on_redis() as deployment:
            await _measure_game(deployment, registry, game.id)
    async with deployed_on_redis() as deployment:
        await _measure_streams(deployment)


if __name__ == "__main__":
    uvloop.run(_measure())
