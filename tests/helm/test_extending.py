"""What an operator can add to the chart's objects."""

from base64 import b64decode

import pytest

from rulekeeper.server.settings import Settings
from tests.helm.chart import ALL_OPTIONS, render
from tests.helm.manifests import by_name, mounts_of, pod_of, pods_in, variables_of

DEPLOYMENT = "Deployment/rulekeeper"


@pytest.fixture(scope="module")
def plain():
    return render()


@pytest.fixture(scope="module")
def extended():
    return render(ALL_OPTIONS)


def values_under(tree, *names):
    """Every value, at any depth, whose key is one of the names."""
    if isinstance(tree, dict):
        yield from (tree[name] for name in names if name in tree)
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else []:
        yield from values_under(branch, *names)


def test_common_labels_are_on_every_object_and_pod_and_in_nothing_immutable(extended):
    label = "example.com/cost-centre"
    for each in *extended.values(), *pods_in(extended):
        assert each["metadata"]["labels"][label] == "42"
    fixed = list(values_under(extended, "selector", "matchLabels", "volumeClaimTemplates"))
    assert fixed
    assert label not in str(fixed)


def test_common_annotations_are_on_every_object_beside_its_own(extended):
    for each in extended.values():
        assert each["metadata"]["annotations"]["example.com/contact"] == "platform"
    assert extended[DEPLOYMENT]["metadata"]["annotations"]["example.com/reload"] == "true"


def test_an_objects_own_label_overrides_a_common_one(extended):
    assert pod_of(extended[DEPLOYMENT])["metadata"]["labels"]["team"] == "games"
    assert extended["ServiceMonitor/rulekeeper"]["metadata"]["labels"]["release"] == "monitoring"


def test_no_label_overrides_one_that_a_selector_needs(plain):
    clash = {"app.kubernetes.io/name": "other"}
    objects = render({"commonLabels": clash, "podLabels": clash, "redis": {"podLabels": clash}})
    assert pods_in(objects) == pods_in(plain)


def test_an_extra_object_is_a_template_only_if_it_is_a_string(extended):
    assert "ConfigMap/rulekeeper-settings" in extended
    assert extended["ConfigMap/dashboard"]["data"] == {"legend": "{{ pod }}"}


def test_an_extra_object_may_render_as_nothing(plain):
    unwanted = "{{ if .Values.tls.enabled }}kind: Certificate{{ end }}"
    assert render({"extraObjects": [unwanted]}).keys() == plain.keys()


def test_an_extra_container_is_restricted_unless_it_says_otherwise():
    own = {"name": "own", "image": "a", "securityContext": {"runAsUser": 7}}
    objects = render({"extraContainers": [{"name": "bare", "image": "a"}, own]})
    server, bare, kept = pod_of(objects[DEPLOYMENT])["spec"]["containers"]
    assert bare["securityContext"] == server["securityContext"]
    assert kept == own


def test_only_the_servers_pod_gets_its_sidecars_and_their_token(extended):
    specs = [pod["spec"] for pod in pods_in(extended)]
    server = pod_of(extended[DEPLOYMENT])["spec"]
    assert [spec for spec in specs if len(spec["containers"]) > 1] == [server]
    assert [spec for spec in specs if spec["automountServiceAccountToken"]] == [server]


def test_fields_that_are_passed_through_arrive_whole(extended):
    deployment, service = extended[DEPLOYMENT]["spec"], extended["Service/rulekeeper"]["spec"]
    pod = deployment["template"]["spec"]
    arrived = deployment | deployment["strategy"] | pod | pod["containers"][0]
    for name in (
        *("rollingUpdate", "minReadySeconds", "progressDeadlineSeconds", "revisionHistoryLimit"),
        *("runtimeClassName", "schedulerName", "hostAliases", "dnsPolicy", "dnsConfig"),
        *("envFrom", "lifecycle"),
    ):
        assert arrived[name] == ALL_OPTIONS[name]
    for name in ALL_OPTIONS["service"].keys() - {"labels", "annotations"}:
        assert service[name] == ALL_OPTIONS["service"][name]


def test_a_node_port_and_a_least_number_of_pods_can_be_chosen():
    service = {"type": "NodePort", "httpNodePort": 30080}
    objects = render({"service": service, "podDisruptionBudget": {"minAvailable": "50%"}})
    ports = objects["Service/rulekeeper"]["spec"]["ports"]
    assert {port["name"]: port.get("nodePort") for port in ports} == {"grpc": None, "http": 30080}
    budget = objects["PodDisruptionBudget/rulekeeper"]["spec"]
    assert (budget["minAvailable"], budget.get("maxUnavailable")) == ("50%", None)


def test_the_autoscaler_measures_the_server_and_not_its_sidecars(extended):
    cpu, extra = extended["HorizontalPodAutoscaler/rulekeeper"]["spec"]["metrics"]
    assert cpu["containerResource"]["container"] == "rulekeeper"
    assert [extra] == ALL_OPTIONS["autoscaling"]["extraMetrics"]


def test_the_autoscaler_removes_one_pod_a_minute_unless_it_is_given_policies(extended):
    assert extended["HorizontalPodAutoscaler/rulekeeper"]["spec"]["behavior"] == {
        "scaleUp": {"stabilizationWindowSeconds": 30},
        "scaleDown": {
            "stabilizationWindowSeconds": 0,
            "policies": [{"type": "Pods", "value": 1, "periodSeconds": 60}],
        },
    }
    own = {"scaleDown": {"policies": [{"type": "Percent", "value": 50, "periodSeconds": 15}]}}
    objects = render({"autoscaling": {"enabled": True, "behavior": own}})
    assert objects["HorizontalPodAutoscaler/rulekeeper"]["spec"]["behavior"] == own
    assert "replicas" not in objects[DEPLOYMENT]["spec"]


def test_helm_template_leaves_out_the_test_pod_unless_it_is_asked_for(plain, extended):
    assert "Pod/rulekeeper-test" in extended.keys() - plain.keys()


def test_the_limits_have_the_servers_defaults_and_large_ones_stay_whole_numbers(plain):
    variables = variables_of(pod_of(plain[DEPLOYMENT])["spec"])
    for name in "token_cpu_limit", "max_connections":
        default = Settings.model_fields[name].default
        assert variables[f"RULEKEEPER_{name.upper()}"]["value"] == str(default)

    pod = pod_of(render({"server": {"maxConnections": 2_000_000}})[DEPLOYMENT])["spec"]
    assert variables_of(pod)["RULEKEEPER_MAX_CONNECTIONS"]["value"] == "2000000"


def test_the_keys_are_a_file_that_a_kubelet_keeps_up_to_date(extended):
    pod = pod_of(extended[DEPLOYMENT])["spec"]
    mount, secret = mounts_of(pod)["rulekeeper-auth"], by_name(pod["volumes"])["rulekeeper-auth"]
    [item] = secret["secret"]["items"]
    assert (secret["secret"]["secretName"], item["key"]) == ("mine", "keys")
    assert "subPath" not in mount
    path = variables_of(pod)["RULEKEEPER_API_KEYS_FILE"]["value"]
    assert path == f"{mount['mountPath']}/{item['path']}"
    assert "RULEKEEPER_API_KEYS" not in variables_of(pod)


def test_each_key_has_a_line_and_none_becomes_a_comment():
    secret = render({"auth": {"apiKeys": ["a", "b name=board scope=read", "#c"]}})
    keys_file = b64decode(secret["Secret/rulekeeper"]["data"]["api-keys"])
    assert keys_file == b"a\nb name=board scope=read\n,#c\n"


def test_beside_an_operators_own_keys_file_the_secrets_keys_are_read_at_start():
    own = {"name": "RULEKEEPER_API_KEYS_FILE", "value": "/vault/keys"}
    pods = [
        pod_of(render({"extraEnv": [own], "auth": {"apiKeys": [key]}})[DEPLOYMENT]) for key in "ab"
    ]
    variables = variables_of(pods[0]["spec"])
    assert variables["RULEKEEPER_API_KEYS_FILE"] == own
    assert variables["RULEKEEPER_API_KEYS"]["valueFrom"]["secretKeyRef"]["key"] == "api-keys"
    assert pods[0] != pods[1]
