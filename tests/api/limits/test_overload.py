"""Load shedding, and the limit on connections."""

import asyncio
import resource
from collections import Counter

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2

from harness.programs import eventually
from rulekeeper.api.limits import admission
from rulekeeper.api.limits.admission import Admission
from rulekeeper.api.methods import Priority
from rulekeeper.server import http_connection
from rulekeeper.server.sockets import connections_allowed
from tests.support.client import Api, Refused, refused
from tests.support.observing import Scrape, complaints, logged
from tests.support.replicas import API_KEY, Replica
from tests.support.site import open_site
from tests.support.sockets import dial
from tests.support.tables import MOVES, open_table


@pytest.fixture
def shed_of(monkeypatch):
    """How many of 30 calls are refused at a time, if each has waited for so long."""
    now, gate = [0.0], Admission()
    monkeypatch.setattr(admission.time, "perf_counter", lambda: now[0])

    async def count(at, waited, priority=Priority.NEW_WORK):
        now[0] = at
        calls = [gate.wait_for_turn(priority, at - waited, "rest") for _ in range(30)]
        return sum(map(bool, await asyncio.gather(*calls, return_exceptions=True)))

    return count


async def test_a_burst_is_served_and_a_standing_queue_is_shed_until_it_has_gone(shed_of):
    assert await shed_of(at=10, waited=3) == 0
    assert await shed_of(at=10.9, waited=3) == 0
    assert await shed_of(at=11.1, waited=0.6) == 10
    assert await shed_of(at=12, waited=5.1) == 30
    assert await shed_of(at=13, waited=0.4) == 0
    assert await shed_of(at=14, waited=3) == 0


async def test_running_games_are_shed_long_after_new_work(shed_of):
    for at in (100, 110):
        assert await shed_of(at, waited=14, priority=Priority.RUNNING_GAME) == 0
    assert await shed_of(120, waited=16, priority=Priority.RUNNING_GAME) == 30


async def test_a_full_queue_refuses_at_once(shed_of, monkeypatch):
    monkeypatch.setattr(admission, "MAX_WAITING_CALLS", 6)
    assert await shed_of(at=0, waited=0) == 20


async def test_both_ports_refuse_new_work_with_a_delay_and_serve_games(embedded_site, monkeypatch):
    table = await open_table(embedded_site.api)
    monkeypatch.setattr(admission, "TARGET_WAIT_SECONDS", 0)
    monkeypatch.setitem(admission.MAX_WAIT_SECONDS, Priority.NEW_WORK, 0)

    create = embedded_site.api.channel.unary_unary("/rulekeeper.v1.TableService/CreateTable")
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await create(b"", metadata=embedded_site.api.metadata)
    trailers, delay = dict(tuple(caught.value.trailing_metadata())), error_details_pb2.RetryInfo()
    status = status_pb2.Status.FromString(trailers["grpc-status-details-bin"])
    assert (Refused(status).code, Refused(status).reason) == ("RESOURCE_EXHAUSTED", "OVERLOADED")
    assert status.details[2].Unpack(delay)
    assert 1000 <= delay.retry_delay.ToMilliseconds() == int(trailers["grpc-retry-pushback-ms"])

    reply = await embedded_site.http.post("/v1/tables", json={"game": "lits"})
    assert (reply.status_code, reply.headers["retry-after"] in "123") == (429, True)
    assert (await embedded_site.http.get("/readyz")).status_code == 200

    stream = await table.seat(2).watch_table(after_version=1).opened()
    await table.seat(1).play_any()
    assert (await stream.next()).table.version == (await table.now()).version == 2


async def test_past_the_limit_a_connection_gets_one_refusal_or_one_page(tmp_path, monkeypatch):
    monkeypatch.setattr(http_connection, "SPARE_CONNECTIONS", 2)
    async with open_site(data_dir=tmp_path, max_connections=1) as site:
        address = site.server.http
        async with dial(address):
            reply = await site.http.get("/v1/games")
            assert (reply.status_code, reply.headers["connection"]) == (429, "close")
            assert reply.json()["error"]["details"][0]["reason"] == "TOO_MANY_CONNECTIONS"
            assert (await site.http.get("/healthz")).status_code == 200

            idle = [await asyncio.open_connection(*address) for _ in range(3)]
            for reader, writer in idle:
                assert await reader.read() == b""
                writer.close()

        async def is_served():
            return (await site.http.get("/v1/games")).status_code == 200

        await eventually(is_served, "room for a connection")


async def test_idle_connections_make_way_for_new_ones_and_busy_ones_do_not(tmp_path, monkeypatch):
    monkeypatch.setattr(http_connection, "MIN_IDLE_SECONDS", 0)
    async with (
        open_site(data_dir=tmp_path, max_connections=3) as site,
        dial(site.server.http) as busy,
    ):
        idle = [await asyncio.open_connection(*site.server.http) for _ in range(10)]
        assert (await site.http.get("/v1/games")).status_code == 200
        assert await idle[0][0].read() == b""
        await (await busy.ping())
        for _, writer in idle:
            writer.close()


async def test_the_grpc_port_has_the_same_limit(tmp_path):
    async with open_site(data_dir=tmp_path, max_connections=1) as site:
        await site.api.list_games()
        apart = [("grpc.use_local_subchannel_pool", 1)]
        async with grpc.aio.insecure_channel(str(site.server.grpc), apart) as channel:
            with refused("UNAVAILABLE"):
                await Api(channel, API_KEY).list_games()
        assert (await site.api.list_games()).games


@pytest.mark.parametrize(
    ("limits", "allowed", "raised"),
    [
        ((1024, 1 << 20), 10_000, [(20_768, 1 << 20)]),
        ((1024, 4096), 1664, [(4096, 4096)]),
        ((1 << 20, 1 << 20), 10_000, []),
    ],
)
def test_connections_fit_within_the_limit_on_open_files(monkeypatch, limits, allowed, raised):
    set_to = []
    monkeypatch.setattr(resource, "getrlimit", lambda _: limits)
    monkeypatch.setattr(resource, "setrlimit", lambda _, new: set_to.append(new))
    assert (connections_allowed(10_000), set_to) == (allowed, raised)


@pytest.mark.integration
async def test_a_flood_of_new_tables_is_all_answered_and_counted_and_moves_land(
    tmp_path, own_redis
):
    with Replica(tmp_path, redis_url=own_redis.url, api_keys=API_KEY) as replica:
        async with replica.api() as api:
            table = await open_table(api)

            async def create():
                try:
                    await api.create_table(game="lits")
                except Refused as refusal:
                    return refusal.reason or refusal.code
                return "OK"

            flood = asyncio.gather(*(create() for _ in range(10_000)))
            await asyncio.sleep(0)
            assert (await table.seat(1).play(MOVES[0])).table.version == 2
            outcomes = Counter(await flood)

        assert set(outcomes) == {"OK", "OVERLOADED"}
        assert (
            Scrape(replica).total("refusals_total", reason="OVERLOADED") == outcomes["OVERLOADED"]
        )
        assert len(logged(replica, "call", method="TableService.CreateTable")) == 10_001
        assert complaints(replica) == []


@pytest.mark.integration
async def test_five_thousand_watches_open_at_once(redis_server):
    async with redis_server.api() as api:
        tables = [await open_table(api) for _ in range(50)]
        streams = [table.watch_table() for table in tables * 100]
        firsts = await asyncio.gather(*(stream.next() for stream in streams))
    assert sum(first.snapshot for first in firsts) == 5000
