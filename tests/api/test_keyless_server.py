"""A server with no API key trusts only direct calls from its own machine."""

import re

import grpc
import httpx
import pytest
import yaml
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest

from harness.programs import ROOT
from rulekeeper.server.settings import Settings
from tests.limits.wire import answer_to, reason_of
from tests.support.client import Refused
from tests.support.replicas import API_KEY
from tests.support.site import open_site

FORWARDED = {"x-forwarded-for": "203.0.113.7"}


def get(server, path, headers):
    return httpx.get(server.http + path, headers=headers, trust_env=False)


@pytest.mark.parametrize(
    "header",
    [
        "Forwarded",
        "Via",
        "X-Forwarded-For",
        "X-Forwarded-Proto",
        "X_Forwarded_Host",
        "X-Original-Forwarded-For",
        "X-Real-IP",
        "CF-Connecting-IP",
        "True-Client-IP",
        "X-Envoy-External-Address",
    ],
)
def test_a_forwarded_call_is_refused_on_both_ports(server, header):
    response = get(server, "/v1/tables", {header: "203.0.113.7"})
    assert (response.status_code, reason_of(response)) == (403, "FORWARDED_CALL")

    with grpc.insecure_channel(server.grpc) as channel, pytest.raises(grpc.RpcError) as caught:
        channel.unary_unary("/rulekeeper.v1.TableService/ListTables")(
            b"", metadata=[(header.lower(), "203.0.113.7")]
        )
    refusal = Refused.from_error(caught.value)
    assert (refusal.code, refusal.reason) == ("PERMISSION_DENIED", "FORWARDED_CALL")
    assert refusal.metadata == {"evidence": header.lower()}


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_forwarded_reflection_is_refused(server, version):
    request = ServerReflectionRequest(list_services="").SerializeToString()
    method = f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
    with grpc.insecure_channel(server.grpc) as channel, pytest.raises(grpc.RpcError) as caught:
        next(channel.stream_stream(method)(iter([request]), metadata=tuple(FORWARDED.items())))
    assert Refused.from_error(caught.value).reason == "FORWARDED_CALL"


async def test_a_request_as_an_older_nginx_forwards_it_by_default_is_refused(server):
    answer = await answer_to(server, b"GET /v1/tables HTTP/1.0\r\nHost: 127.0.0.1:8080\r\n\r\n")
    assert answer.startswith(b"HTTP/1.1 403")
    assert b'"metadata":{"evidence":"HTTP/1.0"}' in answer


def test_the_refusal_says_why_and_what_to_do_in_both_languages(server):
    error = get(server, "/v1/tables", FORWARDED | {"accept-language": "ja"}).json()["error"]
    localized = error["details"][1]
    assert localized["locale"] == "ja"
    for text in error["message"], localized["message"]:
        for word in "x-forwarded-for", "RULEKEEPER_API_KEYS", "--allow-anonymous":
            assert word in text


def test_what_needs_no_trust_may_be_forwarded(server):
    issued = httpx.post(f"{server.http}/v1/players/ann:issueToken", trust_env=False).json()
    token = {"authorization": f"Bearer {issued['token']}"}
    assert get(server, "/v1/games", FORWARDED | token).status_code == 200
    assert get(server, "/readyz", FORWARDED).status_code == 200


@pytest.mark.parametrize("settings", [{"allow_anonymous": True}, {"api_keys": API_KEY}])
async def test_a_key_or_allow_anonymous_admits_a_forwarded_call(tmp_path, settings):
    async with open_site(data_dir=tmp_path, **{"api_keys": ""} | settings) as site:
        if "api_keys" not in settings:
            del site.http.headers["authorization"]
        assert (await site.http.get("/v1/tables", headers=FORWARDED)).status_code == 200


async def test_the_compose_file_keeps_both_checks(tmp_path):
    service = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["rulekeeper"]
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    settings = {
        name.removeprefix("RULEKEEPER_").lower(): re.sub(r"\$\{\w+:-(.*)\}", r"\1", value)
        for name, value in service["environment"].items()
        if name.startswith("RULEKEEPER_") and not name.endswith("_URL")
    }
    assert Settings(host="0.0.0.0", **settings).host == "0.0.0.0"  # as the image sets it

    async with open_site(data_dir=tmp_path, **settings) as site:
        del site.http.headers["authorization"]
        assert (await site.http.get("/v1/tables")).status_code == 200
        rebound = await site.http.get("/v1/tables", headers={"host": "other.example:8080"})
        assert reason_of(rebound) == "FOREIGN_HOST"
        assert reason_of(await site.http.get("/v1/tables", headers=FORWARDED)) == "FORWARDED_CALL"
