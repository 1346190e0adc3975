import os
import stat

import pytest

from rulekeeper.store.interface import Transaction
from rulekeeper.store.redis.store import RedisStore
from tests.backup.stores import PROFILE, RECORDS, TABLE, contents, fill, rulekeeper
from tests.reputation.games import profile, resigned
from tests.support.site import open_site


@pytest.fixture
async def busy_redis(empty_redis, monkeypatch):
    """Makes a Redis in which one key changes whenever it has been read."""
    settings = {"redis_url": empty_redis.url}
    await fill(settings)
    read_all = RedisStore.read_all

    def changing(restless):
        async def read_and_change(store, key):
            fields = await read_all(store, key)
            if key == restless:
                transaction = Transaction(key.shard)
                transaction.put(key, "change", os.urandom(8))
                await store.commit(transaction)
            return fields

        monkeypatch.setattr(RedisStore, "read_all", read_and_change)
        return settings

    return changing


async def test_a_running_service_is_backed_up_and_goes_on(site, store_settings, tmp_path):
    await resigned(site.api, "ann", "bob")

    await rulekeeper("backup", tmp_path / "file", **store_settings)
    await resigned(site.api, "ann", "bob")

    await rulekeeper("restore", tmp_path / "file", data_dir=tmp_path / "copy")
    async with open_site(data_dir=tmp_path / "copy") as copy:
        assert [(await profile(it.api, "ann")).games for it in (copy, site)] == [1, 2]


async def test_tables_are_left_out_of_a_redis_that_changes_and_it_says_so(busy_redis, tmp_path):
    output = await rulekeeper("backup", tmp_path / "file", **busy_redis(TABLE))

    assert "Tables were left out" in output
    assert "in part" not in output
    await rulekeeper("restore", tmp_path / "file", data_dir=tmp_path / "copy")
    restored = await contents({"data_dir": tmp_path / "copy"})
    assert (PROFILE in restored, RECORDS in restored, TABLE in restored) == (True, True, False)


async def test_a_backup_that_is_not_of_one_instant_says_so(busy_redis, tmp_path):
    output = await rulekeeper("backup", tmp_path / "file", "--no-tables", **busy_redis(PROFILE))

    assert "may be missing, or in it in part" in output


async def test_a_failed_backup_leaves_the_earlier_one_and_nothing_else(busy_redis, tmp_path):
    file = tmp_path / "file"
    await rulekeeper("backup", file, "--no-tables", **busy_redis(TABLE))
    earlier = file.read_bytes()

    output = await rulekeeper(
        "backup", file, "--tables", "--overwrite", fails=True, **busy_redis(TABLE)
    )

    assert "stop every replica first" in output
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], earlier)


async def test_a_file_is_replaced_only_on_request_and_is_private(tmp_path):
    source, file = {"data_dir": tmp_path / "data"}, tmp_path / "file"
    await fill(source)
    file.touch()

    assert "--overwrite" in await rulekeeper("backup", file, fails=True, **source)
    assert file.read_bytes() == b""
    assert "4 keys" in await rulekeeper("backup", file, "--overwrite", "--no-tables", **source)
    assert "6 keys" in await rulekeeper("backup", file, "--overwrite", **source)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_a_backup_never_replaces_the_store_itself(tmp_path):
    source = {"data_dir": tmp_path}
    await fill(source)
    before = await contents(source)

    [store] = tmp_path.glob("*.sqlite3")
    output = await rulekeeper("backup", store, "--overwrite", fails=True, **source)

    assert "is not a Rulekeeper backup" in output
    assert await contents(source) == before


async def test_a_mistyped_place_is_named_and_not_taken_for_an_empty_store(tmp_path):
    source = {"data_dir": tmp_path / "data"}
    assert "no store at" in await rulekeeper("backup", tmp_path / "file", fails=True, **source)
    assert list(tmp_path.iterdir()) == []

    await fill(source)
    assert "cannot write" in await rulekeeper("backup", tmp_path / "no/file", fails=True, **source)
    assert "not a file" in await rulekeeper("backup", tmp_path, fails=True, **source)
    assert "not a file" in await rulekeeper("backup", "-", fails=True, **source)


async def test_a_redis_that_is_down_gives_no_backup(own_redis, tmp_path):
    own_redis.kill()

    output = await rulekeeper("backup", tmp_path / "file", redis_url=own_redis.url, fails=True)

    assert "No backup was written" in output
    assert not (tmp_path / "file").exists()
