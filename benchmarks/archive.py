"""`make bench-archive`: what a finished game takes, and whether calls slow as games pile up.

A few games are played through a server and archived by it. Copies of those, with new ids, times
and players, are then written straight to the store, as a restore writes them.
"""

import argparse
import random
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import grpc
import psutil
import uvloop

from benchmarks import workloads
from benchmarks.live_play import API_KEY, METADATA, Frontend, Script, for_each, scripts
from benchmarks.servers import RULEKEEPER, Server, running
from harness.postgres_servers import PostgresServer
from harness.programs import eventually
from harness.redis_servers import RedisServer
from rulekeeper.auth.callers import SYSTEM
from rulekeeper.backup.contents import derived_from
from rulekeeper.backup.entries import Entry
from rulekeeper.backup.writing import BatchWriter
from rulekeeper.engine.registry import Registry
from rulekeeper.server.settings import Settings
from rulekeeper.server.stores import open_stores
from rulekeeper.store.interface import Shape, Step, Verb
from rulekeeper.store.sqlite import FILE_NAME
from rulekeeper.tables.commands.create import new_table_id
from rulekeeper.tables.persistence.archive import Archive
from rulekeeper.tables.persistence.table_store import RECORD
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.tables_pb2_grpc import TableServiceStub

KINDS = ("SQLite", "Redis", "PostgreSQL")
PLAYERS = [f"player-{number:04}" for number in range(250)]
GAMES_PLAYED = 32
COPIES_FOR_SIZES = 2000
ROUNDS = 7


@dataclass
class Storage:
    """Empty stores of one kind."""

    folder: Path
    redis: RedisServer | None
    postgres: PostgresServer | None
    table_ids: list[str] = field(default_factory=list)

    @property
    def settings(self) -> dict[str, Any]:
        urls = {"redis_url": self.redis, "database_url": self.postgres}
        return {"data_dir": self.folder} | {name: it.url for name, it in urls.items() if it}

    def size(self) -> int:
        """The bytes that the lasting store uses, with its indexes and its own overhead."""
        if self.postgres:
            tables = "pg_class WHERE relnamespace = 'rulekeeper'::regnamespace AND relkind = 'r'"
            return int(self.postgres.sql(f"SELECT sum(pg_total_relation_size(oid)) FROM {tables}"))
        if self.redis:
            memory = self.redis.client.info("memory")
            return int(memory["used_memory"] - memory["mem_not_counted_for_evict"])
        with closing(sqlite3.connect(self.folder / FILE_NAME)) as file:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return int(file.execute(query).fetchone()[0])

    async def add_copies(self, originals: Sequence[Entry], count: int) -> None:
        stores, chooser = open_stores(Settings(**self.settings)), random.Random(0)
        writer = BatchWriter(stores.lasting)
        for number, original in enumerate(islice(cycle(originals), count)):
            data = Archive.decode(original.fields[RECORD])
            data.id = new_table_id(SYSTEM, "")
            data.create_time = data.active_time = data.create_time - 10_000 * (count - number)
            data.moment.roster.player_ids[:] = chooser.sample(PLAYERS, 2)
            data.moment.roster.host_id = data.moment.roster.player_ids[0]
            key = Archive.key_of(data.id)
            copy = Entry.of(key, original.fields | {RECORD: Archive.encode(data)})
            for name, value in copy.fields.items():
                await writer.add(Step(Verb.PUT, key, name, value))
            for transaction in derived_from(copy):
                await writer.add_all(transaction)
            self.table_ids.append(data.id)
        await writer.flush()
        await stores.close()


def _storage(kind: str, stack: ExitStack) -> Storage:
    folder = Path(stack.enter_context(TemporaryDirectory()))
    redis = stack.enter_context(RedisServer(folder)) if kind != "SQLite" else None
    postgres = stack.enter_context(PostgresServer(folder)) if kind == "PostgreSQL" else None
    return Storage(folder, redis, postgres)


@dataclass
class Site:
    storage: Storage
    server: Server
    channel: grpc.aio.Channel

    def __post_init__(self) -> None:
        self.stub: Any = TableServiceStub(self.channel)  # type: ignore[no-untyped-call]

    def cpu_seconds(self) -> float:
        """What the server, Redis and all of PostgreSQL's processes have used."""
        parents = [self.server.process]
        stores = (self.storage.redis, self.storage.postgres)
        parents += [psutil.Process(store.process.pid) for store in stores if store]
        family = [*parents, *(child for parent in parents for child in parent.children())]
        return sum(sum(process.cpu_times()[:4]) for process in family)


@asynccontextmanager
async def _served(storage: Storage) -> AsyncIterator[Site]:
    settings = storage.settings | {"api_keys": API_KEY, "archive_delay": 0}
    variables = {f"RULEKEEPER_{name.upper()}": str(value) for name, value in settings.items()}
    with running(RULEKEEPER, **variables) as server:
        async with grpc.aio.insecure_channel(server.grpc) as channel:
            yield Site(storage, server, channel)


async def _archived_games(game: str) -> list[Entry]:
    """Two named players, a clock, and a request id on every move. Also prints what Redis keeps."""
    registry = Registry.installed()

    async def play(seed: int) -> None:
        request = pb.CreateTableRequest(game=game, seed=seed, request_id=str(uuid4()))
        for player_id in PLAYERS[:2]:
            request.seats.add(player_id=player_id)
        request.clock.bank.seconds = 3600
        table_id = (await site.stub.CreateTable(request, metadata=METADATA)).table.id
        for _, move in workloads.playout(registry, game, 2, seed):
            play = pb.PlayMoveRequest(table_id=table_id, move=move, request_id=str(uuid4()))
            await site.stub.PlayMove(play, metadata=METADATA)

    with ExitStack() as stack:
        storage = _storage("PostgreSQL", stack)
        assert storage.redis
        client = storage.redis.client

        async def have_all_left() -> bool:
            return not client.keys("*:table:*")

        async with _served(storage) as site:
            await for_each(range(GAMES_PLAYED), play)
            await eventually(have_all_left, "the games to be archived")
        left = sorted({key.decode().partition("}:")[2] for key in client.scan_iter()})
        print(f"{game}: with a database, Redis keeps only {', '.join(left)}")
        stores = open_stores(Settings(**storage.settings))
        keys = [key async for key in stores.lasting.walk(Shape.DOCUMENT, Archive.prefix)]
        games = [Entry.of(key, await stores.lasting.read_all(key)) for key in keys]
        await stores.close()
        return games


async def _measure_sizes(game: str, originals: Sequence[Entry]) -> None:
    own = [sum(map(len, entry.fields.values())) / 1000 for entry in originals]
    print(f"  record and log {mean(own):5.1f} KB ({min(own):.1f}–{max(own):.1f})")
    for kind in KINDS:
        with ExitStack() as stack:
            storage = _storage(kind, stack)
            await storage.add_copies(originals, 1)
            before = storage.size()
            await storage.add_copies(originals, COPIES_FOR_SIZES)
            print(f"  {kind:14} {(storage.size() - before) / COPIES_FOR_SIZES / 1000:5.1f} KB")


async def _list(site: Site, games: Sequence[Script]) -> float:
    async def one(player_id: str) -> None:
        request = pb.ListTablesRequest(player_id=player_id, page_size=20)
        assert len((await site.stub.ListTables(request, metadata=METADATA)).tables) == 20

    before = site.cpu_seconds()
    await for_each(PLAYERS, one)
    return (site.cpu_seconds() - before) / len(PLAYERS)


async def _open(site: Site, games: Sequence[Script]) -> float:
    requests = [
        pb.GetTableRequest(table_id=id_) for id_ in random.sample(site.storage.table_ids, 1000)
    ]
    before = site.cpu_seconds()
    await for_each(requests, lambda request: site.stub.GetTable(request, metadata=METADATA))
    return (site.cpu_seconds() - before) / len(requests)


async def _move(site: Site, games: Sequence[Script]) -> float:
    with closing(Frontend(site.channel, [])) as frontend:
        tables = await frontend.create(games)
        before = site.cpu_seconds()
        run = await frontend.play(tables, moves_each=8)
        return (site.cpu_seconds() - before) / len(run.latencies_ms)


_CALLS: dict[str, Callable[[Site, Sequence[Script]], Awaitable[float]]] = {
    "list a player's last 20": _list,
    "open an old game": _open,
    "play a live move": _move,
}


async def _measure_growth(kind: str, originals: Sequence[Entry], fewest: int) -> None:
    """The two sizes take turns, so that the machine's noise falls on both."""
    games = scripts(300)
    with ExitStack() as stack:
        small, large = _storage(kind, stack), _storage(kind, stack)
        await small.add_copies(originals, fewest)
        await large.add_copies(originals, 10 * fewest)
        for postgres in filter(None, (small.postgres, large.postgres)):
            postgres.sql("VACUUM ANALYZE")  # or autovacuum would, in the middle of a round
        async with _served(small) as fewer, _served(large) as more:
            for name, measure in _CALLS.items():
                rounds = [
                    (await measure(fewer, games), await measure(more, games)) for _ in range(ROUNDS)
                ]
                few, many = (1e6 * median(costs) for costs in zip(*rounds, strict=True))
                print(f"  {kind:11}{name:24}{few:7.0f}{many:7.0f} µs   {many / few:.2f}")


async def _measure(fewest: int) -> None:
    originals = {}
    for game in Registry.installed().games:
        originals[game.id] = await _archived_games(game.id)
        await _measure_sizes(game.id, originals[game.id])
    if fewest:
        print(f"CPU a call, with {fewest:,} and with {10 * fewest:,} finished games of LITS")
        for kind in KINDS:
            await _measure_growth(kind, originals["lits"], fewest)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--games", type=int, default=10_000, help="the smaller number, or 0 for sizes alone"
    )
    uvloop.run(_measure(parser.parse_args().games))
