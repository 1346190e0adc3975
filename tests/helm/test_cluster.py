"""The chart on a real API server, and its pods run as they were admitted."""

import gzip
import os
import re
import subprocess
import time

import pytest
import trustme

from harness.postgres_servers import PASSWORD, PostgresServer, postgres_program
from harness.programs import ROOT, program, wait_for
from tests.helm.chart import ALL_OPTIONS, CHART, EMBEDDED, documented_values
from tests.helm.releases import call, pass_helm_test, release

pytestmark = pytest.mark.integration


def follow(notes, node):
    """Run the notes' own lines. The node's network takes the place of the forwarded port."""
    lines = notes.partition("in another terminal:")[2].partition("To check")[0]
    tools = {name: program(name) for name in ("kubectl", "grpcurl")}
    script = f"""set -e -o pipefail
        kubectl() {{ '{tools["kubectl"]}' --cache-dir=cache "$@"; }}
        grpcurl() {{ {" ".join(node.enter)} '{tools["grpcurl"]}' "$@"; }}
        {lines}"""
    environment = node.namespace.cluster.environment
    return subprocess.check_output(
        ["bash", "-c", script], cwd=node.folder, env=environment
    ).decode()


def open_table(node, server):
    return wait_for(lambda: call(node, server, "/v1/tables", "-d", '{"game": "lits"}'), "a table")


def finish_game(node, server):
    """Return the path of a table that has ended."""
    path = f"/v1/tables/{open_table(node, server)['table']['id']}"
    assert call(node, server, f"{path}:resign", "-d", '{"seat": 1}')
    return path


def metrics(node):
    return node.fetch("127.0.0.1:8080/metrics").stdout


def start_backup(node):
    name = f"backup-{os.urandom(4).hex()}"
    node.namespace.kubectl("create", "job", name, "--from=cronjob/rulekeeper-backup")
    return node.start(node.namespace.pod_of_job(name))


def back_up(node):
    """Run the CronJob once, and return the name of its file."""
    pod = start_backup(node)
    assert pod.exit_code() == 0, pod.output
    return re.findall("Kept /backups/(.*).", pod.output)[0]


def restore(node, file):
    name, kubectl = f"restore-{os.urandom(4).hex()}", node.namespace.kubectl
    source = "--from=cronjob/rulekeeper-backup"
    job = kubectl("create", "job", name, source, "--dry-run=client", "--output=json")
    jq = [program("jq"), "--arg", "file", file, "--from-file", CHART / "files/restore.jq"]
    kubectl("create", "--filename=-", input=subprocess.check_output(jq, input=job, text=True))
    spec = node.namespace.pod_of_job(name)
    assert "podAffinity" not in spec["spec"].get("affinity", {})
    pod = node.start(spec)
    assert pod.exit_code() == 0, pod.output


@pytest.fixture(scope="module")
def database_authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def postgres(tmp_path_factory, database_authority):
    """It accepts only TLS."""
    folder = tmp_path_factory.mktemp("postgres")
    leaf = database_authority.issue_cert("127.0.0.1")
    leaf.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    with PostgresServer(folder, certificate=folder / "server.pem") as postgres:
        yield postgres


@pytest.fixture
def database_url(namespace, postgres, database_authority):
    """An empty database, in the Secrets that all-options.yaml names."""
    url = postgres.new_database()
    namespace.add_secret("database", {"uri": url})
    namespace.add_secret("database-ca", {"root.pem": database_authority.cert_pem.bytes().decode()})
    return url


def test_the_default_release_serves_and_rides_out_the_loss_of_redis(namespace, node):
    notes = release(namespace, "install")
    wait_for(lambda: len(namespace.pods("server")) == 2, "two replicas")
    server = node.start(namespace.pod("server")).become_ready()
    redis = node.start(namespace.pod("redis")).become_ready()
    table_id = open_table(node, server)["table"]["id"]
    assert "REST, gRPC and the store work" in pass_helm_test(node)
    search = '{"bot": "search", "effort": 1}'
    assert call(node, server, f"/v1/tables/{table_id}:suggestMove", "-d", search)["move"]
    assert "NOAUTH" in node.run(program("redis-cli"), "ping").stdout
    (backup,) = re.findall("'(rulekeeper backup .*)'", (ROOT / "docs/kubernetes.md").read_text())
    assert b"version" in gzip.decompress(server.execute("sh", "-c", backup).stdout)

    redis.kill()
    wait_for(lambda: "is down" in node.fetch("127.0.0.1:8080/readyz").stdout, "the outage")
    assert server.passes("livenessProbe")
    assert server.passes("readinessProbe")
    assert '"lits"' in follow(notes, node)

    node.start(namespace.pod("redis")).become_ready()
    wait_for(lambda: call(node, server, f"/v1/tables/{table_id}"), "the table to be back")
    assert "rulekeeper_store_risks 0.0" in metrics(node)

    server.terminate()
    wait_for(lambda: not server.passes("readinessProbe"), "the pod to go unready")
    assert server.exit_code() == 0


def test_an_upgrade_keeps_generated_secrets_and_leaves_redis_alone(namespace):
    def state():
        revision = namespace.get("statefulsets/rulekeeper-redis", "apps/v1")["metadata"]
        return namespace.get("secrets/rulekeeper")["data"], revision["generation"]

    release(namespace, "install")
    secrets, _ = before = state()
    assert len(set(secrets.values())) == 2

    release(namespace, "upgrade")
    assert namespace.get("deployments/rulekeeper", "apps/v1")["spec"]["replicas"] == 2
    release(namespace, "upgrade", {"image": {"tag": "next"}, "replicaCount": 3})
    assert state() == before

    release(namespace, "upgrade", {"auth": {"apiKeys": ["new", "old"]}})
    assert state() == (secrets | {"api-keys": "bmV3Cm9sZAo="}, before[1])


@pytest.mark.parametrize(
    ("keys_file", "verdict"),
    [
        (
            "# Ours\r\n\r\n one name=board scope=read\r\ntwo name=site # was scope=rules\r\n",
            "Played",
        ),
        ("#one,\ntwo scope=rules\n", "the store was not tried"),
    ],
    ids=["with a full key", "without"],
)
def test_the_notes_and_the_test_read_a_keys_file(namespace, node, keys_file, verdict):
    namespace.add_secret("mine", {"api-keys": keys_file})
    notes = release(namespace, "install", EMBEDDED | {"auth": {"existingSecret": "mine"}})
    node.start(namespace.pod("server")).become_ready()
    assert '"lits"' in follow(notes, node)
    assert verdict in pass_helm_test(node)


def test_a_running_pod_takes_up_new_keys(namespace, node):
    release(namespace, "install", EMBEDDED | {"auth": {"apiKeys": ["old"]}})
    server = node.start(namespace.pod("server")).become_ready()
    release(namespace, "upgrade", EMBEDDED | {"auth": {"apiKeys": ["#new", "board scope=read"]}})
    assert namespace.get("deployments/rulekeeper", "apps/v1")["metadata"]["generation"] == 1

    server.sync_volumes()
    wait_for(lambda: call(node, server, "/v1/games", key="#new"), "the new key to work")
    assert call(node, server, "/v1/games", key="board")
    assert not call(node, server, "/v1/tables", "-d", '{"game": "lits"}', key="board")
    assert not call(node, server, "/v1/games", key="old")


def test_the_notes_warn_of_a_collector_that_the_network_policy_would_block(namespace):
    def warns(values):
        return "keeps traces from" in release(namespace, "install", values, "--dry-run=client")

    def sending_to(endpoint, *egress):
        variable = {"name": "OTEL_EXPORTER_OTLP_ENDPOINT", "value": endpoint}
        return {"extraEnv": [variable], "networkPolicy": {"enabled": True, "egress": list(egress)}}

    documented = documented_values("OTEL_")
    assert not warns(documented)
    assert warns(documented | {"networkPolicy": {"enabled": True}})
    assert warns(sending_to("https://traces.example/v1", {"ports": [{"port": 5432}]}))
    assert not warns(sending_to("https://traces.example/v1", {"ports": [{"port": 443}]}))
    assert not warns(sending_to("collector:4317", {"to": [{"podSelector": {}}]}))
    assert not warns(sending_to("http://localhost:4318"))


def provide_for_all_options(namespace):
    authority = trustme.CA()
    leaf = authority.issue_cert("referee.example")
    pems = {
        "ca.crt": authority.cert_pem,
        "tls.crt": leaf.cert_chain_pems[0],
        "tls.key": leaf.private_key_pem,
    }
    namespace.add_secret("certificate", {name: pem.bytes().decode() for name, pem in pems.items()})
    namespace.add_secret("mine", {"keys": "new-key,old-key\n", "password": "a p@ss/'word\""})
    folder = ROOT / "service/rulekeeper/games/injawara/packs"
    files = {file.name: file.read_text() for file in folder.glob("six-continents.*")}
    pack = files["six-continents.toml"].replace('id = "six-continents"', 'id = "house-rules"')
    return ALL_OPTIONS | {"packs": {"files": files | {"six-continents.toml": pack}}}


@pytest.mark.usefixtures("database_url")
def test_a_release_with_every_option_serves(namespace, node, postgres):
    node.forward(postgres.port)
    values = provide_for_all_options(namespace)
    release(namespace, "install", values)
    notes = release(namespace, "upgrade", values)
    node.start(namespace.pod("redis")).become_ready()
    server = node.start(namespace.pod("server")).become_ready()

    assert "REST, gRPC and the store work" in pass_helm_test(node)
    assert '"lits"' in follow(notes, node)
    assert "house-rules" in str(call(node, server, "/v1/games/injawara", scheme="https"))
    assert "rulekeeper_store_up 1.0" in node.fetch("127.0.0.1:9090/metrics").stdout
    assert "rulekeeper_database_up 1.0" in node.fetch("127.0.0.1:9090/metrics").stdout
    assert node.fetch("https://127.0.0.1:8080/metrics").returncode
    assert server.execute("cat", "/scratch/note").stdout == b"prepared\n"
    assert server.variables["RULEKEEPER_BOT_EFFORT"] == "7"
    back_up(node)
    server.terminate()
    assert server.exit_code() == 0


def test_a_release_can_be_upgraded_to_every_option_and_back(namespace):
    values = provide_for_all_options(namespace)
    release(namespace, "install")
    release(namespace, "upgrade", values)
    assert len(namespace.get("ingresses", "networking.k8s.io/v1")["items"]) == 2
    release(namespace, "upgrade", values | {"image": {"tag": "next"}, "commonLabels": {"a": "b"}})
    release(namespace, "upgrade")
    assert namespace.get("cronjobs", "batch/v1")["items"] == []
    assert namespace.get("ingresses", "networking.k8s.io/v1")["items"] == []
    release(namespace, "upgrade", EMBEDDED)
    assert namespace.get("statefulsets", "apps/v1")["items"] == []


def test_one_replica_keeps_its_tables_on_a_volume_without_redis(namespace, node):
    release(namespace, "install", EMBEDDED)
    server = node.start(namespace.pod("server")).become_ready()
    table_id = open_table(node, server)["table"]["id"]
    server.kill()

    server = node.start(namespace.pod("server")).become_ready()
    assert call(node, server, f"/v1/tables/{table_id}")["table"]["id"] == table_id


def test_the_embedded_store_is_backed_up_pruned_and_restored(namespace, node):
    values = EMBEDDED
    release(namespace, "install", values | {"backup": {"enabled": True, "keep": 2}})
    assert node.start(namespace.pod("backup-claim")).exit_code() == 0
    folder = node.claim("rulekeeper-backups")
    old = [f"rulekeeper-2024010{day}T040000Z.gz" for day in "123"] + ["abandoned.partial"]
    for name in old:
        (folder / name).touch()
        os.utime(folder / name, (0, 0))

    failed = start_backup(node)
    assert failed.exit_code() == 1
    assert "there is no store" in failed.output
    assert {file.name for file in folder.iterdir()} == set(old)

    server = node.start(namespace.pod("server")).become_ready()
    ended = finish_game(node, server)
    playing = f"/v1/tables/{open_table(node, server)['table']['id']}"
    new = back_up(node)
    assert {file.name for file in folder.iterdir()} == {old[2], new}

    later = finish_game(node, server)
    server.kill()
    time.sleep(1)  # files are named to the second
    back_up(node)
    restore(node, new)
    server = node.start(namespace.pod("server")).become_ready()
    found = [bool(call(node, server, path)) for path in (ended, playing, later)]
    assert found == [True, True, False]

    namespace.helm("uninstall", "rulekeeper")
    claim = namespace.get("persistentvolumeclaims/rulekeeper-backups")
    assert "deletionTimestamp" not in claim["metadata"]


def test_a_release_gains_a_database_by_a_backup_and_a_restore(
    namespace, node, postgres, database_url
):
    node.forward(postgres.port)
    values = {"backup": {"enabled": True}, "server": {"archiveDelay": "1s"}}
    assert "stay in Redis's memory for ever" in release(namespace, "install", values)
    node.start(namespace.pod("redis")).become_ready()
    server = node.start(namespace.pod("server")).become_ready()
    before = finish_game(node, server)
    wait_for(lambda: "rulekeeper_tables_awaiting_archive 0.0" in metrics(node), "the archive")
    server.kill()
    file = back_up(node)

    values["externalDatabase"] = ALL_OPTIONS["externalDatabase"]
    notes = release(namespace, "upgrade", values | {"replicaCount": 0})
    wait_for(lambda: not namespace.pods("server"), "the servers to stop")
    restore(node, file)
    release(namespace, "upgrade", values)
    server = node.start(namespace.pod("server")).become_ready()
    assert call(node, server, before)

    after = finish_game(node, server)
    dump = [postgres_program("pg_dump"), database_url]
    ids = [path.rpartition("/")[2] for path in (before, after)]
    wait_for(lambda: all(i in subprocess.check_output(dump, text=True) for i in ids), "both games")
    assert "rulekeeper_database_up 1.0" in metrics(node)
    manifest = namespace.helm("get", "all", "rulekeeper").stdout
    assert PASSWORD not in manifest + notes + server.output

    file = back_up(node)
    server.kill()
    postgres.sql("DROP OWNED BY CURRENT_USER", database_url)
    restore(node, file)
    server = node.start(namespace.pod("server")).become_ready()
    assert call(node, server, before)
    assert call(node, server, after)


@pytest.mark.usefixtures("database_url")
def test_a_backup_refuses_a_database_that_another_authority_vouches_for(namespace, node, postgres):
    node.forward(postgres.port)
    namespace.add_secret("other", {"root.pem": trustme.CA().cert_pem.bytes().decode()})
    database = ALL_OPTIONS["externalDatabase"] | {"caSecret": "other"}
    release(namespace, "install", {"backup": {"enabled": True}, "externalDatabase": database})
    node.start(namespace.pod("redis")).become_ready()

    failed = start_backup(node)
    assert failed.exit_code() == 1
    assert "certificate" in failed.output
    assert list(node.claim("rulekeeper-backups").iterdir()) == []


@pytest.mark.parametrize(
    ("external", "store"),
    [
        ({"url": "rediss://localhost:7000"}, "Redis at localhost:7000 with TLS"),
        ({"url": "redis+cluster://localhost:7000"}, "Redis Cluster at localhost:7000"),
        ({"existingSecretUrlKey": "url"}, "Redis Sentinel games at localhost:26379"),
    ],
)
def test_an_outside_redis_takes_the_place_of_the_charts(namespace, node, external, store):
    url = "redis+sentinel://localhost/games?sentinel_password=other"
    namespace.add_secret("cache", {"redis-password": "its-password", "url": url})
    values = {"externalRedis": {"existingSecret": "cache", "tlsSecret": "cache", **external}}
    release(namespace, "install", values)
    server = node.start(namespace.pod("server")).become_ready()

    assert store in server.output
    assert server.variables["RULEKEEPER_REDIS_PASSWORD"] == "its-password"
    assert namespace.get("statefulsets", "apps/v1")["items"] == []


def test_a_pod_security_warning_would_be_seen(namespace):
    values = {"securityContext": {"allowPrivilegeEscalation": True}}
    assert "PodSecurity" in namespace.helm("install", "rulekeeper", CHART, values=values).stderr
