import json
import re
from importlib.metadata import version

import pytest
import yaml

from harness.programs import ROOT
from rulekeeper.api import reasons
from rulekeeper.cli.flags import variable_of
from rulekeeper.server.settings import Settings
from tests.helm.chart import ALL_OPTIONS, CHART, helm, render


@pytest.fixture(scope="module", params=[None, ALL_OPTIONS], ids=["default", "all options"])
def objects(request):
    return render(request.param)


def pods_in(objects):
    pods = [
        each["spec"]["template"] for each in objects.values() if "template" in each.get("spec", {})
    ]
    return [*pods, objects["Pod/rulekeeper-test"]]


def selected(selector, candidates):
    return [each for each in candidates if selector.items() <= each["metadata"]["labels"].items()]


def test_the_chart_is_clean_and_has_the_packages_version():
    helm("lint", "--strict", CHART, values=ALL_OPTIONS)
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version("rulekeeper")


def test_each_service_leads_to_ports_of_one_kind_of_pod(objects):
    for name in "rulekeeper", "rulekeeper-headless", "rulekeeper-redis":
        service = objects[f"Service/{name}"]["spec"]
        (pod,) = selected(service["selector"], pods_in(objects))
        ports = {p["name"]: p["containerPort"] for p in pod["spec"]["containers"][0]["ports"]}
        assert all(ports[port["targetPort"]] == port["port"] for port in service["ports"])


def test_the_budget_and_the_spread_are_of_the_servers_alone(objects):
    server = objects["Deployment/rulekeeper"]["spec"]["template"]
    selectors = [each["labelSelector"] for each in server["spec"]["topologySpreadConstraints"]]
    for selector in objects["PodDisruptionBudget/rulekeeper"]["spec"]["selector"], *selectors:
        assert selected(selector["matchLabels"], pods_in(objects)) == [server]


@pytest.mark.parametrize("apart", [False, True])
def test_the_service_monitor_scrapes_each_pod_once(apart):
    objects = render({"metrics": {"separatePort": apart, "serviceMonitor": {"enabled": True}}})
    monitor = objects["ServiceMonitor/rulekeeper"]["spec"]
    services = [each for each in objects.values() if each["kind"] == "Service"]
    (service,) = selected(monitor["selector"]["matchLabels"], services)
    ports = {port["name"]: port["port"] for port in service["spec"]["ports"]}
    assert ports[monitor["endpoints"][0]["port"]] == (9090 if apart else 8080)


def test_every_variable_in_the_chart_the_image_and_the_compose_file_is_a_setting(objects):
    files = [(ROOT / name).read_text() for name in ("Dockerfile", "compose.yaml")]
    used = set(re.findall(r"RULEKEEPER_\w+", json.dumps([objects, files])))
    assert used <= set(map(variable_of, Settings.model_fields))


def test_the_pods_are_replaced_when_their_keys_or_packs_change_and_not_otherwise():
    def pod(values=None):
        return json.dumps(render(values)["Deployment/rulekeeper"]["spec"]["template"])

    keys, packs = (
        [{"auth": {"apiKeys": [key]}} for key in "ab"],
        [{"packs": {"files": {"a.toml": text}}} for text in "ab"],
    )
    assert len({pod(values) for values in (None, None, *keys, *packs)}) == 5


def test_nginx_is_told_not_to_count_a_whole_grpc_stream_as_one_body():
    objects = render(ALL_OPTIONS)
    sizes = [
        objects[f"Ingress/rulekeeper-{port}"]["metadata"]["annotations"].get(
            "nginx.ingress.kubernetes.io/proxy-body-size"
        )
        for port in ("grpc", "http")
    ]
    assert sizes == ["0", None]


def test_the_throttling_alert_counts_every_refusal_for_load():
    counted = re.search(r'reason=~"(.*)"', (CHART / "files/alerts.yaml").read_text())[1]
    limits = (reasons.TOO_MANY_CALLS, reasons.TOO_MANY_STREAMS, reasons.TOO_MUCH_UNREAD)
    assert set(counted.split("|")) == {reason.name for reason in limits}


@pytest.mark.parametrize("release", ["a" * 53, "2026", "games.example"])
def test_any_release_name_gives_valid_service_names(release):
    objects = render(release=release).values()
    names = [each["metadata"]["name"] for each in objects if each["kind"] == "Service"]
    assert len(set(names)) == 3
    assert all(re.fullmatch(r"[a-z][-a-z0-9]{0,62}", name) for name in names)


@pytest.mark.parametrize(
    ("assignments", "message"),
    [
        ("redis.enabled=false", "Several replicas need Redis"),
        ("redis.enabled=false,replicaCount=1,autoscaling.enabled=true", "Several replicas need"),
        ("replicas=3", "replicas"),
        ("server.tableTtl=a month", "tableTtl"),
        ("tls.enabled=true", "tls.existingSecret"),
        ("tls.existingSecret=certificate", "tls.enabled"),
        ("ingress.enabled=true", "needs ingress.http.host"),
        ("auth.apiKeys={a},auth.existingSecret=mine", "not both"),
        ("externalRedis.url=cache:6379", "url"),
        ("externalRedis.url=redis://:password@cache", "would show in the Deployment"),
        ("externalRedis.url=redis://:pass/word@cache", "would show in the Deployment"),
        ("externalRedis.existingSecret=cache", "no URL"),
        ("extraEnv[0].name=RULEKEEPER_API_KEYS", "auth.apiKeys"),
        ("extraEnv[0].name=RULEKEEPER_HTTP_PORT", "service.httpPort"),
        ("extraEnv[0].name=RULEKEEPER_SHUTDOWN_GRACE", "server.shutdownGraceSeconds"),
        ("extraEnv[0].name=RULEKEEPER_REDIS_PASSWORD", "redis.existingSecret"),
        ("extraEnv[0].name=RULEKEEPER_REDIS_URL", "externalRedis.url"),
        ("service.httpPort=50051", "must differ"),
        ("externalRedis.url=redis://cache,networkPolicy.enabled=true", "networkPolicy.egress"),
    ],
)
def test_values_that_cannot_work_are_refused_before_anything_is_installed(assignments, message):
    done = helm("template", CHART, "--set", assignments, check=False)
    assert done.returncode
    assert message in done.stderr
