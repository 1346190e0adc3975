import re
import threading
from contextlib import contextmanager
from itertools import count
from wsgiref.simple_server import make_server

import httpx
import pytest
import yaml

from harness.postgres_servers import PostgresServer
from harness.programs import WAIT_TIMEOUT, free_port, wait_for
from tests.helm.chart import ALL_OPTIONS, CHART, render
from tests.helm.control_plane import daemon
from tests.support.observing import Scrape, get
from tests.support.replicas import Replica

pytestmark = pytest.mark.integration


@contextmanager
def prometheus(folder, rules, address_to_scrape, **labels):
    """Yields a function that returns one label of each alert that is pending or firing."""
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yaml"],
        "scrape_configs": [
            {
                "job_name": "rulekeeper",
                "static_configs": [{"targets": [address_to_scrape], "labels": labels}],
            }
        ],
    }
    (folder / "rules.yaml").write_text(yaml.safe_dump(rules))
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"

    def loaded_rules():
        try:
            reply = get(f"http://{address}/api/v1/rules").raise_for_status().json()
        except httpx.HTTPError:
            return []
        return [rule for group in reply["data"]["groups"] for rule in group["rules"]]

    def all_evaluated():
        return {rule["health"] for rule in loaded_rules()} == {"ok"}

    def alerting(label="alertname"):
        return {alert["labels"].get(label) for rule in loaded_rules() for alert in rule["alerts"]}

    with daemon(folder, "prometheus", f"--web.listen-address={address}"):
        wait_for(all_evaluated, "every rule to be evaluated")
        wait_for(lambda: "RulekeeperDown" not in alerting(), "a scrape")
        yield alerting
        assert all_evaluated()


def post(replica, path, **body):
    response = httpx.post(replica.http + path, json=body, trust_env=False, timeout=WAIT_TIMEOUT)
    return response.raise_for_status().json()


def test_prometheus_scrapes_a_replica_and_alerts_as_its_stores_go(tmp_path, own_redis):
    rules = render(ALL_OPTIONS)["PrometheusRule/rulekeeper"]["spec"]
    with (
        PostgresServer(tmp_path, "fsync = off") as postgres,
        Replica(tmp_path, redis_url=own_redis.url, database_url=postgres.url) as replica,
    ):
        exported = Scrape(replica).text
        assert all(name in exported for name in re.findall(r"rulekeeper_\w+", str(rules)))

        address = replica.http.removeprefix("http://")
        with prometheus(tmp_path, rules, address, namespace="default") as alerting:
            wait_for(lambda: "RulekeeperDatabaseUnsafe" in alerting(), "the risk's alert")
            outage = {"RulekeeperStoreDown", "RulekeeperStoreErrors"}
            assert not alerting() & {*outage, "RulekeeperDatabaseDown", "RulekeeperArchiveStalled"}

            postgres.kill()
            table = post(replica, "/v1/tables", game="lits")["table"]
            post(replica, f"/v1/tables/{table['id']}:resign", seat=1)
            stalled = {"RulekeeperDatabaseDown", "RulekeeperArchiveStalled"}
            wait_for(lambda: stalled <= alerting(), "the database's alerts")
            assert "RulekeeperStoreDown" not in alerting()

            own_redis.kill()
            wait_for(lambda: outage <= alerting(), "the outage's alerts")
            replica.kill()
            wait_for(lambda: "RulekeeperDown" in alerting(), "the replica to be missed")


def test_a_replica_that_turns_callers_away_counts_as_overloaded(tmp_path):
    rules = yaml.safe_load((CHART / "files/alerts.yaml").read_text())
    port = free_port()
    with (
        Replica(tmp_path, max_connections=1, metrics_port=port) as replica,
        prometheus(tmp_path, rules, f"127.0.0.1:{port}") as alerting,
    ):
        assert "RulekeeperOverloaded" not in alerting()
        table = post(replica, "/v1/tables", game="lits")["table"]

        def is_refused_and_alerting():
            refused = get(f"{replica.http}/v1/games").status_code == 429
            return refused and "RulekeeperOverloaded" in alerting()

        # An idle connection would be closed to make room.
        with httpx.stream("GET", f"{replica.http}/v1/tables/{table['id']}:watch", trust_env=False):
            wait_for(is_refused_and_alerting, "the alert")


def test_the_archive_counts_as_stalled_only_if_its_queue_is_stuck_or_long_and_growing(tmp_path):
    scrapes = count()

    def export_queues(_, start_response):
        n = next(scrapes)
        queues = {
            "idle": 0,
            "busy": 5 - n % 2,
            "draining": 50_000 - 100 * n,
            "stuck": 1,
            "outpaced": 500 + 100 * n - 150 * (n % 2),
        }
        start_response("200 OK", [("content-type", "text/plain; version=0.0.4")])
        return [
            f'rulekeeper_tables_awaiting_archive{{namespace="{name}"}} {length}\n'.encode()
            for name, length in queues.items()
        ]

    rules = yaml.safe_load((CHART / "files/alerts.yaml").read_text())
    with make_server("127.0.0.1", 0, export_queues) as exporter:
        threading.Thread(target=exporter.serve_forever, daemon=True).start()
        with prometheus(tmp_path, rules, f"127.0.0.1:{exporter.server_port}") as alerting:
            wait_for(lambda: alerting("namespace") == {"stuck", "outpaced"}, "just two alerts")
        exporter.shutdown()
