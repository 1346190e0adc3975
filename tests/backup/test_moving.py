"""A whole installation, through a file and into another store."""

from itertools import pairwise

import pytest

from harness.redis_topologies import RedisCluster
from rulekeeper.store.interface import SHARDS, Key, Transaction
from rulekeeper.v1.tables_pb2 import PHASE_PLAYING
from tests.backup.stores import contents, fill, opened, rulekeeper
from tests.reputation.faults import dying_after
from tests.reputation.games import flag, move, profile, record, seated
from tests.support.site import Clock, open_site
from tests.translation.workbench import KEY, refusal, submit

pytestmark = pytest.mark.integration


async def test_an_installation_moves_from_sqlite_to_redis_with_its_live_tables(
    tmp_path, empty_redis
):
    file, clock = tmp_path / "move.gz", Clock()
    async with open_site(data_dir=tmp_path / "data", clock=clock) as old:
        await flag(old.api, "ann")
        before = await profile(old.api, "ann")
        token = (await old.player("ann")).token
        table_id = await seated(old.api, "ann", "bob", clock={"bank": {"seconds": 3}})
        unreported = await seated(old.api, "cat", "dan")
        with dying_after(old, 2):
            await old.api.resign(table_id=unreported, seat=1)

    await rulekeeper("backup", file, "--tables", data_dir=tmp_path / "data")
    await rulekeeper("restore", file, redis_url=empty_redis.url)
    clock.jump(1800)

    async with open_site(redis_url=empty_redis.url, clock=clock) as new:
        ann = new.api.holding(token)
        assert await profile(ann, "ann") == before
        [waiting] = (await ann.list_tables(to_move=True)).tables
        assert (waiting.id, waiting.seats[0].time_left.seconds) == (table_id, 3)
        assert (await move(ann, table_id)).phase == PHASE_PLAYING
        await new.pass_time(3)
        await ann.expel(table_id=table_id, seat=2)
        await new.pass_time(2)
        assert await record(ann, "bob") == (1, 0, 100)
        assert await record(ann, "cat") == await record(ann, "dan") == (1, 100, 0)


async def test_translations_are_served_after_a_move_and_keep_their_history(tmp_path, empty_redis):
    async with open_site(data_dir=tmp_path / "data") as old:
        await submit(old.api)
        await old.api.add_comment(language="fr", key=KEY, translator_id="bob", text="Merci !")
        await old.api.publish_translations()
        history = await old.api.list_revisions(language="fr", key=KEY)
        await rulekeeper("backup", tmp_path / "file", "--no-tables", data_dir=tmp_path / "data")

    await rulekeeper("restore", tmp_path / "file", redis_url=empty_redis.url)

    async with open_site(redis_url=empty_redis.url) as new:
        assert (await refusal(new.api, "fr")).message.startswith("Parmi ")
        assert await new.api.list_revisions(language="fr", key=KEY) == history
        [comment] = (await new.api.list_comments(language="fr", key=KEY)).comments
        assert comment.text == "Merci !"


async def test_every_byte_and_index_survives_the_way_through_each_kind_of_store(
    tmp_path, database_settings, empty_postgres
):
    start, end = {"data_dir": tmp_path / "start"}, {"data_dir": tmp_path / "end"}
    await fill(start)
    async with opened(**start) as stores:
        transaction = Transaction(0)
        for number in range(10_001):
            transaction.add(Key(0, "translation:long"), f"{number:05}")
        transaction.put(Key(0, "translation:large"), "field", bytes(range(256)) * 5000)
        await stores.live.commit(transaction)
    original, redis = await contents(start), {"redis_url": database_settings["redis_url"]}

    for source, target in pairwise([start, redis, database_settings, redis, end]):
        await rulekeeper("backup", tmp_path / "file", "--overwrite", **source)
        await rulekeeper("restore", tmp_path / "file", "--replace", **target)
        assert await contents(target) == original
        async with open_site(**target):
            pass
    reasons = empty_postgres.sql("SELECT end_reason FROM rulekeeper.games ORDER BY 1")
    assert reasons.split() == ["cancelled", "resigned"]


async def test_a_flag_outranks_the_other_store_s_variable(tmp_path, database_settings):
    source, file = {"data_dir": tmp_path / "data"}, tmp_path / "file"
    env = {f"RULEKEEPER_{name.upper()}": url for name, url in database_settings.items()}
    await fill(source)

    assert "from SQLite" in await rulekeeper("backup", file, env=env, **source)
    assert "PostgreSQL" not in await rulekeeper("restore", file, env=env, database_url="")
    scratch = {"redis_url": database_settings["redis_url"], "fails": True}
    assert "may not belong" in await rulekeeper("restore", file, "--replace", env=env, **scratch)
    assert "and PostgreSQL" in await rulekeeper("restore", file, "--replace", env=env)


async def test_a_cluster_is_restored_and_backed_up_across_all_its_nodes(tmp_path):
    start, end = {"data_dir": tmp_path / "start"}, {"data_dir": tmp_path / "end"}
    await fill(start)
    async with opened(**start) as stores:
        for shard in SHARDS:
            transaction = Transaction(shard)
            transaction.put(Key(shard, "document"), "field", b"value")
            await stores.live.commit(transaction)
    await rulekeeper("backup", tmp_path / "there", **start)
    with RedisCluster(tmp_path / "cluster") as cluster:
        await rulekeeper("restore", tmp_path / "there", redis_url=cluster.url)
        assert all(node.client.dbsize() for node in cluster.primaries)
        await rulekeeper("backup", tmp_path / "back", redis_url=cluster.url)

        cluster.primaries[1].kill()
        await rulekeeper("backup", tmp_path / "part", redis_url=cluster.url, fails=True)
        assert not (tmp_path / "part").exists()
    await rulekeeper("restore", tmp_path / "back", **end)

    assert await contents(end) == await contents(start)
