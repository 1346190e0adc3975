import json

import pytest

from harness.programs import wait_for
from tests.support.client import refused
from tests.support.observing import Scrape, get, serves
from tests.support.replicas import Replica

pytestmark = pytest.mark.integration


async def assert_only_tables_are_down(replica):
    wait_for(lambda: not serves(replica, "TableService"), "the outage to be noticed")
    assert [get(replica.http + path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    assert serves(replica, "")
    assert serves(replica, "RulesService")
    async with replica.api() as api:
        assert (await api.new_game(game="lits")).status.to_move == [1]
        with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
            await api.create_table(game="lits")
    scrape = Scrape(replica)
    assert scrape.total("store_up") == 0
    assert scrape.total("store_errors_total") > 0


async def test_a_replica_starts_stays_ready_and_exits_cleanly_without_redis(tmp_path, own_redis):
    own_redis.kill()
    with Replica(tmp_path, redis_url=own_redis.url) as replica:
        await assert_only_tables_are_down(replica)

        own_redis.start()
        wait_for(lambda: serves(replica, "TableService"), "the recovery")
        assert Scrape(replica).total("store_up") == 1

        with own_redis.frozen():
            await assert_only_tables_are_down(replica)
            replica.process.terminate()
            assert replica.process.wait(60) == 0


def test_health_lists_every_service(server):
    statuses = json.loads(server.grpcurl("grpc.health.v1.Health/List"))["statuses"]
    assert {"", "rulekeeper.v1.RulesService", "rulekeeper.v1.TableService"} < set(statuses)
    assert {each["status"] for each in statuses.values()} == {"SERVING"}
