"""Upgrades that must not disturb a running release."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

from harness.programs import ROOT, program
from tests.helm.chart import CHART, released_chart, render
from tests.helm.manifests import pod_of
from tests.helm.releases import call, pass_helm_test, release

pytestmark = pytest.mark.integration

AUTOSCALING = {"autoscaling": {"enabled": True}}
FIRST_RELEASES_OPTIONS = {
    "auth": {"apiKeys": ["first", "second"]},
    "extraEnv": [{"name": "RULEKEEPER_MAX_CONNECTIONS", "value": "500"}],
    "ingress": {
        "enabled": True,
        "className": "public",
        "http": {"host": "a.example", "annotations": {"example.com/timeout": "60"}},
        "grpc": {"host": "b.example", "tlsSecret": "edge"},
    },
    "metrics": {"serviceMonitor": {"enabled": True, "labels": {"release": "monitoring"}}},
    "networkPolicy": {"enabled": True},
    "podLabels": {"team": "games"},
    **AUTOSCALING,
}


@pytest.fixture(scope="module")
def old_chart(tmp_path_factory):
    return released_chart(tmp_path_factory.mktemp("first-release"))


def replicas(namespace):
    return namespace.get("deployments/rulekeeper", "apps/v1")["spec"]["replicas"]


def autoscale(namespace, number):
    """The autoscaler changes the number through the same subresource."""
    namespace.kubectl("scale", "deployment/rulekeeper", f"--replicas={number}")


def test_the_first_releases_values_give_the_same_objects_around_the_pods(old_chart):
    values = yaml.safe_load((old_chart / "values.yaml").read_text())
    assert render(values).keys() == render().keys()

    old, new = render(FIRST_RELEASES_OPTIONS, chart=old_chart), render(FIRST_RELEASES_OPTIONS)
    changed = {name for name in old if old[name] != new.get(name)}
    assert changed == {
        *("Deployment/rulekeeper", "StatefulSet/rulekeeper-redis"),
        *("Secret/rulekeeper", "Pod/rulekeeper-test"),
    }


def test_the_first_release_is_upgraded_with_its_own_defaults_and_rolled_back(
    namespace, node, old_chart
):
    release(namespace, "install", FIRST_RELEASES_OPTIONS, chart=old_chart)
    autoscale(namespace, 4)
    release(namespace, "upgrade", None, "--reuse-values")
    assert replicas(namespace) == 4

    template = pod_of(namespace.get("deployments/rulekeeper", "apps/v1"))
    node.start(namespace.pod("redis")).become_ready()
    server = node.start(namespace.pod_like(template)).become_ready()
    assert server.variables["RULEKEEPER_MAX_CONNECTIONS"] == "500"
    assert call(node, server, "/v1/games", key="first")
    assert "REST, gRPC and the store work" in pass_helm_test(node)

    namespace.helm("rollback", "rulekeeper")
    assert replicas(namespace) == 4


@pytest.mark.parametrize("server_side", ["true", "false"], ids=["as Helm 4", "as Helm 3"])
def test_turning_autoscaling_on_takes_no_pod_away(namespace, server_side):
    def upgrade(values):
        release(namespace, "upgrade", values, "--reset-values")
        return replicas(namespace)

    release(namespace, "install", {"replicaCount": 5}, f"--server-side={server_side}")
    assert upgrade(AUTOSCALING) == 5
    assert upgrade(AUTOSCALING) == 5
    autoscale(namespace, 7)
    assert upgrade(AUTOSCALING) == 7
    assert upgrade(AUTOSCALING | {"image": {"tag": "next"}}) == 7


def test_once_the_autoscaler_has_acted_helm_leaves_the_number_to_it(namespace):
    release(namespace, "install", {"replicaCount": 0})
    release(namespace, "upgrade", AUTOSCALING)
    assert replicas(namespace) == 2  # an autoscaler leaves a Deployment with no pods alone

    autoscale(namespace, 3)
    for _ in range(2):
        release(namespace, "upgrade", AUTOSCALING)
    autoscale(namespace, 4)
    namespace.helm("rollback", "rulekeeper")
    assert replicas(namespace) == 4

    release(namespace, "upgrade", {"replicaCount": 6}, "--reset-values", "--force-conflicts")
    assert replicas(namespace) == 6


@pytest.mark.parametrize("side", ["client", "server"])
def test_the_documented_handover_keeps_the_pods_of_a_rendered_chart(namespace, side):
    page = (ROOT / "docs/kubernetes.md").read_text()
    handover = re.search(rf"# If you apply on the {side}'s side.*\n([^#`]*)", page)[1]
    cache = namespace.cluster.kubeconfig.with_name("cache")
    script = f"""set -e -o pipefail
        PATH={Path(program("jq")).parent}:$PATH
        kubectl() {{ '{program("kubectl")}' -n {namespace.name} --cache-dir={cache} "$@"; }}
        apply() {{
            '{program("helm")}' template rulekeeper '{CHART}' -n {namespace.name} --set "$1" \\
                --show-only templates/deployment.yaml |
                kubectl apply --server-side={str(side == "server").lower()} -f -
        }}
        apply replicaCount=5
        {handover}
        apply autoscaling.enabled=true"""
    subprocess.run(["bash", "-c", script], env=namespace.cluster.environment, check=True)
    assert replicas(namespace) == 5
