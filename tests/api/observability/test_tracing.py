"""OpenTelemetry spans, as a real server sends them over OTLP."""

import subprocess
import sys
from contextlib import asynccontextmanager, closing

import grpc
import pexpect
import pytest

from harness.programs import WAIT_TIMEOUT, free_port, program
from rulekeeper.server.sockets import StartupError
from tests.support.client import Api, refused
from tests.support.observing import complaints, get, logged
from tests.support.otlp import attributes_of, receiving
from tests.support.replicas import API_KEY, Replica
from tests.support.site import open_site
from tests.support.tables import MOVES, open_table, seated

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
BACKEND = {"authorization": f"Bearer {API_KEY}"}


@pytest.fixture
def receiver(monkeypatch):
    with receiving() as receiver:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.endpoints["http/protobuf"])
        monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "20")
        yield receiver


@asynccontextmanager
async def traced_server(folder, **settings):
    with Replica(folder, api_keys=API_KEY, bot_effort=1, **settings) as replica:
        async with grpc.aio.insecure_channel(replica.grpc) as channel:
            yield replica, Api(channel, API_KEY)


@pytest.mark.parametrize("protocol", ["grpc", "http/protobuf"])
async def test_a_call_joins_its_callers_trace(receiver, monkeypatch, tmp_path, protocol):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.endpoints[protocol])
    monkeypatch.setenv("OTEL_RESOURCE_ATTRIBUTES", "deployment.environment.name=test")
    async with traced_server(tmp_path) as (replica, api):
        table = await open_table(api)
        headers = BACKEND | {"traceparent": f"00-{TRACE}-{PARENT}-01", "x-request-id": "mine"}
        get(f"{replica.http}/v1/tables/{table.id}", headers=headers).raise_for_status()
        [created], [read] = receiver.named("/CreateTable"), receiver.named("/GetTable")
        assert not complaints(replica)

    assert (read.trace_id.hex(), read.parent_span_id.hex()) == (TRACE, PARENT)
    assert read.kind == read.SPAN_KIND_SERVER
    assert attributes_of(read) == {
        "rpc.system.name": "grpc",
        "rpc.method": "rulekeeper.v1.TableService/GetTable",
        "rpc.response.status_code": "OK",
        "rulekeeper.request_id": "mine",
        "rulekeeper.transport": "rest",
        "rulekeeper.table_id": table.id,
    }
    assert "commit sqlite" in [span.name for span in receiver.children_of(created)]
    assert logged(replica, "call", trace_id=created.trace_id.hex(), span_id=created.span_id.hex())
    resource = attributes_of(receiver.batches[0].resource)
    assert resource["service.name"] == "rulekeeper"
    assert resource["deployment.environment.name"] == "test"


async def test_streams_and_bots_are_traced_and_no_span_holds_a_secret(
    receiver, tmp_path, own_redis
):
    async with traced_server(tmp_path, redis_url=own_redis.url) as (_, api):
        token = (await api.issue_player_token(player_id="ann-the-player")).token
        table = await open_table(api, seats=[*seated("ann-the-player"), {"bot": "search"}])
        stream = api.holding(token).play_table()
        for table_id in (table.id, table.tokens[1]):  # a token in the wrong field, by mistake
            await stream.send(play={"table_id": table_id, "move": {"notation": MOVES[0]}})
            await stream.next()
        with refused("INVALID_ARGUMENT"):
            await table.seat(1).play("a-typed-secret")
        with refused("NOT_FOUND"):
            await api.get_table(table_id=table.tokens[1])
        await stream.call.done_writing()
        await stream.rest()
        [whole], [turn] = receiver.named("/PlayTable"), receiver.named("bot turn")
        [mistake], [move, _] = receiver.named("/PlayMove"), receiver.named("PlayTable move", 2)

    assert [link.span_id for link in move.links] == [whole.span_id]
    assert not receiver.children_of(whole)
    assert "commit redis" in [span.name for span in receiver.children_of(move)]
    assert [link.span_id for link in turn.links] == [move.span_id]
    [search] = [span for span in receiver.children_of(turn) if span.name == "bot search"]
    assert attributes_of(search)["rulekeeper.game"] == "lits"
    assert attributes_of(mistake)["rpc.response.status_code"] == "INVALID_ARGUMENT"
    assert not mistake.status.code
    assert all(span.parent_span_id for span in receiver.spans if span.name.endswith(" redis"))
    sent = b"".join(batch.SerializeToString() for batch in receiver.batches)
    for secret in (API_KEY, token, table.tokens[1], "ann-the-player", MOVES[0], "a-typed-secret"):
        assert secret.encode() not in sent


async def test_a_store_that_fails_marks_its_span_and_the_calls(receiver, tmp_path, own_redis):
    async with traced_server(tmp_path, redis_url=own_redis.url) as (_, api):
        own_redis.kill()
        with refused("UNAVAILABLE"):
            await api.get_table(table_id="a" * 20)
        [call] = receiver.named("/GetTable")
    for span in (call, receiver.children_of(call)[0]):
        assert span.status.code == span.status.STATUS_CODE_ERROR
        assert not span.events
    assert attributes_of(call)["error.type"] == "STORE_UNAVAILABLE"


async def test_the_last_spans_are_sent_at_shutdown(receiver, monkeypatch, tmp_path):
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "600000")
    monkeypatch.setenv("OTEL_SERVICE_NAME", "referee")
    async with open_site(data_dir=tmp_path) as site:
        await site.api.list_games()
    assert receiver.named("/ListGames")
    assert attributes_of(receiver.batches[0].resource)["service.name"] == "referee"


async def test_a_collector_that_is_down_stops_no_call_and_no_exit(monkeypatch, tmp_path):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "600")
    async with traced_server(tmp_path) as (replica, api):
        assert (await api.list_games()).games
        replica.process.terminate()
        assert replica.process.wait(WAIT_TIMEOUT) == 0


@pytest.mark.parametrize("variable", ["OTEL_TRACES_EXPORTER", "OTEL_EXPORTER_OTLP_PROTOCOL"])
async def test_a_value_that_cannot_be_used_is_named(receiver, monkeypatch, tmp_path, variable):
    monkeypatch.setenv(variable, "zipkin")
    with pytest.raises(StartupError, match=f"{variable} must be .*, not zipkin"):
        async with open_site(data_dir=tmp_path):
            pass


def test_no_tracer_is_even_loaded_while_tracing_is_off():
    script = """if True:
        import os, sys
        import rulekeeper.cli.serve
        from rulekeeper.server.tracing import tracing_if_asked
        endpoint = {"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1"}
        for variables in (
            {},
            endpoint | {"OTEL_SDK_DISABLED": "TRUE"},
            {"OTEL_SDK_DISABLED": "", "OTEL_TRACES_EXPORTER": "none"},
        ):
            os.environ |= variables
            with tracing_if_asked(None):
                print("opentelemetry.sdk.trace" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False"] * 3


@pytest.mark.integration
@pytest.mark.parametrize("protocol", ["grpc", "http/protobuf"])
def test_the_collectors_own_receiver_takes_the_spans(monkeypatch, tmp_path, protocol):
    """otel-tui is the OpenTelemetry Collector, with a terminal for its exporter."""
    ports = {"grpc": free_port(), "http/protobuf": free_port()}
    flags = f"--host=127.0.0.1 --grpc={ports['grpc']} --http={ports['http/protobuf']}"
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{ports[protocol]}")
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "20")
    monkeypatch.setenv("TERM", "xterm")
    command = f"{program('otel-tui')} {flags} --disable-internal-metrics"
    with closing(pexpect.spawn(command, dimensions=(40, 300), timeout=WAIT_TIMEOUT)) as viewer:
        viewer.expect("Traces")
        with Replica(tmp_path) as replica:
            get(f"{replica.http}/v1/games").raise_for_status()
            assert viewer.expect_exact("rulekeeper.v1.RulesService/ListGames") == 0
