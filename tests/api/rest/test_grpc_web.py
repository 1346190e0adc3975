"""gRPC-Web, frame by frame. The stock clients' tests cover it from a browser."""

import json
import struct
from base64 import b64decode, b64encode
from urllib.parse import unquote

import pytest
from google.rpc import status_pb2

from harness.programs import eventually
from rulekeeper.api.methods import MAX_REQUEST_BYTES
from rulekeeper.v1 import rules_pb2, tables_pb2
from tests.support.client import Refused
from tests.support.site import open_site
from tests.support.tables import MOVES, open_table

BINARY = "application/grpc-web+proto"
TEXT = "application/grpc-web-text"
GET_GAME = "/rulekeeper.v1.RulesService/GetGame"
TABLES = "/rulekeeper.v1.TableService/"
LITS = rules_pb2.GetGameRequest(game="lits").SerializeToString()


def frame(data, flags=0):
    return struct.pack(">BI", flags, len(data)) + data


async def frames_of(response):
    """Yield each message as bytes, and then the trailers as a dict."""
    assert response.status_code == 200
    is_text, encoded, data = TEXT in response.headers["content-type"], b"", b""
    async for chunk in response.aiter_bytes():
        if is_text:
            encoded += chunk
            groups = range(0, len(encoded) - 3, 4)
            chunk = b"".join(b64decode(encoded[at : at + 4]) for at in groups)
            encoded = encoded[4 * len(groups) :]
        data += chunk
        while len(data) >= 5 and len(data) >= (end := 5 + int.from_bytes(data[1:5])):
            flags, content, data = data[0], data[5:end], data[end:]
            yield dict(x.split(": ") for x in content.decode().splitlines()) if flags else content
    assert not data


async def call(http, path, body, content_type=BINARY, **headers):
    response = await http.post(path, content=body, headers={"content-type": content_type} | headers)
    return [each async for each in frames_of(response)]


def failure_in(frames):
    [trailers] = frames
    status = status_pb2.Status.FromString(b64decode(trailers["grpc-status-details-bin"]))
    assert int(trailers["grpc-status"]) == status.code
    assert unquote(trailers["grpc-message"]) == status.message
    return Refused(status)


def watching(http, table, content_type=BINARY, token=None):
    body = frame(tables_pb2.WatchTableRequest(table_id=table.id).SerializeToString())
    headers = {"content-type": content_type, "authorization": f"Bearer {token or table.tokens[1]}"}
    body = b64encode(body) if content_type == TEXT else body
    return http.stream("POST", TABLES + "WatchTable", content=body, headers=headers)


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        (BINARY, frame(LITS)),
        ("application/grpc-web", frame(LITS)),
        ("Application/gRPC-Web+proto; charset=utf-8", frame(LITS)),
        (TEXT, b64encode(frame(LITS))),
        (TEXT + "+proto", b64encode(frame(LITS)[:5]) + b64encode(LITS)),
    ],
)
async def test_a_unary_call_answers_as_grpc_does(api, http, content_type, body):
    message, trailers = await call(http, GET_GAME, body, content_type)
    assert rules_pb2.GetGameResponse.FromString(message) == await api.get_game(game="lits")
    assert trailers == {"grpc-status": "0"}


async def test_messages_may_be_json(http):
    message, _ = await call(http, GET_GAME, frame(b'{"game": "lits"}'), "application/grpc-web+json")
    assert json.loads(message) == (await http.get("/v1/games/lits")).json()


async def test_a_refusal_has_its_details_and_keeps_the_callers_text_out_of_the_trailers(http):
    request = rules_pb2.GetGameRequest(game="é\r\ngrpc-status: 0").SerializeToString()
    failure = failure_in(await call(http, GET_GAME, frame(request), **{"accept-language": "ja"}))
    assert (failure.code, failure.reason) == ("NOT_FOUND", "UNKNOWN_GAME")


@pytest.mark.parametrize(
    ("path", "body", "content_type", "reason"),
    [
        (GET_GAME, b"", BINARY, "MALFORMED_REQUEST"),
        (GET_GAME, frame(LITS)[:-1], BINARY, "MALFORMED_REQUEST"),
        (GET_GAME, frame(LITS) * 2, BINARY, "MALFORMED_REQUEST"),
        (GET_GAME, frame(b"\xff"), BINARY, "MALFORMED_REQUEST"),
        (GET_GAME, frame(LITS), TEXT, "MALFORMED_REQUEST"),
        (GET_GAME, frame(LITS, flags=1), BINARY, "COMPRESSED_REQUEST"),
        (GET_GAME, frame(bytes(MAX_REQUEST_BYTES + 1)), BINARY, "REQUEST_TOO_LARGE"),
        (GET_GAME + "s", frame(b""), BINARY, "UNKNOWN_METHOD"),
        ("/v1/tables", frame(b""), BINARY, "UNKNOWN_METHOD"),
        (TABLES + "PlayTable", frame(b""), BINARY, "CLIENT_STREAMING"),
    ],
    ids=lambda value: str(value[:12]),
)
async def test_a_bad_request_is_refused_by_name(http, path, body, content_type, reason):
    assert failure_in(await call(http, path, body, content_type)).reason == reason


async def test_base64_does_not_count_against_the_size_limit(http):
    unknown_field = b"\x7a\xc0\x84\x3d" + bytes(1_000_000)
    *_, trailers = await call(http, GET_GAME, b64encode(frame(LITS + unknown_field)), TEXT)
    assert trailers == {"grpc-status": "0"}


async def test_another_protocol_on_a_methods_path_is_told_what_to_use(http):
    response = await http.post(GET_GAME, json={"game": "lits"})
    assert response.json()["error"]["details"][0]["reason"] == "NOT_GRPC_WEB"


@pytest.mark.parametrize("content_type", [BINARY, TEXT])
async def test_a_watch_streams_each_version_and_ends_with_the_game(api, http, content_type):
    table = await open_table(api)
    async with watching(http, table, content_type) as response:
        frames = frames_of(response)
        assert tables_pb2.WatchTableResponse.FromString(await anext(frames)).snapshot
        for notation in MOVES:
            await table.play(notation)
            update = tables_pb2.WatchTableResponse.FromString(await anext(frames))
            assert (update.move.notation, update.table.viewer_seat) == (notation, 1)
        assert [each async for each in frames] == [{"grpc-status": "0"}]


async def test_a_stream_that_fails_midway_says_why(embedded_site, api, http):
    table = await open_table(api)
    async with watching(http, table) as response:
        frames = frames_of(response)
        await anext(frames)
        await api.issue_seat_token(table_id=table.id, seat=1)
        assert failure_in([each async for each in frames][-1:]).reason == "BAD_CREDENTIAL"


async def test_credentials_and_limits_are_those_of_every_transport(tmp_path):
    async with open_site(data_dir=tmp_path, token_rate_limit=1, token_stream_limit=1) as site:
        refused = await call(site.http, GET_GAME, frame(LITS), authorization="")
        assert failure_in(refused).reason == "NO_CREDENTIAL"

        table = await open_table(site.api)

        async def first_frame():
            async with watching(site.http, table) as response:
                return await anext(frames_of(response))

        async with watching(site.http, table):
            assert failure_in([await first_frame()]).reason == "TOO_MANY_STREAMS"

        async def can_watch_again():
            return isinstance(await first_frame(), bytes)

        await eventually(can_watch_again, "the stream that was left to be closed")

        token = {"authorization": f"Bearer {table.tokens[2]}"}
        while len(frames := await call(site.http, GET_GAME, frame(LITS), **token)) == 2:
            pass
        assert failure_in(frames).reason == "TOO_MANY_CALLS"
        assert int(frames[0]["grpc-retry-pushback-ms"]) > 0


async def test_only_a_listed_origin_may_call(tmp_path):
    listed = "https://games.example"
    async with open_site(data_dir=tmp_path, api_keys="", cors_origins=listed) as site:
        del site.http.headers["authorization"]
        preflight = await site.http.options(GET_GAME, headers={"origin": listed})
        assert preflight.headers["access-control-allow-origin"] == listed
        assert len(await call(site.http, GET_GAME, frame(LITS), origin=listed)) == 2
        foreign = await call(site.http, GET_GAME, frame(LITS), origin="https://other.example")
        assert failure_in(foreign).reason == "FOREIGN_ORIGIN"
