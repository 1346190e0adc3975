"""What the store makes of a Redis's settings, permissions, memory and clock."""

import asyncio
import re
import subprocess
from types import SimpleNamespace

import pytest
from redis.crc import key_slot

from harness.programs import ROOT, eventually, program, wait_for
from harness.redis_servers import RedisServer
from harness.redis_topologies import (
    PASSWORD,
    RedisCluster,
    ReplicatedRedis,
    SentinelGroup,
    follows,
)
from rulekeeper.store.interface import SHARDS, Fault, Shape, StoreStatus, StoreUnavailableError
from rulekeeper.store.redis import clock
from rulekeeper.store.redis.script import name_of, scratch_key
from rulekeeper.store.redis.topology import Standalone
from tests.support.stores import DOCUMENT, INDEX, commit, commit_when_able, connected, status_when

MANUAL = (ROOT / "docs/redis.md").read_text()
PUT = ("put", DOCUMENT, "a", b"1")


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("appendonly no", "set appendonly yes"),
        ("maxmemory-policy allkeys-lru", "set maxmemory-policy noeviction"),
        ("maxmemory-policy allkeys-random", "set maxmemory-policy noeviction"),
    ],
)
async def test_a_redis_that_would_lose_games_takes_none_unless_allowed(tmp_path, setting, advice):
    with RedisServer(tmp_path, setting) as redis:
        async with connected(redis.url) as store:
            with pytest.raises(StoreUnavailableError, match=advice) as caught:
                await commit(store, PUT)
            assert (caught.value.fault, redis.client.dbsize()) == (Fault.UNSAFE, 0)
        async with connected(redis.url, allow_data_loss=True) as store:
            assert await commit(store, PUT)
            [risk] = (await store.status()).risks
            assert advice in risk


async def test_a_change_of_settings_is_noticed_either_way(own_redis):
    async with connected(own_redis.url) as store:
        own_redis.client.config_set("maxmemory-policy", "volatile-lru")
        assert await store.status() == StoreStatus()
        own_redis.client.config_set("maxmemory-policy", "allkeys-lfu")
        assert (await status_when(store, lambda s: s.error)).error.fault is Fault.UNSAFE
        own_redis.client.config_set("maxmemory-policy", "noeviction")
        assert await commit(store, PUT)


async def test_a_replica_or_a_fresh_promotion_does_instead_of_an_append_only_file(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(Standalone, "grace_seconds", 0.2)
    with ReplicatedRedis(tmp_path) as redis:
        for server in (redis.primary, redis.replica):
            server.client.config_set("appendonly", "no")
        async with connected(redis.url) as store:
            await status_when(store, lambda status: status == StoreStatus())
            redis.replica.client.replicaof("NO", "ONE")
            await commit_when_able(store, PUT)
        async with connected(redis.url) as restarted:
            assert await commit(restarted, PUT)
            assert "no replica any more" in (await restarted.status()).risks[0]
        async with connected(redis.replica.url, PASSWORD) as store:
            assert await commit(store, PUT)
            assert await store.status() == StoreStatus()


@pytest.mark.parametrize("read_only", ["yes", "no"])
async def test_a_replica_is_read_but_never_written(tmp_path, own_redis, read_only):
    config = (f"replicaof 127.0.0.1 {own_redis.port}", f"replica-read-only {read_only}")
    own_redis.client.config_set("repl-diskless-sync-delay", 0)
    with RedisServer(tmp_path / "replica", *config) as replica:
        wait_for(lambda: follows(replica, own_redis), "replication")
        async with connected(replica.url) as store:
            with pytest.raises(StoreUnavailableError, match="is a replica") as caught:
                await commit(store, PUT)
            assert caught.value.fault is Fault.READ_ONLY
            assert await store.read(DOCUMENT, "a") == [None]


def least_acl(user):
    """The rules that the manual gives for a user, with the password `pw`."""
    [rules] = re.findall(rf"^ACL SETUSER {user} on >\S+\s([^`]*)", MANUAL, re.MULTILINE)
    return ["ACL", "SETUSER", user, "on", ">pw", *rules.split()]


async def assert_everything_works(url):
    notes = []
    async with connected(url) as store:

        async def heard():
            await commit_when_able(store, ("notify", DOCUMENT, b"note"))
            return b"note" in notes

        store.listen(DOCUMENT, notes.append)
        await eventually(heard, "a notification")
        store.stop_listening(DOCUMENT)
        await commit_when_able(store, PUT, ("add", INDEX, "member"))
        assert await store.read_all(DOCUMENT) == {"a": b"1"}
        assert await store.members(INDEX, limit=9) == ["member"]
        assert [key async for key in store.walk(Shape.DOCUMENT)] == [DOCUMENT]
        await status_when(store, lambda status: status == StoreStatus())


@pytest.mark.parametrize(
    "topology",
    [
        ReplicatedRedis,
        pytest.param(SentinelGroup, marks=pytest.mark.integration),
        pytest.param(RedisCluster, marks=pytest.mark.integration),
    ],
)
async def test_the_acl_in_the_manual_is_enough(tmp_path, topology):
    with topology(tmp_path) as redis:
        servers = getattr(redis, "nodes", [redis.primary, *redis.replicas])
        for server in servers:
            server.client.execute_command(*least_acl("rulekeeper"))
        url = redis.url.replace(f":{PASSWORD}@", "rulekeeper:pw@")
        if topology is SentinelGroup:
            for sentinel in redis.sentinels:
                sentinel.client.execute_command(*least_acl("rulekeeper-sentinel"))
            url = url.replace("sentinel-secret", "pw&sentinel_username=rulekeeper-sentinel")
        await assert_everything_works(url + "/1" * (topology is ReplicatedRedis))
        assert [server.client.acl_log() for server in servers] == [[]] * len(servers)


@pytest.mark.parametrize(
    "command", ["eval", "evalsha", "hget", "hset", "hdel", "zadd", "zrem", "exists", "unlink"]
)
async def test_an_acl_that_could_cut_a_transaction_in_two_lets_none_start(own_redis, command):
    own_redis.client.execute_command(*least_acl("rulekeeper"), f"-{command}")
    async with connected(own_redis.url.replace("//", "//rulekeeper:pw@")) as store:
        with pytest.raises(StoreUnavailableError, match=command) as caught:
            await commit(store, PUT, ("add", INDEX, "member"))
        assert caught.value.fault is Fault.READ_ONLY
        assert await store.read(DOCUMENT, "a") == [None]


async def test_without_info_replicas_are_still_waited_for(tmp_path):
    with ReplicatedRedis(tmp_path) as redis:
        redis.primary.client.execute_command(*least_acl("rulekeeper"), "-info")
        redis.primary.client.set("caught up", "")
        redis.primary.client.wait(1, 0)
        async with connected(redis.url.replace(f":{PASSWORD}@", "rulekeeper:pw@")) as store:
            await commit_when_able(store, PUT)
            assert "denies INFO" in (await store.status()).risks[0]
            with redis.replica.frozen(), pytest.raises(StoreUnavailableError):
                await commit(store, PUT)


async def test_a_backup_by_replication_does_not_pass_for_a_replica(tmp_path):
    with RedisServer(tmp_path, "appendonly no", "repl-diskless-sync-delay 0") as redis:
        command = [program("redis-cli"), "-p", str(redis.port), "--rdb", tmp_path / "copy.rdb"]
        await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
        wait_for(lambda: not redis.client.info()["connected_slaves"], "the backup to end")
        async with connected(redis.url) as store:
            assert (await store.status()).error.fault is Fault.UNSAFE


def test_the_manual_gives_the_slot_of_each_shard():
    slots = sorted(key_slot(name_of(scratch_key(shard))) for shard in SHARDS)
    assert ", ".join(map(str, slots)) in " ".join(MANUAL.split())
    for primaries, busiest, idle in re.findall(
        r"^\| (\d+) \| (\d+) \| (\d+) \|$", MANUAL, re.MULTILINE
    ):
        owners = [slot * int(primaries) // 16384 for slot in slots]
        assert max(map(owners.count, owners)) == int(busiest)
        assert int(primaries) - len(set(owners)) == int(idle)


def test_the_clock_follows_redis_and_ignores_a_slow_reply(monkeypatch):
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: 100.0))
    following = clock.RedisClock()
    with pytest.raises(StoreUnavailableError):
        following.now()
    following.adjust(clock.ClockSample(5_000_000, 90.0, 90.0))
    assert following.now() == 5_010_000
    following.adjust(clock.ClockSample(5_001_000, 91.0, 93.0))
    assert following.now() == 5_010_000
    following.adjust(clock.ClockSample(9_000_000, 99.0, 99.0))
    assert following.now() == 9_001_000
