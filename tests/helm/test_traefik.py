"""A real Traefik reads the chart's Ingresses and routes from the API server, and carries calls."""

import json
import subprocess

import pytest

from harness.programs import program, wait_for
from rulekeeper.v1.rules_pb2 import GetGameResponse
from tests.api.rest.test_grpc_web import BINARY, GET_GAME, LITS, frame
from tests.helm.control_plane import GATEWAY_API
from tests.helm.releases import release
from tests.proxy.traefik import Traefik
from tests.support.replicas import API_KEY, Replica

pytestmark = pytest.mark.integration

WEB, GRPC = "www.games.example", "grpc.games.example"
AUTHORIZATION = ("-H", f"authorization: Bearer {API_KEY}")


@pytest.fixture(scope="module")
def replica(tmp_path_factory):
    with Replica(tmp_path_factory.mktemp("replica"), api_keys=API_KEY) as replica:
        yield replica


def point_services_at(namespace, replica):
    """Stand in for the pods. A loopback address is allowed only where a name is expected."""
    ports = {"grpc": replica.grpc, "http": replica.http}
    for service in namespace.get("services")["items"]:
        name = service["metadata"]["name"]
        namespace.cluster.create(
            f"/apis/discovery.k8s.io/v1/namespaces/{namespace.name}/endpointslices",
            name,
            labels={"kubernetes.io/service-name": name},
            addressType="FQDN",
            endpoints=[
                {"addresses": ["127.0.0.1"], "conditions": {"ready": True, "serving": True}}
            ],
            ports=[{"name": k, "port": int(v.rpartition(":")[2])} for k, v in ports.items()],
        )


def add_gateway(namespace, proxy):
    cluster, version = namespace.cluster, f"{GATEWAY_API}/v1"
    controller = {"controllerName": "traefik.io/gateway-controller"}
    cluster.create(
        f"/apis/{version}/gatewayclasses",
        namespace.name,
        apiVersion=version,
        kind="GatewayClass",
        spec=controller,
    )
    tls = {
        "mode": "Terminate",
        "certificateRefs": [{"group": "", "kind": "Secret", "name": "edge"}],
    }
    listener = {"name": "https", "port": proxy.port, "protocol": "HTTPS", "tls": tls}
    cluster.create(
        f"/apis/{version}/namespaces/{namespace.name}/gateways",
        "public",
        apiVersion=version,
        kind="Gateway",
        spec={"gatewayClassName": namespace.name, "listeners": [listener]},
    )


def controller(provider, namespace, folder):
    """Traefik, with the Secret `edge` holding its certificate."""
    source = f"{provider}: {{namespaces: [{namespace.name}]}}"
    changes = {"file: {filename: routes.yaml}": source}
    proxy = Traefik(folder, changes, KUBECONFIG=str(namespace.cluster.kubeconfig))
    namespace.add_secret("edge", {n: (folder / n).read_text() for n in ("tls.crt", "tls.key")})
    return proxy


def curl(proxy, path, *flags, body=None):
    command = [program("curl"), "-sS", "--fail", "--noproxy", "*", "--cacert", proxy.authority]
    command += ["--resolve", f"{WEB}:{proxy.port}:127.0.0.1", *AUTHORIZATION, *flags]
    url = f"https://{WEB}:{proxy.port}{path}"
    return subprocess.run([*command, url], input=body, capture_output=True, check=True).stdout


def check_every_protocol(proxy, grpc_host, prefix=""):
    table = json.loads(curl(proxy, f"{prefix}/v1/tables", "-d", '{"game": "lits"}'))["table"]

    move = json.dumps({"table_id": table["id"], "move": {"notation": "I a1 b1 c1 d1"}})
    command = [program("grpcurl"), "-cacert", proxy.authority, "-authority", grpc_host]
    command += [*AUTHORIZATION, "-d", move, proxy.address, "rulekeeper.v1.TableService/PlayMove"]
    assert json.loads(subprocess.check_output(command))["table"]["version"] == 2

    flags = ("-H", f"content-type: {BINARY}", "--data-binary", "@-")
    reply = curl(proxy, prefix + GET_GAME, *flags, body=frame(LITS))
    assert GetGameResponse.FromString(reply[5 : 5 + int.from_bytes(reply[1:5])]).game.id == "lits"


@pytest.mark.parametrize(
    ("http", "grpc"),
    [
        ({}, {"hostnames": [GRPC]}),
        ({}, {"hostnames": [WEB], "kind": "HTTPRoute"}),
        ({"path": "/referee"}, {"hostnames": [GRPC]}),
    ],
    ids=["two hostnames", "one hostname", "a prefix"],
)
def test_gateway_routes_carry_rest_grpc_and_grpc_web(namespace, replica, tmp_path, http, grpc):
    parent = {"group": GATEWAY_API, "kind": "Gateway", "name": "public"}
    routes = {"http": {"hostnames": [WEB], **http}, "grpc": grpc}
    release(
        namespace, "install", {"gatewayApi": {"enabled": True, "parentRefs": [parent], **routes}}
    )
    point_services_at(namespace, replica)

    with controller("kubernetesGateway", namespace, tmp_path) as proxy:
        add_gateway(namespace, proxy)
        wait_for(lambda: proxy.working_routes() == 3, "Traefik to read the routes")
        check_every_protocol(proxy, grpc["hostnames"][0], http.get("path", ""))


def test_ingresses_carry_rest_grpc_and_grpc_web(namespace, replica, tmp_path):
    hosts = {
        "http": {"host": WEB, "tlsSecret": "edge"},
        "grpc": {"host": GRPC, "tlsSecret": "edge"},
    }
    release(namespace, "install", {"ingress": {"enabled": True, "controller": "traefik", **hosts}})
    point_services_at(namespace, replica)

    with controller("kubernetesIngress", namespace, tmp_path) as proxy:
        wait_for(lambda: proxy.working_routes() == 2, "Traefik to read the Ingresses")
        check_every_protocol(proxy, GRPC)
