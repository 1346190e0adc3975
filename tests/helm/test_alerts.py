import re

import httpx
import pytest
import yaml

from harness.programs import free_port, wait_for
from tests.helm.chart import ALL_OPTIONS, render
from tests.helm.control_plane import daemon
from tests.support.observing import Scrape, get
from tests.support.replicas import Replica

pytestmark = pytest.mark.integration


def test_prometheus_scrapes_a_replica_and_alerts_when_its_redis_is_gone(tmp_path, own_redis):
    rules = render(ALL_OPTIONS)["PrometheusRule/rulekeeper"]["spec"]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))
    address = f"127.0.0.1:{free_port()}"

    def alerts():
        try:
            reply = get(f"http://{address}/api/v1/rules").raise_for_status().json()
        except httpx.HTTPError:
            return None
        loaded = [rule for group in reply["data"]["groups"] for rule in group["rules"]]
        healthy = loaded and all(rule["health"] == "ok" for rule in loaded)
        return {rule["name"] for rule in loaded if rule["alerts"]} if healthy else None

    with Replica(tmp_path, redis_url=own_redis.url) as replica:
        target = {
            "targets": [replica.http.removeprefix("http://")],
            "labels": {"namespace": "default"},
        }
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": ["rules.yaml"],
            "scrape_configs": [{"job_name": "rulekeeper", "static_configs": [target]}],
        }
        (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))
        exported = Scrape(replica).text
        assert all(name in exported for name in re.findall(r"rulekeeper_\w+", str(rules)))

        outage = {"RulekeeperStoreDown", "RulekeeperStoreErrors"}
        with daemon(tmp_path, "prometheus", f"--web.listen-address={address}"):
            quiet = outage | {"RulekeeperDown"}
            wait_for(lambda: (now := alerts()) is not None and not now & quiet, "a scrape")
            own_redis.kill()
            wait_for(lambda: outage <= alerts(), "the outage's alerts")
            replica.kill()
            wait_for(lambda: "RulekeeperDown" in alerts(), "the replica to be missed")
