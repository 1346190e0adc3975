"""Two replicas on one Redis, behind the Traefik that docs/run.md describes."""

import asyncio
from collections import Counter
from contextlib import ExitStack
from functools import partial

import pytest

from harness.programs import eventually, free_port, wait_for
from rulekeeper.v1.rules_pb2 import GetGameResponse
from tests.api.rest.test_grpc_web import GET_GAME, LITS, call, frame
from tests.proxy.traefik import Traefik
from tests.proxy.transports import Frontend
from tests.support.observing import complaints
from tests.support.replicas import API_KEY, Replica
from tests.support.tables import MOVES, open_table

pytestmark = pytest.mark.integration

EXAMPLES_PORTS = [{"grpc_port": 50051, "http_port": 8080}, {"grpc_port": 50052, "http_port": 8081}]


class Site(ExitStack):
    def __init__(self, folder, redis, **settings):
        super().__init__()
        self._folder = folder
        self._settings = {"redis_url": redis.url, "api_keys": API_KEY, **settings}
        self._ports = [{name: free_port() for name in each} for each in EXAMPLES_PORTS]
        self.replicas = []
        """Every replica that has run, in the order in which they started."""

    def open(self):
        changes = {
            f":{example[name]}\n": f":{ours[name]}\n"
            for example, ours in zip(EXAMPLES_PORTS, self._ports, strict=True)
            for name in example
        }
        for replica in [self._start(place) for place in range(2)]:
            replica.__enter__()
        self.proxy = self.enter_context(Traefik(self._folder, changes))
        wait_for(lambda: len(self.proxy.healthy()) == 4, "both replicas to be in service")

    def restart(self, place):
        """The second signal ends a drain delay that is long enough on any machine."""
        old = self.replicas[place]
        addresses = {f"127.0.0.1:{port}" for port in self._ports[place].values()}
        old.process.terminate()
        wait_for(lambda: not addresses & self.proxy.healthy(), "the proxy to drop the replica")
        old.process.terminate()
        assert old.process.wait(60) == 0
        self._start(place).__enter__()
        wait_for(lambda: addresses <= self.proxy.healthy(), "the proxy to use the new replica")

    def _start(self, place):
        replica = Replica(self._folder, drain_delay="1h", **self._ports[place], **self._settings)
        self.callback(replica.kill)
        self.replicas.append(replica)
        return replica


@pytest.fixture
def site(request, tmp_path, empty_redis):
    with Site(tmp_path, empty_redis, **getattr(request, "param", {})) as site:
        site.open()
        yield site
        assert [line for replica in site.replicas for line in complaints(replica)] == []


class Load:
    """Plays whole games by each transport, while each kind of watch follows every game."""

    def __init__(self, frontend):
        self._frontend = frontend
        self.moves = Counter()
        self.is_wanted = True

    async def run(self):
        frontend = self._frontend
        async with asyncio.TaskGroup() as tasks:
            for _ in range(2):
                for transport, play in {
                    "gRPC": frontend.play_by_grpc,
                    "REST": frontend.play_by_rest,
                    "PlayTable": frontend.player_on("PlayTable", frontend.open_play_table),
                    "socket": frontend.player_on("socket", frontend.open_socket),
                }.items():
                    tasks.create_task(self._keep_playing(transport, play))

    async def _keep_playing(self, transport, play):
        while self.is_wanted:
            await self._play_a_game(transport, play)

    async def _play_a_game(self, transport, play):
        frontend = self._frontend
        table = await open_table(frontend.api)
        watches = {
            "WatchTable": frontend.watch_by_grpc,
            "events": frontend.watch_by_events,
            "socket watch": frontend.watch_by_socket,
        }
        seen = {name: [1] for name in watches}
        async with asyncio.TaskGroup() as tasks:
            for name, watch in watches.items():
                tasks.create_task(frontend.resuming(name, partial(watch, table.id, seen[name])))
            for version, move in enumerate(MOVES, 2):
                request = {"table_id": table.id, "move": {"notation": move}, "request_id": move}
                assert await play(request) == version
                self.moves[transport] += 1
        assert list(seen.values()) == [list(range(1, len(MOVES) + 2))] * len(watches)

    async def until(self, condition, what):
        async def holds():
            return condition()

        await eventually(holds, what)

    async def plays_on(self):
        before = self.moves.copy()
        await self.until(lambda: len(self.moves - before) == 4, "a move by each transport")


async def test_a_rolling_restart_fails_no_move_and_no_watcher_misses_one(site):
    async with Frontend(site.proxy) as frontend, asyncio.TaskGroup() as tasks:
        load = Load(frontend)
        tasks.create_task(load.run())
        for place in range(2):
            await load.plays_on()
            await asyncio.to_thread(site.restart, place)
        await load.plays_on()
        load.is_wanted = False

    assert {("PlayTable", "SHUTTING_DOWN"), ("socket", "SHUTTING_DOWN")} <= set(frontend.resumed)


@pytest.mark.parametrize("site", [{"max_connection_age": "1s"}], indirect=True)
async def test_no_move_fails_as_the_replicas_retire_the_proxys_connections(site):
    async with Frontend(site.proxy) as frontend, asyncio.TaskGroup() as tasks:
        load = Load(frontend)
        tasks.create_task(load.run())
        resumed = frontend.resumed
        await load.until(lambda: resumed["PlayTable", "STREAM_TOO_OLD"] >= 8, "streams to age")
        load.is_wanted = False
    assert {reason for _, reason in frontend.resumed} == {"STREAM_TOO_OLD"}


async def test_grpc_web_reaches_the_http_port_and_the_metrics_are_not_exposed(site):
    async with Frontend(site.proxy) as frontend:
        reply, trailers = await call(frontend.http, GET_GAME, frame(LITS))
        assert (GetGameResponse.FromString(reply).game.id, trailers["grpc-status"]) == ("lits", "0")
        assert (await frontend.http.get("/metrics")).status_code == 404
