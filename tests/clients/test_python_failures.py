"""The Python clients, when the server or the network lets them down."""

import asyncio
from collections import Counter

import pytest

from harness.programs import free_port
from harness.relay import Relay
from rulekeeper_client import AsyncClient, RefusedError, RulekeeperError, UnavailableError, retrying
from rulekeeper_client import messages as m
from rulekeeper_client.rpc import Rpc
from tests.clients.proxy import closing_proxy
from tests.support.replicas import API_KEY, Replica
from tests.support.site import open_site
from tests.support.tables import LITS, MOVES

pytestmark = pytest.mark.integration

A_REPLY = b"x-request-id"
"""The first reply on a connection spells this header out."""


@pytest.fixture
def relay(server):
    with Relay(server.grpc) as relay:
        yield relay


async def test_a_closed_stream_takes_no_request_that_is_meant_for_the_next(relay):
    queue = asyncio.Queue()

    async def requests():
        while True:
            yield m.PlayTableRequest(instructions=[m.Instruction(tag=await queue.get())])

    async with AsyncClient(relay.address) as client:
        queue.put_nowait("first")
        first = client.play_table(requests())
        await anext(first)
        relay.cut()
        await first.aclose()

        queue.put_nowait("second")
        await client.list_games()
        assert queue.qsize() == 1
        assert (await anext(client.play_table(requests()))).replies[0].tag == "second"


async def test_a_move_whose_reply_is_lost_is_retried_and_lands_once(client, connect, relay):
    table = (await client.create_table(**LITS)).table
    relay.lose_reply(table.id.encode())
    played = await connect(relay.address).play_move(table.id, move=MOVES[0])
    assert relay.connections == 2
    assert played.table.version == (await client.get_table(table.id)).table.version == 2


async def test_a_change_that_gave_up_can_be_sent_again_with_its_id(client, connect, relay):
    table = (await client.create_table(**LITS)).table
    relay.lose_reply(table.id.encode())
    with pytest.raises(UnavailableError) as caught:
        await connect(relay.address, retries=0).play_move(table.id, move=MOVES[0])
    again = await client.play_move(table.id, move=MOVES[0], request_id=caught.value.request_id)
    assert again.table.version == 2


async def test_a_change_with_no_request_id_is_not_repeated(connect, relay):
    relay.lose_reply(b"lost-frontend")
    with pytest.raises(UnavailableError):
        await connect(relay.address).register_strings("lost-frontend")
    assert relay.connections == 1


@pytest.mark.parametrize("method", ["revoke_player_tokens", "erase_player"])
async def test_a_change_that_is_safe_to_repeat_is_retried(connect, relay, method):
    client = connect(relay.address)
    relay.lose_reply(A_REPLY)
    await getattr(client, method)("nobody")
    assert relay.connections == 2


async def test_a_thumb_is_not_repeated(connect, relay):
    client = connect(relay.address)
    relay.lose_reply(A_REPLY)
    with pytest.raises(UnavailableError):
        await client.set_thumb("nobody", "nobody-else", thumb=m.Thumb.UP)
    assert relay.connections == 1


async def test_guests_who_share_an_invitation_get_a_seat_each_despite_a_retry(
    client, connect, relay
):
    created = await client.create_table(game="lits", seats=[m.SeatAssignment(invited=True)] * 2)
    guest = connect(relay.address, token=created.invitation)
    relay.lose_reply(created.table.id.encode())
    joined = [await guest.join_table(created.table.id) for _ in range(2)]
    assert [each.seat_token.seat for each in joined] == [1, 2]
    assert relay.connections == 2


async def test_a_call_gives_up_when_nothing_listens(connect):
    with pytest.raises(UnavailableError, match="UNAVAILABLE"):
        await connect(f"127.0.0.1:{free_port()}", retries=2).list_games()


async def test_a_call_that_gets_no_answer_meets_its_deadline(connect, relay):
    client = connect(relay.address)
    await client.list_games()
    relay.go_silent()
    with pytest.raises(UnavailableError, match="DEADLINE_EXCEEDED"):
        await client.using(timeout=0.2).list_games()


def attempts(retries):
    rpc = Rpc("/", m.PlayMoveResponse, only_reads=False)
    return retrying.Attempts(rpc, m.PlayMoveRequest().to_pb(), timeout=3600, retries=retries)


def test_pauses_grow_to_a_bound_and_then_run_out():
    tries, error = attempts(2000), UnavailableError("UNAVAILABLE", "")
    pauses = [tries.pause_after(error) for _ in range(2000)]
    assert pauses[0] <= 0.1
    assert 1 <= min(pauses[5:]) <= max(pauses) <= 2
    with pytest.raises(UnavailableError):
        tries.pause_after(error)


def test_a_change_that_may_have_landed_is_not_reported_as_throttled():
    tries = attempts(1)
    tries.pause_after(UnavailableError("UNAVAILABLE", ""))
    with pytest.raises(UnavailableError):
        tries.pause_after(RefusedError("RESOURCE_EXHAUSTED", "", "TOO_MANY_CALLS"))


@pytest.mark.parametrize(
    "reason",
    [
        "BOTS_BUSY",
        "OVERLOADED",
        "TOO_MANY_BAD_CREDENTIALS",
        "TOO_MANY_CALLS",
        "TOO_MANY_CONNECTIONS",
        "TOO_MUCH_UNREAD",
        "TOO_MUCH_WORK",
    ],
)
def test_a_busy_server_is_asked_again_even_for_a_change_with_no_request_id(reason):
    rpc = Rpc("/", m.SetThumbResponse, only_reads=False)
    tries = retrying.Attempts(rpc, m.SetThumbRequest().to_pb(), timeout=3600, retries=1)
    assert tries.pause_after(RefusedError("RESOURCE_EXHAUSTED", "", reason)) <= 0.1


@pytest.mark.parametrize("code", ["UNAUTHENTICATED", "RESOURCE_EXHAUSTED"])
def test_a_change_that_may_have_landed_is_not_reported_as_refused_at_the_door(code):
    tries, refusal = attempts(8), RefusedError(code, "")
    tries.pause_after(UnavailableError("UNAVAILABLE", ""))
    with pytest.raises(UnavailableError) as caught:
        tries.pause_after(refusal)
    assert caught.value.__cause__ is refusal


def test_a_retry_that_the_rules_refuse_is_refused():
    tries = attempts(8)
    tries.pause_after(UnavailableError("UNAVAILABLE", ""))
    with pytest.raises(RefusedError):
        tries.pause_after(RefusedError("FAILED_PRECONDITION", "", "OVERLAP"))


def test_a_fault_is_not_retried():
    with pytest.raises(RulekeeperError):
        attempts(8).pause_after(RulekeeperError("INTERNAL", "", "INTERNAL"))


async def expect_move(watch, version):
    update = await anext(watch)
    assert (update.table.version, update.snapshot) == (version, False)
    assert update.move.notation == MOVES[version - 2]


async def test_a_watch_resumes_across_a_killed_server(connect, tmp_path):
    port = free_port()
    client = connect(f"127.0.0.1:{port}")
    with Replica(tmp_path, grpc_port=port):
        table = (await client.create_table(**LITS)).table
        watch = client.watch_table(table.id, after_version=1)
        await client.play_move(table.id, move=MOVES[0])
        await expect_move(watch, 2)
    waiting = asyncio.create_task(expect_move(watch, 3))
    with await asyncio.to_thread(Replica, tmp_path, grpc_port=port):
        await client.play_move(table.id, move=MOVES[1])
        await waiting


async def test_a_watch_outlives_the_age_limit_of_its_streams(connect, tmp_path, monkeypatch):
    endings, pause_after = Counter(), retrying.Reconnection.pause_after

    def counting(cursor, error):
        endings[error.reason] += 1
        return pause_after(cursor, error)

    monkeypatch.setattr(retrying.Reconnection, "pause_after", counting)
    async with open_site(data_dir=tmp_path, max_connection_age="1s") as site:
        client = connect(site.server.grpc, token=API_KEY)
        table = (await client.create_table(**LITS)).table
        watch = client.watch_table(table.id)
        assert (await anext(watch)).snapshot
        waiting = asyncio.create_task(expect_move(watch, 2))
        while not (endings["STREAM_TOO_OLD"] or waiting.done()):  # noqa: ASYNC110
            await asyncio.sleep(0.03)
        await client.play_move(table.id, move=MOVES[0])
        await waiting
        await client.close()


async def test_a_watch_notices_a_dead_connection(client, connect, relay):
    table = (await client.create_table(**LITS)).table
    watch = connect(relay.address, keepalive=0.5).watch_table(table.id)
    await anext(watch)
    relay.go_silent()
    await client.play_move(table.id, move=MOVES[0])
    await expect_move(watch, 2)
    assert relay.connections > 1


async def test_a_watch_resumes_when_a_proxy_closes_it_cleanly(client, connect, server):
    table = (await client.create_table(**LITS)).table
    await client.cancel_table(table.id)
    async with closing_proxy(server.grpc) as proxy:
        watch = connect(proxy.address).watch_table(table.id, after_version=0)
        assert [update.table.version async for update in watch] == [1, 2]


async def test_a_watch_still_coalesces_after_it_resumes(client, connect, server):
    table = (await client.create_table(**LITS)).table
    async with closing_proxy(server.grpc) as proxy:
        watch = connect(proxy.address).watch_table(table.id, after_version=0, coalesce=True)
        await anext(watch)
        await client.play_move(table.id, move=MOVES[0])
        await client.cancel_table(table.id)
        assert [update.table.version async for update in watch] == [3]


async def test_a_watch_stops_when_its_token_is_revoked(client):
    table = (await client.create_table(**LITS)).table
    token = (await client.issue_spectator_token(table.id)).token
    watch = client.using(token=token).watch_table(table.id)
    await anext(watch)
    await client.issue_spectator_token(table.id, revoke_others=True)
    await client.play_move(table.id, move=MOVES[0])
    with pytest.raises(RefusedError):
        await anext(watch)


async def test_closing_a_client_ends_its_watch_and_refuses_calls(client):
    watch = client.watch_table((await client.create_table(**LITS)).table.id)
    await anext(watch)
    waiting = asyncio.ensure_future(anext(watch, None))
    await client.list_games()
    await client.close()
    assert await waiting is None
    with pytest.raises(ValueError, match="closed"):
        await client.list_games()
