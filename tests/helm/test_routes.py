"""The Ingresses and Gateway API routes as rendered. test_traefik.py sends calls through them."""

import pytest

from tests.helm.chart import ALL_OPTIONS, CHART, helm, render
from tests.helm.manifests import pod_of, variables_of

HOSTS = {"enabled": True, "http": {"host": "a.example"}, "grpc": {"host": "b.example"}}
NGINX = "nginx.ingress.kubernetes.io/"
TRAEFIK = "traefik.ingress.kubernetes.io/service."


def annotations(each):
    return each["metadata"].get("annotations", {})


def service_behind(objects, port):
    [rule] = objects[f"Ingress/rulekeeper-{port}"]["spec"]["rules"]
    return objects[f"Service/{rule['http']['paths'][0]['backend']['service']['name']}"]


def gateway(http, grpc, **grpc_options):
    routes = {"http": {"hostnames": [http]}, "grpc": {"hostnames": [grpc], **grpc_options}}
    return {"gatewayApi": {"enabled": True, "parentRefs": [{"name": "public"}], **routes}}


def test_nginx_is_told_the_protocols_and_not_to_count_a_whole_stream_as_one_body():
    objects = render({"ingress": HOSTS | {"className": "public"}})
    assert annotations(objects["Ingress/rulekeeper-http"]) == {f"{NGINX}backend-protocol": "HTTP"}
    assert annotations(objects["Ingress/rulekeeper-grpc"]) == {
        f"{NGINX}backend-protocol": "GRPC",
        f"{NGINX}proxy-body-size": "0",
    }
    assert service_behind(objects, "grpc") == objects["Service/rulekeeper"]


def test_another_controller_gets_only_the_operators_annotations():
    grpc = HOSTS["grpc"] | {"serviceAnnotations": {"example.com/protocol": "h2"}}
    objects = render({"ingress": HOSTS | {"controller": "none", "grpc": grpc}})
    assert "nginx" not in str(objects)
    assert annotations(service_behind(objects, "grpc")) == grpc["serviceAnnotations"]
    assert service_behind(objects, "http") == objects["Service/rulekeeper"]


def test_traefik_is_told_of_the_servers_tls_and_keeps_its_options():
    transport = {f"{TRAEFIK}serverstransport": "private@file"}
    objects = render(
        {
            "ingress": HOSTS | {"controller": "traefik"},
            "tls": ALL_OPTIONS["tls"],
            "service": {"annotations": transport | {"example.com/dns": "a.example"}},
        }
    )
    for port in "http", "grpc":
        expected = transport | {f"{TRAEFIK}serversscheme": "https"}
        assert annotations(service_behind(objects, port)) == expected


def test_a_route_has_its_own_parents_path_and_filters():
    objects, given = render(ALL_OPTIONS), ALL_OPTIONS["gatewayApi"]
    http, grpc = objects["HTTPRoute/rulekeeper-http"], objects["GRPCRoute/rulekeeper-grpc"]
    assert http["spec"]["parentRefs"] == given["parentRefs"]
    assert grpc["spec"]["parentRefs"] == given["grpc"]["parentRefs"]
    [rule] = http["spec"]["rules"]
    assert rule["filters"][1:] == given["http"]["filters"]
    assert rule["timeouts"] == {"request": "1h"}

    [path] = objects["Ingress/rulekeeper-grpc"]["spec"]["rules"][0]["http"]["paths"]
    assert path["path"] == ALL_OPTIONS["ingress"]["grpc"]["path"]


@pytest.mark.parametrize(("given", "timeouts"), [({}, {"request": "0s"}), ({"timeout": ""}, None)])
def test_a_route_lets_streams_last_and_exposes_no_metrics(given, timeouts):
    values = gateway("a.example", "a.example", kind="HTTPRoute")
    objects = render({"gatewayApi": values["gatewayApi"] | given})
    for port in "http", "grpc":
        [rule] = objects[f"HTTPRoute/rulekeeper-{port}"]["spec"]["rules"]
        assert rule.get("timeouts") == timeouts
    server = pod_of(objects["Deployment/rulekeeper"])["spec"]
    assert "RULEKEEPER_METRICS_PORT" in variables_of(server)


@pytest.mark.parametrize(
    ("values", "clashes"),
    [
        (gateway("a.example", "a.example"), True),
        (gateway("*.example", "a.b.example"), True),
        (gateway("a.example", "*.example"), True),
        (gateway("a.example", "*.a.example"), False),
        (gateway("a.example", "a.example", parentRefs=[{"name": "private"}]), False),
    ],
)
def test_routes_of_two_kinds_cannot_share_a_hostname_on_one_listener(values, clashes):
    done = helm("template", CHART, values=values, check=False)
    assert bool(done.returncode) == ("gatewayApi.grpc.kind=HTTPRoute" in done.stderr) == clashes
