"""Plays LITS at live tables, on Rulekeeper and on boardgame.io, in the same way.

Tables are set up first, and only the moves are measured. Each move waits until both
players have its update before the next one at that table is sent.
"""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import ExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import grpc
import psutil
import redis

from benchmarks import workloads
from benchmarks.node_driver import Driver
from benchmarks.servers import RULEKEEPER, Server, cpu_seconds, running, running_redis
from rulekeeper.engine.registry import Registry
from rulekeeper.v1 import tables_pb2 as pb

T = TypeVar("T")

TABLES_AT_ONCE = 32
API_KEY = "benchmark"
METADATA = (("authorization", f"Bearer {API_KEY}"),)

_SERVICE = "/rulekeeper.v1.TableService/"
_WAIT_TIMEOUT = 120
_PLAYERS = 1000


class Script(NamedTuple):
    """One whole game, worked out beforehand so that choosing moves is not measured."""

    layout: str
    moves: list[str]
    winner: int


class Run(NamedTuple):
    cpu_seconds: float
    latencies_ms: list[float]

    @property
    def microseconds_a_move(self) -> float:
        return self.cpu_seconds * 1e6 / len(self.latencies_ms)


def scripts(count: int) -> list[Script]:
    registry, found = Registry.installed(), []
    for seed in range(count):
        plies = workloads.playout(registry, "lits", 2, seed)
        match, last = plies[-1]
        [winner] = match.play(last).match.winners()
        found.append(Script(match.position.layout.text, [m.notation for _, m in plies], winner))
    return found


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[object]]) -> None:
    """Do the work for every item, with at most TABLES_AT_ONCE in flight."""
    pending = iter(items)

    async def worker() -> None:
        for item in pending:
            await work(item)

    await asyncio.gather(*(worker() for _ in range(TABLES_AT_ONCE)))


@dataclass
class LiveTable:
    id: str
    script: Script
    etag: str
    played: int = 0
    watched: bool = False
    awaited: int = 0
    done: asyncio.Event = field(default_factory=asyncio.Event)


class Frontend:
    """A busy frontend: one PlayTable stream, with an etag and a request id on every move."""

    def __init__(self, channel: grpc.aio.Channel, servers: Sequence[Server]) -> None:
        self.servers = servers
        self._create: Any = channel.unary_unary(_SERVICE + "CreateTable")
        self._stream: Any = channel.stream_stream(_SERVICE + "PlayTable")(metadata=METADATA)
        self._outgoing: asyncio.Queue[pb.Instruction] = asyncio.Queue()
        self._tables: dict[str, LiveTable] = {}
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]

    async def create(self, games: Iterable[Script], *, named: bool = False) -> list[LiveTable]:
        created: list[LiveTable] = []

        async def create_one(script: Script) -> None:
            request = pb.CreateTableRequest(game="lits", options={"layout": script.layout})
            for player in random.sample(range(_PLAYERS), 2 * named):
                request.seats.add(player_id=f"player-{player}")
            reply = await self._create(request.SerializeToString(), metadata=METADATA)
            table = pb.CreateTableResponse.FromString(reply).table
            created.append(LiveTable(table.id, script, table.etag))

        await for_each(games, create_one)
        self._tables |= {table.id: table for table in created}
        return created

    async def watch(self, table: LiveTable) -> None:
        table.watched = True
        seats = (pb.WatchTableRequest(table_id=table.id, seat=seat) for seat in (1, 2))
        await self._exchange(table, [pb.Instruction(subscribe=seat) for seat in seats], 2)

    async def play(self, tables: Iterable[LiveTable], moves_each: int | None = None) -> Run:
        """Play some moves at each table, or else the rest of its game."""
        latencies = []

        async def play_at(table: LiveTable) -> None:
            for notation in table.script.moves[table.played :][:moves_each]:
                table.played += 1
                request = pb.Instruction()
                request.play.table_id, request.play.move.notation = table.id, notation
                request.play.etag, request.play.request_id = table.etag, f"move-{table.played}"
                started = time.perf_counter()
                await self._exchange(table, [request], 3 if table.watched else 1)
                latencies.append((time.perf_counter() - started) * 1000)

        before = self.cpu_seconds()
        await for_each(tables, play_at)
        return Run(self.cpu_seconds() - before, latencies)

    def cpu_seconds(self) -> float:
        """What the server and its Redis have used so far."""
        return cpu_seconds(self.servers)

    def close(self) -> None:
        self._stream.cancel()
        for task in self._tasks:
            task.cancel()

    async def _exchange(
        self, table: LiveTable, requests: Sequence[pb.Instruction], replies: int
    ) -> None:
        table.awaited = replies
        table.done.clear()
        for request in requests:
            self._outgoing.put_nowait(request)
        async with asyncio.timeout(_WAIT_TIMEOUT):
            await table.done.wait()

    async def _write(self) -> None:
        while True:
            waiting = [await self._outgoing.get()]
            waiting += [self._outgoing.get_nowait() for _ in range(self._outgoing.qsize())]
            await self._stream.write(pb.PlayTableRequest(instructions=waiting).SerializeToString())

    async def _read(self) -> None:
        async for data in self._stream:
            for reply in pb.PlayTableResponse.FromString(data).replies:
                if reply.HasField("error"):
                    raise SystemExit(f"Rulekeeper refused: {reply.error.message}")
                table = self._tables[reply.table_id]
                table.etag = reply.accepted.etag or table.etag
                table.awaited -= 1
                if not table.awaited:
                    table.done.set()


class Deployment(NamedTuple):
    """A running server, its Redis, and a client of each."""

    frontend: Frontend
    channel: grpc.aio.Channel
    server: Server
    redis: redis.Redis


@asynccontextmanager
async def deployed_on_redis(
    redis_replicas: int = 0, command: Sequence[str] = RULEKEEPER
) -> AsyncIterator[Deployment]:
    """Rulekeeper with an API key and its default logging and metrics, on a new Redis."""
    with ExitStack() as stack:
        store = stack.enter_context(running_redis("repl-diskless-sync-delay 0"))
        following = f"replicaof 127.0.0.1 {store.port}"
        replicas = [stack.enter_context(running_redis(following)) for _ in range(redis_replicas)]
        store.client.wait(redis_replicas, 0)
        redises = [Server(psutil.Process(each.process.pid)) for each in (store, *replicas)]
        ours = stack.enter_context(
            running(command, RULEKEEPER_REDIS_URL=store.url, RULEKEEPER_API_KEYS=API_KEY)
        )
        async with grpc.aio.insecure_channel(ours.grpc) as channel:
            with closing(Frontend(channel, (ours, *redises))) as frontend:
                yield Deployment(frontend, channel, ours, store.client)


async def play_by_driver(
    driver: Driver, transport: str, servers: Sequence[Server], games: Sequence[Script]
) -> Run:
    """Give each player a connection to the first of the servers, and count the CPU of them all."""
    scripted = [game._asdict() for game in games]
    await driver.run("seat", transport=transport, server=address_of(servers[0]), games=scripted)
    before = cpu_seconds(servers)
    latencies = await driver.run("play", atOnce=TABLES_AT_ONCE)
    run = Run(cpu_seconds(servers) - before, latencies)
    await driver.run("leave")
    return run


def address_of(server: Server) -> dict[str, str]:
    """What the Node driver needs to call a server."""
    return {"http": server.http, "grpc": server.grpc, "key": API_KEY}
