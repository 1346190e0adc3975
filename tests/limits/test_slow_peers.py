"""Callers that send slowly, or never read."""

import asyncio
import socket
from contextlib import AsyncExitStack, suppress

import grpc
import pytest

from harness.programs import eventually
from rulekeeper.server.http_server import HttpServer
from rulekeeper.v1.tables_pb2 import ListTableMovesRequest, PlayTableRequest
from tests.limits.wire import MIB, NEW_GAME, answer_to, head, wire_to
from tests.support.client import Refused, refused
from tests.support.tables import MOVES, open_table, versions_of

pytestmark = pytest.mark.integration

BODY = b'{"game": "lits"}'
DRIPS = [b"a"] * 100


async def test_a_request_has_thirty_seconds_to_arrive(capped, api):
    """The cases run side by side, since each takes the whole limit."""

    def dripped(*pieces):
        return answer_to(capped, *pieces, pause=1)

    def post(length, *headers):
        return head("POST", NEW_GAME, f"content-length: {length}", *headers)

    table = await open_table(api)
    async with wire_to(capped.http) as watcher:
        await watcher.send(head("GET", f"/v1/tables/{table.id}:watch"))
        in_time, slow_body, refused_body, second, *slow_headers = await asyncio.gather(
            dripped(
                b"GET /healthz?",
                *DRIPS[:15],
                b" HTTP/1.1\r\n\r\n",
                post(len(BODY), "connection: close"),
                *(bytes([byte]) for byte in BODY),
            ),
            dripped(post(1000), *DRIPS),
            dripped(post(2 * MIB), *DRIPS),
            dripped(head("GET", "/healthz"), b"GET /", *DRIPS),
            dripped(*[b"\r\n"] * 100),
            dripped(b"GET /"),
            *(dripped(b"GET / HTTP/1.1\r\nx: ", *DRIPS) for _ in range(200)),
        )
        await table.play(MOVES[0])
        assert b"HTTP/1.1 200" in await watcher.reader.readuntil(b'"version":2')

    assert in_time.count(b"HTTP/1.1 200") == 2
    assert b"REQUEST_TOO_SLOW" in slow_body
    assert b"REQUEST_TOO_LARGE" in refused_body
    assert b"ok\nHTTP/1.1 408" in second
    assert {answer[:12] for answer in slow_headers} == {b"HTTP/1.1 408"}


@pytest.mark.parametrize("pieces", [(), (head("POST", "/", "content-length: 1"), b"a")])
async def test_an_idle_connection_is_closed_even_if_it_never_spoke_or_spoke_last(pieces):
    async def refuse(scope, receive, send):
        await send({"type": "http.response.start", "status": 404})
        await send({"type": "http.response.body"})

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = HttpServer(refuse, listener, max_connections=10)
        server.config.timeout_keep_alive = 1
        server.start()
        async with wire_to(f"http://127.0.0.1:{listener.getsockname()[1]}") as wire:
            answer = await wire.answer_to(*pieces, pause=0.2)
        await server.stop(0)
    assert answer[:12] == (b"HTTP/1.1 404" if pieces else b"")


async def test_grpc_calls_that_never_send_their_request_hold_nobody_up(capped, api):
    async with grpc.aio.insecure_channel(capped.grpc) as channel:
        start = channel.stream_unary("/rulekeeper.v1.RulesService/NewGame")
        calls = []
        for _ in range(20):
            calls += [start() for _ in range(100)]
            assert (await api.new_game(game="lits")).state.game == "lits"
        assert not any(call.done() for call in calls)


async def test_requests_sent_ahead_of_their_replies_are_not_queued(capped):
    requests = b"GET /openapi.json HTTP/1.1\r\n\r\n" * (MIB // 32)
    async with AsyncExitStack() as stack:
        for _ in range(20):
            deaf = await stack.enter_async_context(wire_to(capped.http))
            await deaf.send(requests)
        answer = await answer_to(capped, head("GET", "/healthz") * 3)
    assert answer.count(b"HTTP/1.1 200") == 1
    assert b"connection: close" in answer


async def test_a_stream_with_requests_behind_it_ends_when_its_caller_leaves(capped, api, http):
    table = await open_table(api)
    async with wire_to(capped.http) as wire:
        await wire.send(head("GET", f"/v1/tables/{table.id}:watch") + head("GET", "/healthz"))
        await wire.reader.readuntil(b"data:")

    async def none_is_open():
        lines = (await http.get("/metrics")).text.splitlines()
        return {line.split()[-1] for line in lines if "open_streams{" in line} == {"0.0"}

    await eventually(none_is_open, "the stream to end")


async def test_a_player_who_never_reads_stops_being_read(capped, api):
    table = await open_table(api)
    request = PlayTableRequest(
        instructions=[{"tag": "t" * 128, "play": {"table_id": "x" * 128}}] * 3000
    )
    deaf = api.play_table()
    sent = 0
    with suppress(TimeoutError):
        while sent < 300:
            async with asyncio.timeout(3):
                await asyncio.shield(deaf.call.write(request))
            sent += 1
    assert sent < 300
    assert (await table.play(MOVES[0])).table.version == 2
    deaf.call.cancel()


async def test_a_token_that_leaves_replies_unread_is_refused_until_it_lets_go(capped, api):
    table = await open_table(api)
    seat = table.seat(1)
    request = ListTableMovesRequest(table_id=table.id, include_typed=True).SerializeToString()

    async def outcome():
        try:
            await seat.now()
        except Refused as refusal:
            return refusal.reason
        return "OK"

    async def comes_to(expected):
        return await outcome() == expected

    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    async with grpc.aio.insecure_channel(capped.grpc, small_window) as channel:
        # Called as a stream, a method's reply waits for a read that never comes.
        start = channel.unary_stream("/rulekeeper.v1.TableService/ListTableMoves")
        unread = [start(request, metadata=seat.api.metadata) for _ in range(320)]
        await eventually(lambda: comes_to("TOO_MUCH_UNREAD"), "the token to be refused")
        with refused("RESOURCE_EXHAUSTED", "TOO_MUCH_UNREAD"):
            await seat.play(MOVES[0])
        assert (await table.seat(2).now()).version == 1
        for call in unread:
            call.cancel()
    await eventually(lambda: comes_to("OK"), "the token to be served")


async def test_watchers_who_do_not_read_hold_nobody_up_and_miss_nothing(capped, api):
    table = await open_table(api)
    async with AsyncExitStack() as stack:
        for _ in range(100):
            deaf = await stack.enter_async_context(wire_to(capped.http))
            await deaf.send(head("GET", f"/v1/tables/{table.id}:watch"))
        late = [await table.watch_table(after_version=1).opened() for _ in range(100)]
        last = (await table.play(*MOVES)).table.version
        assert versions_of(await late[-1].rest()) == list(range(2, last + 1))


async def test_a_token_holds_five_hundred_streams_and_no_more(api):
    table = (await open_table(api)).seat(1)
    streams = [table.watch_table() for _ in range(500)]
    assert all(await asyncio.gather(*(stream.next() for stream in streams)))
    for _ in range(100):
        with refused("RESOURCE_EXHAUSTED", "TOO_MANY_STREAMS"):
            await table.watch_table().next()
    assert (await table.at(api).watch_table().next()).table.version == 1
