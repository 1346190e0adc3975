"""PlayTable over a WebSocket."""

import asyncio
import json

import pytest
from websockets.exceptions import InvalidStatus

from harness.programs import eventually
from rulekeeper.api.methods import MAX_REQUEST_BYTES
from rulekeeper.api.rest import play_socket as serving
from rulekeeper.api.rest import socket_frames
from tests.support.client import Refused
from tests.support.observing import Scrape, complaints, logged
from tests.support.replicas import API_KEY, Replica
from tests.support.site import open_site
from tests.support.sockets import JSON, PROTO, PlaySocket, dial, play_socket
from tests.support.tables import MOVES, open_table, seated


@pytest.fixture
def address(embedded_site):
    return embedded_site.server.http


async def ends_with(socket, code, reason):
    error, *closing = await socket.ending()
    return (error.code, Refused(error).reason, closing) == (code, reason, [4000 + code, reason])


async def refusal_of_handshake(address, *protocol, **options):
    with pytest.raises(InvalidStatus) as caught:
        await dial(address, *protocol, **options)
    response = caught.value.response
    return response.status_code, json.loads(response.body)["error"]["details"][0]["reason"]


@pytest.mark.parametrize("protocol", [JSON, PROTO])
async def test_two_players_play_a_whole_game_and_see_what_grpc_shows(
    embedded_site, address, protocol
):
    table = await open_table(embedded_site.api)
    async with (
        play_socket(address, table.tokens[1], protocol) as first,
        play_socket(address, table.tokens[2], protocol, acceptLanguage="ja") as second,
    ):
        seen = {first: [], second: []}
        for socket in seen:
            await socket.send(tag="watch", subscribe={"table_id": table.id})
            assert (await socket.next()).update.snapshot
        for number, notation in enumerate(MOVES):
            mover = (first, second)[number % 2]
            await mover.send(tag="m", play={"table_id": table.id, "move": {"notation": notation}})
            replies = {each.tag: each for each in [await mover.next(), await mover.next()]}
            assert replies["m"].accepted.version == number + 2
            for socket, updates in seen.items():
                updates.append(
                    (replies["watch"] if socket is mover else await socket.next()).update
                )

    japanese = table.at(table.seat(2).api.speaking("ja"))
    assert seen[first] == await table.seat(1).watch_table(after_version=1).rest()
    assert seen[second] == await japanese.watch_table(after_version=1).rest()


async def test_one_socket_carries_many_tables_and_outlives_a_refusal(embedded_site, address):
    ann = await embedded_site.player("ann")
    hers = [await open_table(embedded_site.api, seats=seated("ann", "bob")) for _ in range(20)]
    others = await open_table(embedded_site.api, seats=seated("bob", "eve"))
    async with play_socket(address, ann.token) as socket:
        await socket.send(subscribe={"table_id": others.id})
        assert Refused((await socket.next()).error).reason == "NOT_YOUR_TABLE"
        for table in hers:
            await socket.send(subscribe={"table_id": table.id})
        assert {(await socket.next()).table_id for _ in hers} == {table.id for table in hers}


async def test_a_request_with_no_instructions_is_a_ping(address):
    async with play_socket(address, API_KEY) as socket:
        await socket.send()
        assert await socket.connection.recv() == '{"replies":[]}'


async def test_a_message_may_come_in_fragments(embedded_site, address):
    table = await open_table(embedded_site.api)
    text = json.dumps({"instructions": [{"tag": "é", "subscribe": {"tableId": table.id}}]})
    async with play_socket(address, API_KEY) as socket:
        await socket.connection.send([text[:9], text[9:30], text[30:]])
        assert (await socket.next()).tag == "é"


@pytest.mark.parametrize(
    ("token", "reason"),
    [(None, "NO_CREDENTIAL"), ("guess", "BAD_CREDENTIAL"), ("rkp_" + "a" * 32, "TOKEN_EXPIRED")],
)
async def test_a_refused_credential_gets_an_error_and_then_a_close(address, token, reason):
    async with play_socket(address, token) as socket:
        await socket.send(subscribe={"table_id": "sent-too-soon"})
        assert await ends_with(socket, 16, reason)


@pytest.mark.parametrize(
    "frame",
    [
        f"Bearer {API_KEY}",
        json.dumps({"token": API_KEY}),
        json.dumps({"authorization": [API_KEY]}),
        json.dumps({"authorization": "Bearer \ud800"}),
        json.dumps({"instructions": []}),
        json.dumps({"authorization": f"Bearer {API_KEY}"}).encode(),
    ],
)
async def test_a_mistaken_first_frame_is_refused_and_never_quoted(address, frame):
    async with dial(address) as connection:
        await connection.send(frame)
        error, code, reason = await PlaySocket(connection).ending()
    assert (code, reason) == (4003, "BAD_FIRST_FRAME")
    assert API_KEY not in str(error)


async def test_a_socket_that_never_says_who_it_is_is_closed(address, monkeypatch):
    monkeypatch.setattr(serving, "FIRST_FRAME_TIMEOUT", 0.01)
    async with dial(address) as connection:
        assert await ends_with(PlaySocket(connection), 3, "REQUEST_TOO_SLOW")


@pytest.mark.parametrize(
    ("protocol", "frame", "reason"),
    [
        (JSON, "{", "MALFORMED_JSON"),
        (JSON, '{"moves": []}', "UNKNOWN_FIELD"),
        (PROTO, b"\xff", "MALFORMED_REQUEST"),
        (PROTO, "{}", "MALFORMED_REQUEST"),
    ],
)
async def test_an_unreadable_frame_ends_the_stream(address, protocol, frame, reason):
    async with play_socket(address, API_KEY, protocol) as socket:
        await socket.connection.send(frame)
        assert await ends_with(socket, 3, reason)


async def test_a_frame_past_the_size_limit_closes_the_socket(address):
    async with play_socket(address, API_KEY) as socket:
        socket.connection.transport.write(
            b"\x81\xff%s\0\0\0\0" % (MAX_REQUEST_BYTES + 1).to_bytes(8)
        )
        await socket.connection.wait_closed()
        assert socket.connection.close_code == 1009


async def test_the_handshake_needs_a_known_subprotocol_and_an_upgrade(embedded_site, address):
    assert await refusal_of_handshake(address, "chat") == (400, "BAD_HANDSHAKE")
    plain = await embedded_site.http.get("/v1/tables:play")
    assert plain.status_code == 400
    assert JSON in plain.json()["error"]["message"]
    assert (await embedded_site.http.post("/v1/tables:play")).status_code == 405


async def test_only_its_own_and_listed_pages_may_open_a_socket(tmp_path):
    async with open_site(data_dir=tmp_path, cors_origins="https://games.example") as site:
        address = site.server.http
        for origin in ("https://games.example", f"http://{address}"):
            async with dial(address, origin=origin) as connection:
                assert connection.subprotocol == JSON
        # A browser sends the credentials of HTTP authentication by itself.
        for origin in ("https://evil.example", "null"):
            options = {"origin": origin, "additional_headers": {"authorization": "Basic eDp5"}}
            assert await refusal_of_handshake(address, **options) == (403, "FOREIGN_ORIGIN")


async def test_a_keyless_server_trusts_only_a_direct_local_socket(tmp_path):
    async with open_site(data_dir=tmp_path, api_keys="") as site:
        address, table = site.server.http, await open_table(site.api.holding(None))
        async with play_socket(address, None) as socket:
            await socket.send(subscribe={"table_id": table.id, "seat": 2})
            assert (await socket.next()).update.table.viewer_seat == 2

        async with dial(address, additional_headers={"x-forwarded-for": "10.1.2.3"}) as connection:
            await connection.send("{}")
            assert await ends_with(PlaySocket(connection), 7, "FORWARDED_CALL")
        rebound = {"host": address.host, "port": address.port, "origin": "http://evil.example"}
        assert await refusal_of_handshake("evil.example", **rebound) == (403, "FOREIGN_HOST")


async def test_instructions_count_against_the_tokens_limits(tmp_path):
    async with open_site(data_dir=tmp_path, token_rate_limit=1) as site:
        table = await open_table(site.api)
        trial = {"table_id": table.id, "move": {"notation": MOVES[0]}, "validate_only": True}
        async with play_socket(site.server.http, table.tokens[1]) as socket:
            for _ in range(30):
                await socket.send(play=trial)
            reasons = {Refused((await socket.next()).error).reason for _ in range(30)}
        assert reasons == {"", "TOO_MANY_CALLS"}


async def test_revoking_a_player_closes_their_socket(embedded_site, address):
    ann = await embedded_site.player("ann")
    async with play_socket(address, ann.token) as socket:
        await socket.send()
        await socket.response()
        await embedded_site.api.revoke_player_tokens(player_id="ann")
        assert await ends_with(socket, 16, "BAD_CREDENTIAL")


async def test_a_socket_that_goes_away_leaves_no_subscription(embedded_site, address):
    table, subscriptions = (
        await open_table(embedded_site.api),
        embedded_site.server.tables._subscriptions,
    )
    async with play_socket(address, API_KEY) as socket:
        await socket.send(subscribe={"table_id": table.id})
        await socket.next()
        assert table.id in subscriptions._by_table
        socket.connection.transport.abort()

    async def has_gone():
        return not subscriptions._by_table

    await eventually(has_gone, "the subscription to go")


@pytest.mark.parametrize("opening", [b"", b"\x01\x80\0\0\0\0"], ids=["pongs", "fragments"])
async def test_a_flood_of_frames_that_carry_nothing_closes_the_socket(address, opening):
    async with dial(address) as connection:
        empty = b"\x00\x80\0\0\0\0" if opening else b"\x8a\x80\0\0\0\0"
        connection.transport.write(opening + empty * (socket_frames.MAX_EXTRA_FRAMES + 1))
        await connection.wait_closed()
        assert connection.close_code == 1008


async def test_a_quiet_socket_is_pinged(address, monkeypatch):
    monkeypatch.setattr(socket_frames, "PING_SECONDS", 0.01)
    async with play_socket(address, API_KEY) as socket:
        pinged = asyncio.get_running_loop().create_future()
        socket.connection.process_event = lambda frame: pinged.done() or pinged.set_result(frame)
        assert (await pinged).opcode.name == "PING"
        del socket.connection.process_event


async def test_shutdown_tells_every_socket_to_go_elsewhere_and_logs_it(tmp_path):
    with Replica(tmp_path, api_keys=API_KEY) as replica:
        async with play_socket(replica.http, API_KEY) as socket, dial(replica.http) as unnamed:
            await socket.send()
            await socket.response()
            assert Scrape(replica).total("open_streams", transport="websocket") == 1
            replica.process.terminate()
            assert await ends_with(socket, 14, "SHUTTING_DOWN")
            assert await ends_with(PlaySocket(unnamed), 14, "SHUTTING_DOWN")
        assert await asyncio.to_thread(replica.process.wait) == 0
        assert len(logged(replica, "call", transport="websocket", reason="SHUTTING_DOWN")) == 2
        assert complaints(replica) == []
        assert API_KEY not in replica.output
