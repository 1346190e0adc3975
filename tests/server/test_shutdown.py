import asyncio
import socket
from collections import Counter
from contextlib import AsyncExitStack, suppress
from itertools import count

import grpc
import httpx
from grpc_health.v1 import health_pb2, health_pb2_grpc

from harness.programs import eventually, wait_for
from tests.support.client import Api, Refused, refused, server_sent_events
from tests.support.observing import Scrape, complaints, get, logged, web_client
from tests.support.replicas import API_KEY, Replica
from tests.support.site import open_site


async def exit_code(replica):
    return await asyncio.to_thread(replica.process.wait, 60)


class Route:
    """Leads to the first replica until that fails, and then to the second, as a Service does."""

    def __init__(self, targets, failures):
        self._targets = list(targets)
        self._failures = failures

    async def persist(self, attempt):
        while True:
            try:
                return await attempt(*self._targets[0])
            except Refused as refusal:
                self._failures[refusal.code] += 1
            except httpx.TransportError:
                self._failures["UNAVAILABLE"] += 1
            del self._targets[0]


async def play_unary(api, _, request):
    return (await api.play_move(**request)).table.version


async def play_on_a_stream(api, _, request):
    stream = api.play_table()
    with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):  # the read says why
        await stream.send(play=request)
        await stream.call.done_writing()
    return (await stream.next()).accepted.version


async def play_over_rest(_, http, request):
    response = await http.post(f"/v1/tables/{request['table_id']}:playMove", json=request)
    return response.raise_for_status().json()["table"]["version"]


async def watch_over_grpc(api, _, table_id, seen):
    stream = api.watch_table(table_id=table_id, after_version=seen[-1][0])
    while update := await stream.next():
        seen.append((update.table.version, update.move.notation))


async def watch_over_rest(_, http, table_id, seen):
    url = f"/v1/tables/{table_id}:watch?afterVersion={seen[-1][0]}"
    async with http.stream("GET", url) as response:
        if response.status_code == 503:
            raise httpx.ReadError("refused")
        async for event in server_sent_events(response):
            if error := event.get("data", {}).get("error"):
                assert error["details"][0]["reason"] == "SHUTTING_DOWN"
                raise httpx.ReadError("ended")
            if update := event.get("data"):
                notation = update.get("move", {}).get("notation", "")
                seen.append((update["table"]["version"], notation))


class Load:
    def __init__(self, targets):
        self.failures = Counter()
        self.moves = 0
        self.games = []
        """The table, what was acknowledged, and what its watchers saw."""
        self.wanted = True
        self._targets = targets
        self._ids = count()

    async def keep_playing(self, play):
        route, *watching = [Route(self._targets, self.failures) for _ in range(3)]
        while self.wanted:
            await self._play_a_game(play, route, watching)

    async def _play_a_game(self, play, route, watching):
        request_id = f"table-{next(self._ids)}"
        created = await route.persist(
            lambda api, _: api.create_table(game="lits", request_id=request_id)
        )
        table_id = created.table.id
        acknowledged, by_grpc, by_rest = [[(created.table.version, "")] for _ in range(3)]
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(
                watching[0].persist(lambda *to: watch_over_grpc(*to, table_id, by_grpc))
            )
            tasks.create_task(
                watching[1].persist(lambda *to: watch_over_rest(*to, table_id, by_rest))
            )
            for _ in range(8):
                legal = await route.persist(
                    lambda api, _: api.list_table_moves(table_id=table_id, page_size=1)
                )
                notation = legal.moves[0].notation
                request = {
                    "table_id": table_id,
                    "move": {"notation": notation},
                    "request_id": f"move-{next(self._ids)}",
                }
                version = await route.persist(lambda *to, request=request: play(*to, request))
                acknowledged.append((version, notation))
                self.moves += 1
            await route.persist(
                lambda api, _: api.resign(table_id=table_id, seat=1, request_id="r")
            )
        self.games.append((table_id, acknowledged, by_grpc, by_rest))

    async def played(self, moves):
        goal = self.moves + moves

        async def reached():
            return self.moves >= goal

        await eventually(reached, "moves to be played")


async def test_sigterm_under_load_loses_no_acknowledged_move(tmp_path, own_redis):
    old, new = [Replica(tmp_path, redis_url=own_redis.url, drain_delay="0.2s") for _ in range(2)]
    with old, new:
        async with (
            old.api() as old_api,
            new.api() as new_api,
            web_client(old.http) as old_http,
            web_client(new.http) as new_http,
        ):
            load = Load([(old_api, old_http), (new_api, new_http)])
            async with asyncio.TaskGroup() as tasks:
                for play in [play_unary, play_on_a_stream, play_over_rest] * 4:
                    tasks.create_task(load.keep_playing(play))
                await load.played(60)
                old.process.terminate()
                assert await exit_code(old) == 0
                load.wanted = False

            for table_id, acknowledged, by_grpc, by_rest in load.games:
                stream = new_api.watch_table(table_id=table_id, after_version=acknowledged[0][0])
                stored = [(each.table.version, each.move.notation) for each in await stream.rest()]
                assert stored[:-1] == acknowledged[1:]
                assert stored == by_grpc[1:] == by_rest[1:]

    # gRPC cancels a call that is on the wire at the instant that the port closes.
    assert set(load.failures) - {"CANCELLED"} == {"UNAVAILABLE"}
    ended = logged(old, "call", method="TableService.WatchTable", reason="SHUTTING_DOWN")
    assert {line["transport"] for line in ended} == {"grpc", "rest"}
    assert complaints(old) == []


async def test_callers_that_keep_a_server_busy_are_not_cancelled_when_it_stops(tmp_path):
    async def call_until_refused(api):
        with refused("UNAVAILABLE"):
            while True:
                await api.list_games()

    async with AsyncExitStack() as stack, open_site(data_dir=tmp_path) as site:
        channel = await stack.enter_async_context(grpc.aio.insecure_channel(str(site.server.grpc)))
        api, callers = Api(channel, API_KEY), await stack.enter_async_context(asyncio.TaskGroup())
        for _ in range(16):
            callers.create_task(call_until_refused(api))
        await api.list_games()


async def test_a_draining_replica_is_unready_but_serves_until_a_second_signal(tmp_path):
    with Replica(tmp_path, drain_delay="1h", shutdown_grace="1h") as replica:
        async with replica.api() as api:
            health = health_pb2_grpc.HealthStub(api.channel).Watch(health_pb2.HealthCheckRequest())
            assert (await health.read()).status == health_pb2.HealthCheckResponse.SERVING
            table_id = (await api.create_table(game="lits")).table.id
            watch = api.watch_table(table_id=table_id)
            await watch.next()

            replica.process.terminate()
            assert (await health.read()).status == health_pb2.HealthCheckResponse.NOT_SERVING
            assert get(f"{replica.http}/readyz").status_code == 503
            assert get(f"{replica.http}/healthz").status_code == 200
            legal = get(f"{replica.http}/v1/tables/{table_id}/legalMoves?pageSize=1")
            assert legal.headers["connection"] == "close"
            await api.play_move(
                table_id=table_id, move={"notation": legal.json()["moves"][0]["notation"]}
            )
            assert (await watch.next()).move.notation

            replica.process.terminate()
            with refused("UNAVAILABLE", "SHUTTING_DOWN"):
                await watch.next()
            assert await exit_code(replica) == 0


async def test_a_call_that_has_begun_is_finished(tmp_path, own_redis):
    with Replica(tmp_path, redis_url=own_redis.url) as replica:
        async with replica.api() as api, web_client(replica.http) as http:
            await api.list_games()
            own_redis.client.client_pause(1000, all=False)
            calls = asyncio.gather(
                api.create_table(game="lits"), http.post("/v1/tables", json={"game": "lits"})
            )

            async def commit_is_held():
                return own_redis.client.info("clients")["blocked_clients"] or calls.done()

            await eventually(commit_is_held, "a commit to reach Redis")
            await asyncio.sleep(0.2)
            replica.process.terminate()
            over_grpc, over_rest = await calls
            assert over_grpc.table.id != over_rest.json()["table"]["id"]
        assert await exit_code(replica) == 0


async def test_peers_that_read_nothing_do_not_hold_the_exit_past_the_grace(tmp_path):
    with Replica(tmp_path, shutdown_grace="0.5s") as replica, socket.socket() as deaf:
        no_room = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
        async with grpc.aio.insecure_channel(replica.grpc, no_room) as channel:
            api = Api(channel)
            table_id = (await api.create_table(game="lits")).table.id
            stream = api.play_table()
            for _ in range(100):
                await stream.send(play={"table_id": table_id, "move": {"notation": "nonsense"}})

            deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            deaf.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 256)
            deaf.connect(("127.0.0.1", httpx.URL(replica.http).port))
            deaf.sendall(b"GET /openapi.json HTTP/1.1\r\nhost: localhost\r\n\r\n")
            wait_for(lambda: Scrape(replica).total("refusals_total") >= 100, "replies to pile up")

            replica.process.terminate()
            assert await exit_code(replica) == 0
            with refused("UNAVAILABLE"):
                await stream.rest()
    assert complaints(replica) == []
