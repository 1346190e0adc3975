"""A short soak with a database."""

import asyncio
from contextlib import ExitStack

import pytest

from soak import checks
from soak.deployment import Deployment
from soak.run import Plan, soak

pytestmark = pytest.mark.integration

NEED_A_QUIET_MACHINE_OR_A_LONG_RUN = (
    checks.mild_faults_only_pause_play,
    checks.outages_only_pause_play,
    checks.play_outlasts_the_database,
    checks.tables_moved_under_load,
    checks.memory_is_flat,
)


@pytest.mark.timeout(600)
def test_nothing_is_lost_when_postgres_a_replica_and_redis_fail(tmp_path):
    with ExitStack() as stack:
        deployment = Deployment(tmp_path, "sentinel", stack, database=True)
        deployment.postgres.outage_seconds = 5
        faults = [
            deployment.postgres.freeze_postgres,
            deployment.kill_postgres_and_a_replica,
            deployment.redis.crash_redis_while_its_replicas_lag,
        ]
        evidence, _ = asyncio.run(soak(deployment, Plan(faults, seconds=15, backups=2)))

    held = [
        each for each in checks.CHECKS.values() if each not in NEED_A_QUIET_MACHINE_OR_A_LONG_RUN
    ]
    assert [breach for check in held for breach in check(evidence)] == []
    assert len(evidence.game_rows) == len(evidence.tables)
    assert evidence.backups[0].restored.tables
    assert any(checks.moves_within(evidence, outage) for outage in evidence.outages)
