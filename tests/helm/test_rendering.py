import json
import re
import shutil
from importlib.metadata import version

import pytest
import yaml

from harness.programs import ROOT
from rulekeeper.api import reasons
from rulekeeper.cli.flags import variable_of
from rulekeeper.server.settings import Settings
from tests.helm.chart import ALL_OPTIONS, CHART, EMBEDDED, helm, render
from tests.helm.manifests import by_name, mounts_of, pod_of, pods_in, selected, variables_of

DATABASE = {"externalDatabase": {"existingSecret": "database"}}
BACKUP = {"backup": {"enabled": True}}
EXTERNAL_REDIS = {
    "externalRedis": {"url": "rediss://cache", "existingSecret": "cache", "tlsSecret": "cache-ca"}
}


@pytest.fixture(scope="module", params=[None, ALL_OPTIONS], ids=["default", "all options"])
def objects(request):
    return render(request.param)


def server_and_backup(values):
    objects = render(BACKUP | values)
    names = "Deployment/rulekeeper", "CronJob/rulekeeper-backup"
    return [pod_of(objects[name])["spec"] for name in names]


def secrets_of(pod):
    """Each Secret's name, with the entry that is read or None for all of them."""
    sources = [
        v["valueFrom"]["secretKeyRef"] for v in variables_of(pod).values() if "valueFrom" in v
    ]
    mounted = [volume["secret"] for volume in pod["volumes"] if "secret" in volume]
    return {(source["name"], source["key"]) for source in sources} | {
        (secret["secretName"], item.get("key"))
        for secret in mounted
        for item in secret.get("items", [{}])
    }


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


def test_the_pods_are_replaced_when_their_packs_change_but_not_when_their_keys_do():
    def pod(values=None):
        return json.dumps(render(values)["Deployment/rulekeeper"]["spec"]["template"])

    keys, packs = (
        [{"auth": {"apiKeys": [key]}} for key in "ab"],
        [{"packs": {"files": {"a.toml": text}}} for text in "ab"],
    )
    assert len({pod(values) for values in (None, *keys)}) == 1
    assert len({pod(values) for values in (None, *packs)}) == 3


def test_the_databases_url_comes_only_from_its_secret():
    assert "postgresql://" not in json.dumps(render(ALL_OPTIONS))
    for pod in server_and_backup(DATABASE):
        assert variables_of(pod)["RULEKEEPER_DATABASE_URL"] == {
            "name": "RULEKEEPER_DATABASE_URL",
            "valueFrom": {"secretKeyRef": {"name": "database", "key": "url"}},
        }
        assert "PGSSLMODE" not in variables_of(pod)


def test_the_databases_certificate_is_verified_unless_extra_env_says_otherwise():
    weaker = [{"name": "PGSSLMODE", "value": "verify-ca"}]
    server, backup = server_and_backup(ALL_OPTIONS | {"extraEnv": weaker})
    assert variables_of(server)["PGSSLMODE"]["value"] == "verify-ca"
    assert variables_of(backup)["PGSSLMODE"]["value"] == "verify-full"


@pytest.mark.parametrize(("keep", "delay"), [("365d", "1h"), (0, 0)])
def test_the_times_for_ended_tables_reach_the_server(keep, delay):
    server, _ = server_and_backup({"server": {"keepEnded": keep, "archiveDelay": delay}})
    assert variables_of(server)["RULEKEEPER_KEEP_ENDED"]["value"] == str(keep)
    assert variables_of(server)["RULEKEEPER_ARCHIVE_DELAY"]["value"] == str(delay)


@pytest.mark.parametrize(
    ("values", "secrets"),
    [
        ({}, {("rulekeeper", "redis-password")}),
        (EMBEDDED, set()),
        (EXTERNAL_REDIS, {("cache", "redis-password"), ("cache-ca", None)}),
        (ALL_OPTIONS, {("mine", "password"), ("database", "uri"), ("database-ca", "root.pem")}),
    ],
    ids=["bundled", "embedded", "external", "all options"],
)
def test_a_backup_has_the_servers_store_and_no_other_secret(values, secrets):
    source = {"secretKeyRef": {"name": "unrelated", "key": "token"}}
    unrelated = {"extraEnv": [{"name": "TOKEN", "valueFrom": source}]}
    server, backup = server_and_backup(values | unrelated)

    def store_variables(pod):
        pattern = "RULEKEEPER_(REDIS|DATA)|PGSSL"
        return {name: v for name, v in variables_of(pod).items() if re.match(pattern, name)}

    assert store_variables(backup) == store_variables(server)
    assert secrets_of(backup) == secrets
    assert mounts_of(backup).keys() == by_name(backup["volumes"]).keys()


def test_a_backup_reads_the_embedded_store_on_the_servers_node():
    objects = render(BACKUP | EMBEDDED)
    server, backup = server_and_backup(EMBEDDED)
    assert by_name(backup["volumes"])["data"] == by_name(server["volumes"])["data"]
    assert mounts_of(backup)["data"] == mounts_of(server)["data"] | {"readOnly": True}

    (term,) = backup["affinity"]["podAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
    assert term["topologyKey"] == "kubernetes.io/hostname"
    neighbours = selected(term["labelSelector"]["matchLabels"], pods_in(objects))
    assert neighbours == [pod_of(objects["Deployment/rulekeeper"])]


def test_a_backup_follows_the_embedded_store_to_another_folder():
    folder = {"name": "RULEKEEPER_DATA_DIR", "value": "/data/games"}
    _, backup = server_and_backup(EMBEDDED | {"extraEnv": [folder]})
    assert variables_of(backup) == {"RULEKEEPER_DATA_DIR": folder}


@pytest.mark.parametrize("values", [{}, EMBEDDED | {"replicaCount": 0}])
def test_a_backup_that_needs_no_neighbour_has_only_the_servers_node_affinity(values):
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": []}}
    affinity = ALL_OPTIONS["affinity"] | apart
    server, backup = server_and_backup(values | {"affinity": affinity})
    assert server["affinity"] == affinity
    assert backup["affinity"] == ALL_OPTIONS["affinity"]


def test_backups_do_not_overlap_and_their_claim_outlives_the_release():
    objects = render(BACKUP)
    assert objects["CronJob/rulekeeper-backup"]["spec"]["concurrencyPolicy"] == "Forbid"
    claim = objects["PersistentVolumeClaim/rulekeeper-backups"]
    assert claim["metadata"]["annotations"] == {"helm.sh/resource-policy": "keep"}


def test_an_existing_claim_takes_the_place_of_the_charts():
    objects = render({"backup": {"enabled": True, "existingClaim": "mine"}})
    assert objects.keys() - render().keys() == {"CronJob/rulekeeper-backup"}
    volumes = by_name(pod_of(objects["CronJob/rulekeeper-backup"])["spec"]["volumes"])
    assert volumes["backups"]["persistentVolumeClaim"] == {"claimName": "mine"}


def test_the_job_that_binds_the_claim_is_renamed_when_its_pod_changes():
    def name(values):
        (name,) = [name for name in render(BACKUP | values) if name.startswith("Job/")]
        return name

    assert name({}) == name({"replicaCount": 3}) != name({"image": {"tag": "next"}})


def test_the_network_policy_lets_a_backup_reach_what_a_server_does_and_nothing_reach_it():
    objects = render(ALL_OPTIONS)
    pods = [pod_of(objects[n]) for n in ("Deployment/rulekeeper", "CronJob/rulekeeper-backup")]
    server, backup, redis = (
        objects[f"NetworkPolicy/rulekeeper{suffix}"]["spec"] for suffix in ("", "-backup", "-redis")
    )

    def peers(*entries):
        selectors = [entry["podSelector"]["matchLabels"] for entry in entries]
        return [pod for selector in selectors for pod in selected(selector, pods_in(objects))]

    assert peers(*redis["ingress"][0]["from"]) == peers(server, backup) == pods
    assert backup["egress"] == server["egress"]
    assert ALL_OPTIONS["networkPolicy"]["egress"][0] in backup["egress"]
    assert "Ingress" in backup["policyTypes"]
    assert "ingress" not in backup


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"networkPolicy": {"enabled": True}},
        BACKUP | {"externalDatabase": {"existingSecret": "database", "caSecret": "authority"}},
    ],
)
def test_values_reused_from_a_chart_without_a_database_or_backups_get_the_defaults(
    tmp_path, values
):
    """`helm upgrade --reuse-values` puts the installed chart's values.yaml in this one's place."""
    chart = shutil.copytree(CHART, tmp_path / "chart")
    defaults = yaml.safe_load((chart / "values.yaml").read_text())
    del defaults["externalDatabase"], defaults["backup"]
    del defaults["server"]["keepEnded"], defaults["server"]["archiveDelay"]
    (chart / "values.yaml").write_text(yaml.safe_dump(defaults))

    values = values | {"auth": {"apiKeys": ["key"]}, "redis": {"password": "password"}}
    without_times = {"server": {"keepEnded": None, "archiveDelay": None}}
    assert render(values, chart=chart) == render(values | without_times)


def test_an_alert_counts_every_refusal_for_load():
    counted = "|".join(re.findall(r'reason=~"(.*)"', (CHART / "files/alerts.yaml").read_text()))
    limits = (reasons.TOO_MANY_CALLS, reasons.TOO_MANY_STREAMS, reasons.TOO_MUCH_UNREAD)
    for reason in *limits, reasons.OVERLOADED, reasons.TOO_MANY_CONNECTIONS:
        assert re.fullmatch(counted, reason.name)


@pytest.mark.parametrize("release", ["a" * 53, "2026", "games.example"])
def test_any_release_name_gives_valid_service_names(release):
    objects = render(release=release).values()
    names = [each["metadata"]["name"] for each in objects if each["kind"] == "Service"]
    assert len(set(names)) == 3
    assert all(re.fullmatch(r"[a-z][-a-z0-9]{0,62}", name) for name in names)


def test_the_longest_release_name_fits_a_cron_job_and_a_job():
    objects = render(BACKUP, release="a" * 53).values()
    lengths = {each["kind"]: len(each["metadata"]["name"]) for each in objects}
    assert lengths["CronJob"] <= 52
    assert lengths["Job"] <= 63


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
        ("auth.apiKeys={key scope=admin}", "apiKeys"),
        ("auth.apiKeys={a scope=read},extraEnv[0].name=RULEKEEPER_API_KEYS_FILE", "in your file"),
        ("gatewayApi.enabled=true", "needs gatewayApi.http.hostnames"),
        ("gatewayApi.enabled=true,gatewayApi.http.hostnames={a.example}", "needs a Gateway"),
        ("extraObjects[0]=kind: A\n---\nkind: B", "an entry of its own"),
        ("extraObjects[0]=a sentence", "must be one YAML object"),
        ("service.httpNodePort=30080", "needs service.type"),
        ("service.httpPort=50051", "must differ"),
        ("externalRedis.url=redis://cache,networkPolicy.enabled=true", "networkPolicy.egress"),
        ("externalDatabase.existingSecret=db,networkPolicy.enabled=true", "off from the database"),
        ("externalDatabase.existingSecret=db,redis.enabled=false", "only beside Redis"),
        ("externalDatabase.caSecret=authority", "no URL"),
        ("externalDatabase.url=postgresql://database/games", "url"),
        ("extraEnv[0].name=RULEKEEPER_DATABASE_URL", "externalDatabase.existingSecret"),
        ("backup.extraEnv[0].name=RULEKEEPER_REDIS_URL", "backup.extraEnv cannot set"),
        ("server.keepEnded=365", "keepEnded"),
        ("server.archiveDelay=an hour", "archiveDelay"),
        ("backup.keep=0", "keep"),
        ("backup.schedule=nightly", "schedule"),
        (
            "backup.enabled=true,redis.enabled=false,replicaCount=1,persistence.enabled=false",
            "only from its volume",
        ),
    ],
)
def test_values_that_cannot_work_are_refused_before_anything_is_installed(assignments, message):
    done = helm("template", CHART, "--set", assignments, check=False)
    assert done.returncode
    assert message in done.stderr
