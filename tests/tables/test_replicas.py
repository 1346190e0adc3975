"""Real server processes on real Redis, and the ways in which either can die."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from harness.programs import eventually, wait_for
from harness.redis_topologies import RedisCluster, SentinelGroup
from tests.support.client import Refused, refused
from tests.support.replicas import API_KEY, Replica
from tests.support.tables import MOVES, open_table, versions_of

pytestmark = pytest.mark.integration

LAST = len(MOVES) + 1


@asynccontextmanager
async def two_replicas(folder, url):
    async with AsyncExitStack() as stack:
        replicas = [Replica(folder, redis_url=url, api_keys=API_KEY) for _ in range(2)]
        for replica in replicas:
            stack.callback(replica.kill)
        for replica in replicas:
            stack.enter_context(replica)
        yield replicas, [await stack.enter_async_context(replica.api()) for replica in replicas]


async def play_until_acknowledged(table, number, fallback=None):
    """Retry as a client should: with the same request id, on whichever replica answers."""
    ways = [table, table.at(fallback or table.api)]

    async def attempt():
        try:
            return await ways[0].play(MOVES[number], request_id=f"move {number}")
        except Refused as refusal:
            if refusal.code != "UNAVAILABLE":
                raise
            ways.reverse()

    reply = await eventually(attempt, "an acknowledgement")
    assert reply.table.version == number + 2


async def follow(table, fallback):
    """Watch to the end, resuming from the last etag whenever the stream breaks."""
    updates = []

    async def attempt():
        nonlocal table
        place = {"etag": updates[-1].table.etag} if updates else {"after_version": 1}
        stream = table.watch_table(**place)
        try:
            while update := await stream.next():
                updates.append(update)
        except Refused as refusal:
            if refusal.code != "UNAVAILABLE":
                raise
            table = table.at(fallback.holding(table.api.token))
            return None
        return updates

    return await eventually(attempt, "the end of the game")


async def test_of_moves_that_race_on_two_replicas_one_commits_each_version(tmp_path, empty_redis):
    async with two_replicas(tmp_path, empty_redis.url) as (_, apis):
        table = await open_table(apis[0])
        winners = []
        while legal := await table.legal():
            version = len(winners) + 1
            racers = [
                table.at(apis[n % 2]).seat(2 - version % 2).play(move, expected_version=version)
                for n, move in enumerate((legal * 8)[:8])
            ]
            results = await asyncio.gather(*racers, return_exceptions=True)
            assert [r.code for r in results if isinstance(r, Refused)] == ["ABORTED"] * 7
            winners += [r.move.notation for r in results if not isinstance(r, Refused)]

        assert [move.notation for move in (await table.at(apis[1]).export_table()).moves] == winners


async def test_killing_a_replica_loses_no_move_and_its_watchers_resume(tmp_path, empty_redis):
    async with two_replicas(tmp_path, empty_redis.url) as (replicas, (doomed, survivor)):
        tables = [await open_table(doomed) for _ in range(12)]
        watching = [asyncio.create_task(follow(table.seat(1), survivor)) for table in tables]

        async def play(table):
            for number in range(len(MOVES)):
                if table is tables[0] and number == 7:
                    replicas[0].kill()
                await play_until_acknowledged(table, number, survivor)

        await asyncio.gather(*map(play, tables))
        for updates in await asyncio.gather(*watching):
            assert versions_of(updates) == list(range(2, LAST + 1))
            assert [update.move.notation for update in updates] == MOVES


async def test_with_redis_down_tables_are_unavailable_and_all_else_works(tmp_path, own_redis):
    own_redis.kill()
    with Replica(tmp_path, redis_url=own_redis.url) as replica:
        assert "cannot reach the store" in replica.output
        async with replica.api() as api:
            with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
                await open_table(api)

            own_redis.start()
            table = await open_table(api)
            stream = await table.watch_table(after_version=1).opened()
            await table.play(MOVES[0])
            await stream.next()

            own_redis.kill()
            for attempt in (table.now(), table.play(MOVES[1]), table.watch_table().next()):
                with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
                    await attempt
            assert (await api.new_game(game="lits")).status.to_move == [1]

            own_redis.start()
            await play_until_acknowledged(table, 1)
            assert (await stream.next()).table.version == 3
        assert "error" not in {line["level"] for line in replica.log}


@pytest.mark.parametrize("topology", [SentinelGroup, RedisCluster])
async def test_a_failover_is_survived(tmp_path, topology):
    with topology(tmp_path) as redis:
        async with two_replicas(tmp_path, redis.url) as (replicas, (one, other)):
            tables = [await open_table(one, labels={"room": "7"}) for _ in range(24)]
            watching = [asyncio.create_task(follow(t.at(other).seat(2), other)) for t in tables]
            for number in range(len(MOVES)):
                if number == 7:
                    written = redis.primary.client.info()["master_repl_offset"]
                    wait_for(
                        lambda w=written: redis.replica.client.info()["slave_repl_offset"] >= w,
                        "sync",
                    )
                    redis.primary.kill()
                await asyncio.gather(*(play_until_acknowledged(t, number, other) for t in tables))

            assert redis.replica.client.info()["role"] == "master"
            for updates in await asyncio.gather(*watching):
                assert versions_of(updates) == list(range(2, LAST + 1))
            assert len((await one.list_tables(labels={"room": "7"})).tables) == 24
            for replica in replicas:
                assert "error" not in {line["level"] for line in replica.log}
                assert "redis-secret" not in replica.output


async def test_bots_play_on_when_the_replica_that_owed_their_move_is_killed(tmp_path, empty_redis):
    async with two_replicas(tmp_path, empty_redis.url) as (replicas, apis):
        table = await open_table(apis[0], seats=[{"bot": "search"}, {"player_id": "ann"}])
        replicas[0].kill()
        update = await table.at(apis[1]).watch_table(after_version=1).next()
    assert (update.move.seat, update.table.status.to_move) == (1, [2])
