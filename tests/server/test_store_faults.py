"""What callers, the log, health and metrics say of a store that is unsafe, full or read-only."""

import asyncio
import resource
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import psutil
import pytest

from harness.programs import wait_for
from harness.redis_servers import RedisServer
from rulekeeper.store.sqlite import FILE_NAME
from tests.support.client import refused
from tests.support.observing import Scrape, complaints, get, logged, serves
from tests.support.replicas import RULEKEEPER, Replica, environment
from tests.support.tables import MOVES, open_table

pytestmark = pytest.mark.integration


@pytest.mark.parametrize(
    ("setting", "advice"),
    [("appendonly no", "appendonly yes"), ("maxmemory-policy allkeys-lru", "noeviction")],
)
def test_the_server_does_not_start_on_a_redis_that_would_lose_games(tmp_path, setting, advice):
    with RedisServer(tmp_path, setting) as redis:
        variables = environment(redis_url=redis.url, grpc_port=0, http_port=0)
        done = subprocess.run(
            [RULEKEEPER, "serve"], env=variables, capture_output=True, text=True, timeout=60
        )
    [line] = done.stderr.splitlines()
    assert (done.returncode, advice in line, "--allow-data-loss" in line) == (1, True, True)


async def test_it_does_with_leave_to_lose_them_and_warns_once(tmp_path):
    with (
        RedisServer(tmp_path, "appendonly no") as redis,
        Replica(tmp_path, redis_url=redis.url, allow_data_loss=True) as replica,
    ):
        async with replica.api() as api:
            await (await open_table(api)).play(MOVES[0])
        assert ["appendonly" in line["event"] for line in complaints(replica)] == [True]
        assert Scrape(replica).total("store_risks") == 1


@contextmanager
def configured(redis, name, value):
    before = redis.client.config_get(name)[name]
    redis.client.config_set(name, value)
    yield
    redis.client.config_set(name, before)


@contextmanager
def without_permission(redis, rule):
    redis.client.execute_command("ACL", "SETUSER", "default", rule)
    yield
    redis.client.execute_command("ACL", "SETUSER", "default", "+@all", "allchannels")


@contextmanager
def demoted(redis):
    redis.client.replicaof("127.0.0.1", redis.port)
    yield
    redis.client.replicaof("NO", "ONE")


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def files_cannot_grow(replica):
    """The log is still far smaller than this, and SQLite's write-ahead log is larger."""
    process, unlimited = psutil.Process(replica.process.pid), resource.RLIM_INFINITY
    process.rlimit(resource.RLIMIT_FSIZE, (32_000, unlimited))
    yield
    process.rlimit(resource.RLIMIT_FSIZE, (unlimited, unlimited))


async def assert_shown_and_then_survived(replica, trouble, fault, cause):
    reason = "STORE_UNSAFE" if fault == "unsafe" else "STORE_READ_ONLY"
    async with replica.api() as api:
        table = await open_table(api, clock={"bank": {"seconds": 600}})
        with trouble:
            if cause != "disk I/O error":  # only a write can meet that one
                await asyncio.to_thread(wait_for, lambda: complaints(replica), "a complaint")
            for _ in range(3):
                with refused("UNAVAILABLE", reason):
                    await table.play(MOVES[0])
            wait_for(lambda: not serves(replica, "TableService"), "health to show it")
            assert (await table.now()).version == 1
            scrape = Scrape(replica)
            assert (scrape.total("store_up"), scrape.total("store_fault", fault=fault)) == (0, 1)
            assert get(f"{replica.http}/readyz").text.startswith("ok, but the store")
        wait_for(lambda: serves(replica, "TableService"), "the recovery")
        assert (await table.play(MOVES[0])).table.version == 2
    [complaint] = complaints(replica)
    assert cause in complaint["cause"]
    assert len(logged(replica, "the store takes changes again")) == 1


@pytest.mark.parametrize(
    ("trouble", "fault", "cause"),
    [
        (lambda redis: configured(redis, "maxmemory", 1), "full", "maxmemory"),
        (lambda redis: configured(redis, "min-replicas-to-write", 1), "read_only", "NOREPLICAS"),
        (lambda redis: configured(redis, "appendonly", "no"), "unsafe", "--allow-data-loss"),
        (lambda redis: without_permission(redis, "-@scripting"), "read_only", "'eval'"),
        (demoted, "read_only", "replica"),
    ],
)
async def test_a_redis_that_takes_no_change(tmp_path, own_redis, trouble, fault, cause):
    with Replica(tmp_path, redis_url=own_redis.url) as replica:
        await assert_shown_and_then_survived(replica, trouble(own_redis), fault, cause)


async def test_a_locked_sqlite_file(tmp_path):
    with Replica(tmp_path, data_dir=tmp_path) as replica:
        trouble = locked(tmp_path / FILE_NAME)
        await assert_shown_and_then_survived(replica, trouble, "read_only", "locked")


async def test_a_sqlite_file_that_cannot_grow(tmp_path):
    with Replica(tmp_path, data_dir=tmp_path) as replica:
        trouble = files_cannot_grow(replica)
        await assert_shown_and_then_survived(replica, trouble, "read_only", "disk I/O error")


@pytest.mark.parametrize("rule", ["resetchannels", "-subscribe", "-publish"])
async def test_an_acl_without_channels_is_shown_and_play_goes_on(tmp_path, own_redis, rule):
    with without_permission(own_redis, rule), Replica(tmp_path, redis_url=own_redis.url) as replica:
        wait_for(lambda: Scrape(replica).total("store_notifications_up") == 0, "the metric")
        async with replica.api() as api:
            table = await open_table(api)
            stream = await table.watch_table(after_version=1).opened()
            await table.play(MOVES[0])
            assert (await stream.next()).table.version == 2
        assert get(f"{replica.http}/readyz").text == "ok, but the store refuses notifications\n"
        [complaint] = complaints(replica)
        assert "permissions" in complaint["cause"]


def test_a_second_cause_of_one_outage_is_logged_too(tmp_path):
    redis = RedisServer(tmp_path, "requirepass right", password="right")
    with Replica(tmp_path, redis_url=redis.url, redis_password="wrong") as replica, redis:
        wait_for(lambda: "password" in complaints(replica)[-1]["cause"], "the second cause")
        assert "connecting" in complaints(replica)[0]["cause"]
