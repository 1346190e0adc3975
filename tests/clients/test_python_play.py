"""The Python clients' `play_table`, which resumes by itself, against real servers."""

import asyncio
import queue
import sys
import traceback

import pytest

from harness.programs import eventually, free_port, wait_for
from harness.relay import Relay
from rulekeeper.tables import reasons
from rulekeeper_client import AsyncClient, Client, RefusedError, UnavailableError
from rulekeeper_client import messages as m
from tests.clients.instructions import play, subscribe, unsubscribe
from tests.clients.proxy import closing_proxy
from tests.support.replicas import API_KEY, Replica
from tests.support.site import open_site
from tests.support.tables import LITS, MOVES


class Stream:
    """Feeds `play_table` from a queue, and reads its replies one at a time."""

    def __init__(self, client):
        self._queue = asyncio.Queue() if isinstance(client, AsyncClient) else queue.Queue()
        requests = self._waiting() if isinstance(client, AsyncClient) else self._blocking()
        self.replies = replies_of(client.play_table(requests))

    async def _waiting(self):
        while request := await self._queue.get():
            yield request

    def _blocking(self):
        return iter(self._queue.get, None)

    def send(self, *instructions):
        self._queue.put_nowait(m.PlayTableRequest(instructions=instructions))

    async def read(self, count):
        return sorted([summary(await anext(self.replies)) for _ in range(count)])

    async def rest(self):
        self._queue.put_nowait(None)
        return [summary(reply) async for reply in self.replies]


async def replies_of(responses):
    async for response in responses:
        assert response.replies
        for reply in response.replies:
            yield reply


def summary(reply):
    if reply.error:
        return reply.tag, reply.error.code, reply.error.reason
    if reply.update:
        kind = "snapshot" if reply.update.snapshot else "update"
        return reply.tag, kind, reply.update.table.version
    return reply.tag, "accepted", reply.accepted.version


async def all_replies(client, *instructions):
    responses = client.play_table([m.PlayTableRequest(instructions=instructions)])
    return [summary(reply) async for reply in replies_of(responses)]


async def new_table(client):
    return (await client.create_table(**LITS)).table.id


@pytest.fixture
def relay(server):
    with Relay(server.grpc) as relay:
        yield relay


async def test_a_whole_game_through_cut_connections_shows_everything_once(client, connect, relay):
    table = await new_table(client)
    stream = Stream(connect(relay.address))
    stream.send(subscribe(table, after_version=0), *(play(table, move) for move in MOVES))
    seen = []
    for _ in range(4):
        seen += [summary(await anext(stream.replies)) for _ in range(len(MOVES) // 3)]
        relay.cut()
    seen += await stream.rest()

    versions = list(range(1, len(MOVES) + 2))
    assert [each for each in seen if each[1] != "accepted"] == [("", "update", n) for n in versions]
    assert [n for _, kind, n in seen if kind == "accepted"] == versions[1:]


async def test_a_move_whose_reply_is_lost_lands_once(client, connect, relay):
    table = await new_table(client)
    relay.lose_reply(table.encode())
    moves = [play(table, move, tag="same") for move in MOVES[:2]]
    answers = await all_replies(connect(relay.address), *moves)
    assert answers == [("same", "accepted", 2), ("same", "accepted", 3)]
    assert relay.connections == 2


async def test_the_callers_request_id_is_kept(client):
    table = await new_table(client)
    await all_replies(client, play(table, MOVES[0], request_id="mine"))
    assert (await client.play_move(table, move=MOVES[0], request_id="mine")).table.version == 2


async def test_it_resumes_across_a_restart(connect, tmp_path):
    settings = {"data_dir": tmp_path, "grpc_port": free_port()}
    async with open_site(**settings) as site:
        client = connect(site.server.grpc, token=API_KEY)
        table, stream = await new_table(client), Stream(client)
        stream.send(subscribe(table, tag="watch"))
        await stream.read(1)
    stream.send(play(table, MOVES[0], tag="move"))
    async with open_site(**settings):
        assert await stream.read(2) == [("move", "accepted", 2), ("watch", "update", 2)]
        stream.send(unsubscribe(table))
        assert await stream.rest() == []


@pytest.mark.integration
async def test_it_resumes_across_a_killed_server(connect, tmp_path):
    port = free_port()
    client = connect(f"127.0.0.1:{port}")
    with Replica(tmp_path, grpc_port=port):
        table, stream = await new_table(client), Stream(client)
        stream.send(subscribe(table, tag="watch"))
        assert await stream.read(1) == [("watch", "snapshot", 1)]
    stream.send(play(table, MOVES[0], tag="move"))
    waiting = asyncio.create_task(stream.read(2))
    with await asyncio.to_thread(Replica, tmp_path, grpc_port=port):
        assert await waiting == [("move", "accepted", 2), ("watch", "update", 2)]
        stream.send(unsubscribe(table))
        assert await stream.rest() == []


@pytest.mark.integration
async def test_a_dead_connection_swallows_no_request(client, connect, relay):
    table, stream = await new_table(client), Stream(connect(relay.address, keepalive=0.3))
    stream.send(play(table, MOVES[0]))
    await stream.read(1)
    relay.go_silent()
    stream.send(play(table, MOVES[1]))
    assert await stream.read(1) == [("", "accepted", 3)]
    stream.send(play(table, MOVES[2]))
    assert await stream.rest() == [("", "accepted", 4)]


async def test_it_resumes_when_a_proxy_closes_it_cleanly(client, connect, server):
    table = await new_table(client)
    async with closing_proxy(server.grpc) as proxy:
        answers = await all_replies(connect(proxy.address), *(play(table, x) for x in MOVES[:2]))
    assert answers == [("", "accepted", 2), ("", "accepted", 3)]


@pytest.mark.integration
async def test_it_outlives_the_age_limit_of_its_streams(connect, tmp_path, monkeypatch):
    async with open_site(data_dir=tmp_path, max_connection_age="1s") as site:
        watches, watch = [], site.server.tables.watch
        monkeypatch.setattr(site.server.tables, "watch", lambda *a: watches.append(a) or watch(*a))

        async def has_subscribed_again():
            return len(watches) > 1

        client = connect(site.server.grpc, token=API_KEY)
        table, stream = await new_table(client), Stream(client)
        stream.send(subscribe(table))
        await stream.read(1)
        waiting = asyncio.create_task(stream.rest())
        await eventually(has_subscribed_again, "a second stream")
        await client.cancel_table(table)
        assert await waiting == [("", "update", 2)]


async def test_only_live_subscriptions_are_renewed(client, connect, relay):
    live, dropped, ended = [await new_table(client) for _ in range(3)]
    await client.cancel_table(ended)
    stream = Stream(connect(relay.address))
    stream.send(*map(subscribe, (live, dropped, ended, "missing")))
    assert len(await stream.read(4)) == 4
    stream.send(unsubscribe(dropped), subscribe(live, tag="restarted"))
    assert await stream.read(1) == [("restarted", "snapshot", 1)]

    relay.cut()
    for table in (dropped, live):
        await client.cancel_table(table)
    assert await stream.rest() == [("restarted", "update", 2)]


@pytest.mark.parametrize("field", ["etag", "after_version"])
async def test_a_subscription_starts_after_its_position(client, field):
    def position(table):
        return {field: table.etag if field == "etag" else table.version}

    first = (await client.create_table(**LITS)).table
    stream = Stream(client)
    stream.send(subscribe(first.id, **position(first)), play(first.id, "?"))
    await stream.read(1)
    last = (await client.cancel_table(first.id)).table
    assert await stream.rest() == [("", "update", 2)]
    assert await all_replies(client, subscribe(first.id, **position(first))) == [("", "update", 2)]
    assert await all_replies(client, subscribe(first.id, **position(last))) == []


async def test_mistaken_instructions_are_refused_with_their_own_tags(client):
    table = await new_table(client)
    mistakes = [
        m.Instruction(tag="empty"),
        play(table, MOVES[0], tag="x" * 129),
        subscribe(table, tag="negative", after_version=-1),
    ]
    answers = await all_replies(client, *mistakes)
    assert {each[:2] for each in answers} == {(x.tag, "INVALID_ARGUMENT") for x in mistakes}


@pytest.mark.parametrize("method", ["execute", "watch"])
async def test_one_unavailable_instruction_is_repeated_in_order(
    connect, embedded_site, monkeypatch, method
):
    client = connect(embedded_site.server.grpc, token=API_KEY)
    table, tables = await new_table(client), embedded_site.server.tables

    async def fail_once(*_):
        monkeypatch.undo()
        raise reasons.TABLE_BUSY()

    monkeypatch.setattr(tables, method, fail_once)
    seen = await all_replies(
        client, subscribe(table, after_version=0), *(play(table, move) for move in MOVES)
    )
    versions = range(1, len(MOVES) + 2)
    assert sorted(seen) == [
        *(("", "accepted", n) for n in versions[1:]),
        *(("", "update", n) for n in versions),
    ]


async def test_a_move_that_landed_is_not_reported_as_refused(client, connect, server, relay):
    created = await client.create_table(**LITS)
    table = created.table.id
    seat = connect(relay.address, token=created.seat_tokens[0].token)
    await seat.get_table(table)
    relay.targets = ()
    relay.lose_reply(table.encode())
    waiting = asyncio.create_task(all_replies(seat, play(table, MOVES[0])))

    await anext(client.watch_table(table, after_version=1))
    await client.issue_seat_token(table, seat=1)
    relay.targets = (server.grpc,)
    with pytest.raises(UnavailableError) as caught:
        await waiting
    assert caught.value.__cause__.code == "UNAUTHENTICATED"
    again = await client.get_table(table)
    assert (again.table.status.to_move, len(caught.value.request_id)) == ([2], 32)


async def test_a_refused_stream_is_final(connect, server):
    with pytest.raises(RefusedError, match="BAD_CREDENTIAL"):
        await all_replies(connect(server.grpc, token="nonsense"))


async def test_the_callers_exception_follows_the_answers_to_its_moves(client):
    table, seen = await new_table(client), []

    def requests():
        yield m.PlayTableRequest(instructions=[subscribe(table), play(table, MOVES[0])])
        yield m.PlayTableRequest(instructions=[play(table, MOVES[1])])
        raise ZeroDivisionError

    replies = replies_of(client.play_table(requests()))
    while len(seen) < 2:
        seen += filter(None, [(await anext(replies)).accepted.version])
    assert seen == [2, 3]
    with pytest.raises(ZeroDivisionError):
        [reply async for reply in replies]


async def test_the_callers_exception_does_not_wait_for_a_server(connect):
    def requests():
        yield m.PlayTableRequest(instructions=[play("table", MOVES[0])])
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await anext(connect(f"127.0.0.1:{free_port()}").play_table(requests()))


async def test_requests_are_not_read_without_bound_in_an_outage(connect, monkeypatch, caplog):
    monkeypatch.setattr("rulekeeper_client.play_state.MAX_BACKLOG", 10)
    taken = []

    def requests():
        for number in range(1000):
            taken.append(number)
            yield m.PlayTableRequest(instructions=[play("table", MOVES[0])])

    async def is_resuming():
        return "Resuming a PlayTable stream" in caplog.text and len(taken) >= 10

    client = connect(f"127.0.0.1:{free_port()}")
    waiting = asyncio.ensure_future(anext(client.play_table(requests()), None))
    await eventually(is_resuming, "the first failure")
    await client.close()
    assert await waiting is None
    assert len(taken) == 10


async def test_closing_the_client_ends_it(client):
    stream = Stream(client)
    stream.send(subscribe(await new_table(client)))
    await stream.read(1)
    waiting = asyncio.ensure_future(stream.rest())
    await client.list_games()
    await client.close()
    assert await waiting == []


def test_the_blocking_running_frames_end_with_its_streams(relay):
    def running_frames():
        stacks = (traceback.walk_stack(frame) for frame in sys._current_frames().values())
        return {frame for stack in stacks for frame, _ in stack if is_ours(frame)}

    def is_ours(frame):
        return frame.f_globals["__name__"] == "rulekeeper_client.play_stream"

    before, requests = running_frames(), queue.Queue()
    with Client(relay.address) as client:
        responses = client.play_table(iter(requests.get, None))
        for _ in range(3):
            requests.put(m.PlayTableRequest(instructions=[m.Instruction()]))
            next(responses)
            relay.cut()
        assert running_frames() - before
        responses.close()
        requests.put(None)
    wait_for(lambda: running_frames() <= before, "the threads to end")
