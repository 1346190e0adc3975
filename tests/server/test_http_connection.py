"""Where a request's body starts and ends, with and without an offer to upgrade."""

import asyncio
import json
import re
import ssl
import subprocess
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import httpx
import pytest

from harness.programs import WAIT_TIMEOUT, program, wait_for
from tests.limits.wire import MIB, NEW_GAME, answer_to, head, wire_to
from tests.server.test_tls import files_in, issue
from tests.support.observing import complaints, logged
from tests.support.replicas import API_KEY, Replica

H2C = ("Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAMAAABkAAQCAAAA")
WEBSOCKET = ("connection: keep-alive, upgrade", "upgrade: websocket", "x-empty:")
OTHER = ("upgrade: TLS/1.2", "upgrade: other/1", "connection: upgrade")
CHUNKED = "transfer-encoding: chunked"
CLOSE = "connection: close"
BODY = b'{"game": "lits"}'
LENGTH = f"content-length: {len(BODY)}"
CHUNKS = b"6\r\n%s\r\na\r\n%s\r\n0\r\n\r\n" % (BODY[:6], BODY[6:])
LAST_REQUEST = head("GET", "/healthz", CLOSE)

each_framing = pytest.mark.parametrize(
    ("framing", "body"), [(LENGTH, BODY), (CHUNKED, CHUNKS)], ids=["length", "chunked"]
)
with_and_without_offer = pytest.mark.parametrize("offer", [(), H2C], ids=["plain", "h2c"])


@pytest.fixture(scope="module")
def replica(tmp_path_factory):
    with Replica(tmp_path_factory.mktemp("framing"), api_keys=API_KEY) as replica:
        yield replica


@pytest.fixture
def quiet(replica):
    """The server, which may log no warning during the test."""
    earlier = complaints(replica)
    yield replica
    assert complaints(replica) == earlier


def statuses_in(answer):
    return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d{3}) ", answer)]


async def reply_from(reader):
    async with asyncio.timeout(WAIT_TIMEOUT):
        headers = await reader.readuntil(b"\r\n\r\n")
        length = int(re.search(rb"content-length: (\d+)", headers)[1])
        return json.loads(await reader.readexactly(length))


@each_framing
@pytest.mark.parametrize("offer", [H2C, WEBSOCKET, OTHER], ids=["h2c", "websocket", "other"])
async def test_an_offer_is_declined_and_the_connection_serves_on(quiet, offer, framing, body):
    start = head("POST", NEW_GAME, *offer, framing)
    whole = start + body
    async with wire_to(quiet.http) as wire:
        for pieces in [whole], [start, body], [bytes([byte]) for byte in whole]:
            await wire.send(*pieces, pause=0.001)
            assert (await reply_from(wire.reader))["state"]["game"] == "lits"
        await wire.send(head("GET", "/v1/games/lits", *offer))
        assert (await reply_from(wire.reader))["game"]["id"] == "lits"
        assert statuses_in(await wire.answer_to(LAST_REQUEST)) == [200]


@each_framing
@with_and_without_offer
async def test_a_client_that_expects_100_continue_gets_it(quiet, offer, framing, body):
    async with wire_to(quiet.http) as wire:
        await wire.send(head("POST", NEW_GAME, *offer, framing, "expect: 100-continue"))
        assert await wire.reader.readuntil(b"\r\n\r\n") == b"HTTP/1.1 100 Continue\r\n\r\n"
        await wire.send(body)
        assert (await reply_from(wire.reader))["state"]["game"] == "lits"
        assert statuses_in(await wire.answer_to(LAST_REQUEST)) == [200]


async def test_100_continue_comes_even_before_a_refusal_and_the_connection_serves_on(quiet):
    async with wire_to(quiet.http) as wire:
        await wire.send(head("POST", "/v1/nothing", LENGTH, "expect: 100-continue"))
        assert await wire.reader.readuntil(b"\r\n\r\n") == b"HTTP/1.1 100 Continue\r\n\r\n"
        assert (await reply_from(wire.reader))["error"]["code"] == 404
        assert statuses_in(await wire.answer_to(BODY + LAST_REQUEST)) == [200]


@pytest.mark.parametrize(("path", "status"), [(NEW_GAME, 429), ("/v1/nothing", 404)])
def test_a_last_reply_reaches_a_client_that_sends_its_whole_body_first(quiet, path, status):
    # urllib asks for the connection to be closed, and this is more than the kernel buffers.
    with pytest.raises(HTTPError) as refusal:
        build_opener(ProxyHandler({})).open(quiet.http + path, b" " * 16 * MIB)
    assert json.load(refusal.value)["error"]["code"] == status


async def test_a_connection_that_is_to_close_does_so_when_a_refused_body_ends(quiet):
    async with wire_to(quiet.http) as wire:
        await wire.send(head("POST", "/v1/nothing", LENGTH, CLOSE))
        assert (await reply_from(wire.reader))["error"]["code"] == 404
        assert await wire.answer_to(BODY + LAST_REQUEST) == b""


async def test_an_offer_changes_no_limit(quiet):
    for size, status in (MIB, 200), (MIB + 1, 429):
        async with wire_to(quiet.http) as wire:
            start = head("POST", NEW_GAME, *H2C, f"content-length: {size}")
            await wire.send(start + BODY.ljust(size))
            assert statuses_in(await wire.reader.readline()) == [status]
    answer = await answer_to(quiet, head("GET", "/healthz", *H2C, "x: " + "a" * 2**16))
    assert statuses_in(answer) == [431]


@pytest.mark.parametrize(
    ("verb", "path", "status"),
    [("POST", NEW_GAME, 400), ("GET", "/v1/games", 200), ("POST", "/v1/nothing", 404)],
)
async def test_a_body_that_looks_like_a_request_is_not_run(quiet, verb, path, status):
    inner = head("GET", "/v1/games", "x-request-id: inner")
    async with wire_to(quiet.http) as wire:
        await wire.send(head(verb, path, *H2C, f"content-length: {len(inner)}"), inner, pause=0.05)
        reply = await reply_from(wire.reader)
        assert reply.get("error", {"code": 200})["code"] == status
        assert (await wire.answer_to(LAST_REQUEST)).endswith(b"\r\n\r\nok\n")
    assert not logged(quiet, "call", request_id="inner")


@pytest.mark.parametrize("behind", [head("GET", "/v1/games", *H2C), b"\0 no request"])
async def test_what_is_sent_behind_a_request_does_not_cost_it_its_reply(quiet, behind):
    answer = await answer_to(quiet, head("POST", NEW_GAME, *H2C, LENGTH) + BODY + behind)
    assert statuses_in(answer) == [200]
    assert b'"game":"lits"' in answer


async def test_a_trailer_is_not_taken_for_a_header(quiet):
    chunks = CHUNKS.removesuffix(b"\r\n") + b"authorization: Bearer other\r\n\r\n"
    answer = await answer_to(quiet, head("POST", NEW_GAME, CHUNKED, CLOSE) + chunks)
    assert statuses_in(answer) == [200]


async def test_connect_is_refused(quiet):
    assert statuses_in(await answer_to(quiet, head("CONNECT", "/v1/games"))) == [400]


@with_and_without_offer
@pytest.mark.parametrize(
    ("framing", "part"),
    [
        ((LENGTH,), b""),
        ((LENGTH,), b"{}"),
        ((CHUNKED,), b"2\r\n{}\r\n"),
        ((CHUNKED,), b"no size\r\n"),
        ((CHUNKED, LENGTH), CHUNKS),
        (("transfer-encoding: gzip",), b"{}"),
    ],
)
async def test_a_request_whose_body_does_not_arrive_changes_nothing(replica, offer, framing, part):
    thumb = {"player_id": "ann", "target_id": "bob"}
    async with replica.api() as api:
        await api.set_thumb(**thumb, thumb="THUMB_UP")
        before = await api.get_thumb(**thumb)
        for verb, path in ("PUT", "thumbs/bob"), ("DELETE", "reputation"):
            async with wire_to(replica.http) as wire:
                await wire.send(head(verb, f"/v1/players/ann/{path}", *offer, *framing) + part)
                await api.list_games()  # lets the server read it before the connection ends
                if not wire.reader.at_eof():
                    wire.writer.write_eof()
                assert statuses_in(await wire.answer_to()) in ([], [400])
        assert await api.get_thumb(**thumb) == before


async def test_head_on_a_stream_ends_after_the_headers(quiet):
    async with quiet.api() as api:
        table_id = (await api.create_table(game="lits")).table.id
    path = f"/v1/tables/{table_id}:watch"
    answer = await answer_to(quiet, head("HEAD", path, "x-request-id: head"))
    headers, _, body = answer.partition(b"\r\n\r\n")
    assert (statuses_in(headers), body) == ([200], b"")
    assert b"content-type: text/event-stream" in headers
    wait_for(lambda: logged(quiet, "call", request_id="head", code="OK"), "the stream to end")
    assert statuses_in(await answer_to(quiet, head("HEAD", "/v1/tables/x:watch", CLOSE))) == [404]


def test_an_offer_over_tls_is_declined(tmp_path):
    context = ssl.create_default_context(cadata=issue(tmp_path).cert_pem.bytes().decode())
    offer = dict(header.split(": ") for header in H2C)
    with (
        Replica(tmp_path, **files_in(tmp_path)) as replica,
        httpx.Client(verify=context, trust_env=False, headers=offer) as client,
    ):
        for content in BODY, iter([BODY[:6], BODY[6:]]):
            response = client.post(replica.http + NEW_GAME, content=content)
            assert response.json()["state"]["game"] == "lits"
        assert complaints(replica) == []


@pytest.mark.parametrize("header", ["accept: */*", CHUNKED, "expect: 100-continue"])
def test_curl_with_http2_is_served(quiet, header):
    command = [program("curl"), "-sS", "--http2", "--noproxy", "*", "-d", BODY, "-H", header]
    command += ["-H", f"authorization: Bearer {API_KEY}", quiet.http + NEW_GAME]
    output = subprocess.check_output(command, timeout=WAIT_TIMEOUT)
    assert json.loads(output)["state"]["game"] == "lits"


@pytest.mark.integration
def test_javas_http_client_is_served(quiet):
    # Only a JDK can run a source file, and a JRE may come first on PATH.
    java = Path(program("javac")).resolve().with_name("java")
    command = [java, Path(__file__).with_name("CreateTables.java"), quiet.http, API_KEY]
    lines = subprocess.check_output(command, text=True, timeout=WAIT_TIMEOUT).splitlines()
    assert [json.loads(line)["table"]["game"] for line in lines] == ["lits"] * 4
