"""A real 0.1.0 replica, built from the repository's history, beside one of today's."""

import asyncio
import subprocess
import sys

import pytest

from harness.programs import eventually
from tests.backup.stores import rulekeeper
from tests.reputation.games import record, resigned
from tests.support.client import refused
from tests.support.replicas import API_KEY, Replica
from tests.support.sources import released
from tests.support.tables import MOVES, open_table, seated

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def old_command(tmp_path_factory):
    folder = released(".", tmp_path_factory.mktemp("first-release"))
    path = f"{folder}/service:{folder}/clients/python"
    subprocess.run(
        [sys.executable, "hatch_build.py"], cwd=folder, env={"PYTHONPATH": path}, check=True
    )
    command = folder / "rulekeeper"
    command.write_text(
        f'#!/bin/sh\nPYTHONPATH="{path}" exec "{sys.executable}" -m rulekeeper "$@"\n'
    )
    command.chmod(0o755)
    return command


async def all_are(redis, pattern, count):
    async def has_come():
        return len(await asyncio.to_thread(redis.client.keys, pattern)) == count

    await eventually(has_come, f"{count} keys like {pattern}")


async def test_play_goes_on_through_an_upgrade_and_through_going_back(
    old_command, own_redis, tmp_path
):
    settings = {"redis_url": own_redis.url, "api_keys": API_KEY}
    with Replica(tmp_path, command=old_command, **settings) as old_replica:
        async with old_replica.api() as old:
            earlier = await resigned(old, "ann", "bob")
            with refused("UNIMPLEMENTED"):
                await old.delete_table(table_id=earlier)
            with Replica(tmp_path, archive_delay="1h", **settings) as new_replica:
                async with new_replica.api() as new:
                    table = await open_table(new, seats=seated("ann", "bob"))
                    for number, move in enumerate(MOVES):
                        first, second = (old, new) if number % 2 else (new, old)
                        reply = await table.at(first).play(move, request_id=move)
                        retried = await table.at(second).play(move, request_id=move)
                        assert (retried.table.etag, retried.move) == (reply.table.etag, reply.move)
                    await all_are(own_redis, "*:archive:table:*", 2)
                    token = (await table.at(old).issue_spectator_token()).token
                    for api in (old, new):
                        listed = (await api.list_tables(player_id="ann")).tables
                        assert [each.id for each in listed] == [table.id, earlier]

            with Replica(tmp_path, archive_delay=0, **settings):
                await all_are(own_redis, "*}:table:*", 0)
            later = await resigned(old, "ann", "bob")
            assert [each.id for each in (await old.list_tables()).tables] == [later]
        assert "error" not in [line["level"] for line in old_replica.log]

    with Replica(tmp_path, **settings) as replica:
        async with replica.api() as api:
            assert [t.id for t in (await api.list_tables()).tables] == [later, table.id, earlier]
            assert (await table.at(api.holding(token)).now()).status.winners == [1]
            assert await record(api, "ann") == (3, 100, 0)


async def test_the_feed_catches_up_with_what_the_first_release_has_changed(
    old_command, own_redis, tmp_path
):
    settings = {"redis_url": own_redis.url}
    with Replica(tmp_path, **settings) as replica:
        async with replica.api() as api:
            moved, ended, _ = [await open_table(api) for _ in range(3)]
            cursor = (await api.list_changes()).cursor
    with Replica(tmp_path, command=old_command, **settings) as replica:
        async with replica.api() as api:
            await moved.at(api).play(MOVES[0])
            await ended.at(api).resign(seat=1)
            created = await open_table(api)

    with Replica(tmp_path, **settings) as replica:
        async with replica.api() as api:
            stream, seen = api.watch_changes(cursor=cursor), []
            while len(seen) < 3:
                seen += [(table.id, table.version) for table in (await stream.next()).tables]
    assert sorted(seen) == sorted([(moved.id, 2), (ended.id, 2), (created.id, 1)])


async def test_a_running_first_release_is_backed_up_and_gains_a_database(
    old_command, own_redis, empty_postgres, tmp_path
):
    redis = {"redis_url": own_redis.url}
    both = redis | {"database_url": empty_postgres.url}
    with Replica(tmp_path, command=old_command, **redis) as old_replica:
        async with old_replica.api() as old:
            finished = await resigned(old, "ann", "bob")
            timed = await open_table(old, clock={"bank": {"seconds": 600}})
            await rulekeeper("backup", tmp_path / "file", **redis)

    await rulekeeper("restore", tmp_path / "file", "--replace", **both)

    with Replica(tmp_path, archive_delay=0, **both) as replica:
        async with replica.api() as api:
            await all_are(own_redis, f"*{finished}", 0)
            assert empty_postgres.sql("SELECT id FROM rulekeeper.games") == finished
            assert (await timed.at(api).play(MOVES[0])).table.version == 2
            assert await record(api, "ann") == (1, 100, 0)
