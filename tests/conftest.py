import os

import pytest

from harness.postgres_servers import PostgresServer
from harness.programs import WAIT_TIMEOUT
from harness.redis_servers import RedisServer
from tests.engine.sealed_bids.gate import Gate
from tests.engine.sealed_bids.gated import GATE_VARIABLE
from tests.support.replicas import API_KEY, Replica
from tests.support.site import open_site


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every program is installed, so a skip can only hide something."""
    report = yield
    if report.skipped and os.environ.get("CI", "").lower() == "true":
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as redis:
        yield redis


@pytest.fixture
def empty_redis(shared_redis):
    shared_redis.client.flushall()
    return shared_redis


@pytest.fixture
def own_redis(tmp_path):
    """A Redis that the test may stop, pause and reconfigure."""
    with RedisServer(tmp_path / "redis") as redis:
        yield redis


@pytest.fixture(scope="session")
def shared_postgres(tmp_path_factory):
    with PostgresServer(tmp_path_factory.mktemp("postgres")) as postgres:
        yield postgres


@pytest.fixture
def empty_postgres(shared_postgres):
    shared_postgres.sql("DROP SCHEMA IF EXISTS rulekeeper CASCADE")
    return shared_postgres


@pytest.fixture
def own_postgres(tmp_path):
    """A PostgreSQL that the test may stop, pause and reconfigure."""
    with PostgresServer(tmp_path / "postgres") as postgres:
        yield postgres


@pytest.fixture
def database_settings(empty_redis, empty_postgres):
    return {"redis_url": empty_redis.url, "database_url": empty_postgres.url}


@pytest.fixture(params=["sqlite", "redis", pytest.param("postgres", marks=pytest.mark.integration)])
def store_settings(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("database_settings")
    if request.param == "redis":
        return {"redis_url": request.getfixturevalue("empty_redis").url}
    return {"data_dir": tmp_path / "data"}


@pytest.fixture
async def site(store_settings):
    """A server in this process, on each store in turn, with a clock that the test can move."""
    async with open_site(**store_settings) as site:
        yield site


@pytest.fixture
async def embedded_site(tmp_path):
    """The same, for tests to which the store makes no difference."""
    async with open_site(data_dir=tmp_path / "data") as site:
        yield site


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real `rulekeeper serve` on the embedded store, with no API key."""
    with Replica(tmp_path_factory.mktemp("server")) as replica:
        yield replica


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    """A real `rulekeeper serve` on its own Redis, with API_KEY."""
    folder = tmp_path_factory.mktemp("redis-server")
    with RedisServer(folder) as redis, Replica(folder, redis_url=redis.url, api_keys=API_KEY) as it:
        yield it


@pytest.fixture
def gate(tmp_path, monkeypatch):
    monkeypatch.setenv(GATE_VARIABLE, str(tmp_path))
    return Gate(tmp_path)


@pytest.fixture
def replies_wait_for_reports(monkeypatch):
    """However slow the machine, a game has been counted when its last call returns."""
    monkeypatch.setattr("rulekeeper.tables.jobs.scheduler.REPORT_TIMEOUT", WAIT_TIMEOUT)
