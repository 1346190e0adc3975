"""No promotion of a Redis replica loses a change that was acknowledged."""

import asyncio
import math
from contextlib import asynccontextmanager, suppress
from itertools import count

import pytest
from redis import exceptions

from harness.programs import eventually, wait_for
from harness.redis_topologies import (
    PASSWORD,
    RedisCluster,
    ReplicatedRedis,
    SentinelGroup,
    follows,
)
from harness.relay import Relay
from rulekeeper.store.interface import Fault, StoreUnavailableError
from rulekeeper.store.redis.replication import InSyncReplicas
from rulekeeper.store.redis.script import name_of
from rulekeeper.store.redis.topology import Standalone, Survey
from tests.support.stores import DOCUMENT, commit, commit_when_able, connected, status_when

pytestmark = pytest.mark.integration

PUT = ("put", DOCUMENT, "a", b"1")


def in_sync(replicas):
    tracker = InSyncReplicas(grace_seconds=3)
    tracker.update(replicas, 0, replicas, Survey(0, 0, replica_count=replicas))
    return tracker


@pytest.mark.parametrize(
    ("survey", "goes_on"),
    [
        (Survey(time=13, heard_time=12), True),
        (Survey(time=12.9, heard_time=12), False),
        (Survey(time=13, heard_time=9), False),
        (Survey(time=13, heard_time=12, failing_over=True), False),
        (Survey(time=math.inf), False),
        (Survey(), False),
    ],
)
def test_a_replica_is_left_out_only_after_the_grace_and_with_the_primary_confirmed(survey, goes_on):
    tracker = in_sync(2)
    tracker.note_missing(10)
    tracker.update(1, 13, 1, survey)
    expected = (False, 1, 1) if goes_on else (True, 2, 0)
    assert (tracker.block_writes, tracker.count, tracker.left_out) == expected


def test_a_second_replica_that_goes_missing_gets_a_grace_of_its_own():
    tracker = in_sync(2)
    tracker.update(1, 10, 1, Survey(10, 10))
    tracker.update(0, 13, 0, Survey(13, 13))
    assert tracker.count == 1


def test_writes_stop_during_a_failover_that_may_promote_a_replica_that_is_left_out():
    tracker = in_sync(1)
    tracker.update(1, 1, 1, Survey(1, 1, failing_over=True, replica_count=1))
    assert not tracker.block_writes
    tracker.update(1, 2, 1, Survey(2, 2, failing_over=True, replica_count=2))
    assert tracker.block_writes


@pytest.fixture
def replicated(tmp_path):
    with ReplicatedRedis(tmp_path, replicas=2) as redis:
        yield redis


async def test_every_replica_has_a_change_by_the_time_it_is_acknowledged(replicated):
    async with connected(replicated.url) as store:
        for number in range(50):
            await commit_when_able(store, ("put", DOCUMENT, "a", b"%d" % number))
            for replica in replicated.replicas:
                assert replica.client.hget(name_of(DOCUMENT), "a") == b"%d" % number
    assert replicated.primary.client.keys("*{*") == [name_of(DOCUMENT)]


async def test_what_one_replica_lacks_is_neither_acknowledged_nor_confirmed(replicated):
    async with connected(replicated.url) as writer, connected(replicated.url) as retrier:
        await commit_when_able(retrier, ("put", DOCUMENT, "b", b"0"))
        await writer.status()
        with replicated.replica.frozen():
            writing = asyncio.create_task(commit(writer, PUT))
            await asyncio.to_thread(
                wait_for, lambda: replicated.primary.client.hget(name_of(DOCUMENT), "a"), "a write"
            )
            for attempt in (retrier.confirm(DOCUMENT, "a", b"1"), writing):
                with pytest.raises(StoreUnavailableError) as caught:
                    await attempt
                assert caught.value.fault is Fault.UNREPLICATED
            assert await retrier.read(DOCUMENT, "a") == [b"1"]


async def test_writes_go_on_without_a_lost_replica_and_wait_for_it_once_it_is_back(
    replicated, monkeypatch
):
    monkeypatch.setattr(Standalone, "grace_seconds", 0.5)
    async with connected(replicated.url) as store:
        await commit_when_able(store, PUT)
        replicated.replica.kill()
        await commit_when_able(store, PUT)
        assert (await store.status()).replicas_left_out == 1

        monkeypatch.undo()
        replicated.replica.start()
        await status_when(store, lambda status: not status.replicas_left_out)
        with replicated.replica.frozen(), pytest.raises(StoreUnavailableError):
            await commit(store, PUT)


@asynccontextmanager
async def writing(store):
    """Write without pause during the block. Yields the fields that have been acknowledged."""
    acknowledged = []

    async def write():
        for number in count():
            with suppress(StoreUnavailableError):
                await commit(store, ("put", DOCUMENT, field := f"{id(store)} {number}", b""))
                acknowledged.append(field.encode())
            await asyncio.sleep(0.005)

    task = asyncio.create_task(write())
    try:
        await some_more(acknowledged)
        yield acknowledged
    finally:
        task.cancel()


async def some_more(acknowledged):
    wanted = len(acknowledged) + 20

    async def enough():
        return len(acknowledged) >= wanted

    await eventually(enough, "writes to go on")


async def promoted_among(replicas):
    def promoted():
        with suppress(exceptions.ConnectionError):  # Sentinel disconnects clients as it promotes
            return next((r for r in replicas if r.client.info()["role"] == "master"), None)

    return await asyncio.to_thread(wait_for, promoted, "a promotion")


async def assert_all_kept(acknowledged, primary):
    await some_more(acknowledged)
    assert set(acknowledged) - set(primary.client.hkeys(name_of(DOCUMENT))) == set()


async def test_a_plain_url_is_followed_when_it_comes_to_lead_to_a_promoted_replica(replicated):
    with Relay(f"127.0.0.1:{replicated.primary.port}") as endpoint:
        url = f"redis://:{PASSWORD}@{endpoint.address}"
        async with connected(url) as store, writing(store) as acknowledged:
            new, other = replicated.replicas
            new.client.replicaof("NO", "ONE")
            await status_when(store, lambda status: status.error)
            other.client.replicaof("127.0.0.1", new.port)
            endpoint.targets = [f"127.0.0.1:{new.port}"]
            await assert_all_kept(acknowledged, new)


async def test_a_server_that_starts_just_after_a_promotion_misses_the_replica(replicated):
    new, other = replicated.replicas
    with Relay(f"127.0.0.1:{replicated.primary.port}") as endpoint:
        url = f"redis://:{PASSWORD}@{endpoint.address}"
        async with connected(url) as earlier:
            await commit_when_able(earlier, PUT)
        new.client.replicaof("NO", "ONE")
        wait_for(lambda: replicated.primary.client.info()["connected_slaves"] == 1, "it to leave")
        async with connected(url) as store:
            with pytest.raises(StoreUnavailableError, match="may have been promoted"):
                await commit(store, PUT)
            other.client.replicaof("127.0.0.1", new.port)
            endpoint.targets = [f"127.0.0.1:{new.port}"]
            async with writing(store) as acknowledged:
                await assert_all_kept(acknowledged, new)


async def test_an_address_that_leads_back_to_the_old_primary_is_not_written_to(tmp_path):
    with ReplicatedRedis(tmp_path) as redis, Relay(f"127.0.0.1:{redis.primary.port}") as endpoint:
        old, new = endpoint.targets, [f"127.0.0.1:{redis.replica.port}"]
        url = f"redis://:{PASSWORD}@{endpoint.address}"
        async with connected(url) as store, writing(store) as acknowledged:
            redis.replica.client.replicaof("NO", "ONE")
            endpoint.targets = new
            await some_more(acknowledged)
            endpoint.targets = old
            endpoint.cut()
            await status_when(store, lambda status: "has been replaced" in str(status.error))
            endpoint.targets = new
            await assert_all_kept(acknowledged, redis.replica)


async def test_a_server_that_starts_on_the_small_side_of_a_partition_says_why_it_waits(tmp_path):
    with SentinelGroup(tmp_path) as redis:
        for server in (redis.replica, *redis.sentinels[1:]):
            server.kill()
        sentinel = redis.sentinels[0].client
        wait_for(lambda: sentinel.sentinel_slaves("games")[0]["is_sdown"], "the replica to be down")
        async with connected(redis.url) as store:
            with pytest.raises(StoreUnavailableError, match="most of the sentinels do not answer"):
                await commit(store, PUT)
            assert "most of the sentinels" in (await store.status()).risks[0]
            redis.sentinels[1].start()
            await commit_when_able(store, PUT)


@pytest.mark.parametrize(
    ("topology", "replicas", "how"),
    [
        (SentinelGroup, 1, ()),
        (SentinelGroup, 2, ()),
        (RedisCluster, 1, ()),
        (RedisCluster, 2, ("TAKEOVER",)),
    ],
)
async def test_a_planned_failover_loses_nothing(tmp_path, topology, replicas, how):
    with topology(tmp_path, replicas) as redis:
        redis.set_patience(60_000)
        async with connected(redis.url) as store, writing(store) as acknowledged:
            await asyncio.to_thread(redis.start_planned_failover, *how)
            new = await promoted_among(redis.replicas)
            async with connected(redis.url) as latecomer, writing(latecomer) as also:
                await assert_all_kept(also, new)
            await assert_all_kept(acknowledged, new)


async def test_nothing_is_lost_when_the_url_lacks_the_sentinel_that_leads_a_failover(tmp_path):
    with SentinelGroup(tmp_path, 2) as redis:
        url = redis.url.replace(f",127.0.0.1:{redis.sentinels[-1].port}", "")
        async with connected(url) as store, writing(store) as acknowledged:
            await asyncio.to_thread(redis.start_planned_failover)
            await assert_all_kept(acknowledged, await promoted_among(redis.replicas))


@pytest.mark.parametrize("topology", [SentinelGroup, RedisCluster])
@pytest.mark.parametrize("silent", [False, True])
async def test_writes_go_on_when_the_only_replica_is_lost(tmp_path, topology, silent):
    with topology(tmp_path) as redis:
        async with connected(redis.url) as store, writing(store) as acknowledged:
            with redis.replica.frozen():
                if not silent:
                    redis.replica.process.kill()
                await status_when(store, lambda status: status.replicas_left_out == 1)
                await assert_all_kept(acknowledged, redis.primary)


async def test_a_primary_that_the_sentinels_cannot_reach_is_not_trusted_alone(tmp_path):
    """It has lost its replica too, so it is on the small side of a partition."""
    with SentinelGroup(tmp_path) as redis:
        redis.set_patience(8000)
        primary = redis.primary.client
        primary.execute_command("ACL", "SETUSER", "games", "on", ">pw", "~*", "&*", "+@all")
        redis.replica.client.execute_command(
            "ACL", "SETUSER", "games", "on", ">pw", "~*", "&*", "+@all"
        )
        url = redis.url.replace(f":{PASSWORD}@", "games:pw@")
        async with connected(url) as store, writing(store) as acknowledged:
            primary.config_set("requirepass", "known to nobody else")
            primary.client_kill_filter(user="default", skipme=True)
            await assert_all_kept(acknowledged, await promoted_among(redis.replicas))


async def test_the_old_primary_is_waited_for_once_it_is_a_replica(tmp_path):
    with SentinelGroup(tmp_path) as redis:
        async with connected(redis.url) as store, writing(store) as acknowledged:
            await asyncio.to_thread(redis.start_planned_failover)
            await asyncio.to_thread(wait_for, lambda: follows(redis.primary, redis.replica), "it")
            await asyncio.to_thread(redis.start_planned_failover)
            await assert_all_kept(acknowledged, await promoted_among([redis.primary]))
