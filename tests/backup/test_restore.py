import gzip

import pytest

from rulekeeper.backup.entries import BackupError
from rulekeeper.backup.files import Reader
from rulekeeper.backup.restore import Restore
from rulekeeper.store.interface import Key, StoreConfigError, StoreUnavailableError, Transaction
from tests.backup.stores import contents, fill, opened, rulekeeper
from tests.reputation.games import profile
from tests.support.site import open_site


@pytest.fixture
def source(tmp_path):
    return {"data_dir": tmp_path / "source"}


@pytest.fixture
async def file(source, tmp_path):
    await fill(source, "saved")
    await rulekeeper("backup", tmp_path / "backup.gz", **source)
    return tmp_path / "backup.gz"


async def restore_with(file, settings, before_commit):
    async with opened(**settings) as stores:
        commit = stores.live.commit

        async def meddling(transaction):
            before_commit(transaction)
            return await commit(transaction)

        stores.live.commit = meddling
        with file.open("rb") as backup:
            await Restore(Reader(backup, file.name), tables=True).into(stores, replace=False)


async def cut_off(file, settings):
    def fail(transaction):
        if any(step.key.name.startswith("table:") for step in transaction.writes):
            raise StoreUnavailableError("down")

    with pytest.raises(StoreUnavailableError):
        await restore_with(file, settings, fail)


async def test_data_in_the_way_is_discarded_only_on_request(file, source, store_settings):
    await fill(store_settings, "present")
    present = await contents(store_settings)

    assert "--replace" in await rulekeeper("restore", file, fails=True, **store_settings)
    assert await contents(store_settings) == present

    assert "discarded" in await rulekeeper("restore", file, "--replace", **store_settings)
    assert await contents(store_settings) == await contents(source)


@pytest.mark.parametrize("left_out_of", ["backup", "restore"])
async def test_without_tables_the_store_keeps_its_own(file, source, store_settings, left_out_of):
    await fill(store_settings, "present")
    if left_out_of == "backup":
        await rulekeeper("backup", file, "--no-tables", "--overwrite", **source)

    flags = ["--no-tables"] if left_out_of == "restore" else []
    await rulekeeper("restore", file, "--replace", *flags, **store_settings)

    async with open_site(**store_settings) as site:
        assert [(await profile(site.api, name)).games for name in ("saved", "present")] == [1, 0]
        assert len((await site.api.list_tables(player_id="present")).tables) == 3
        assert not (await site.api.list_tables(player_id="saved")).tables


async def test_a_restore_without_tables_hides_none(file, database_settings):
    redis = {"redis_url": database_settings["redis_url"]}
    await fill(redis, "present")
    restore = ("restore", file, "--replace", "--no-tables")
    assert "would hide" in await rulekeeper(*restore, fails=True, **database_settings)

    await rulekeeper("restore", file, "--replace", **database_settings)
    assert "give its --database-url" in await rulekeeper(*restore, fails=True, **redis)


async def test_replacing_a_database_leaves_no_row_of_its_old_games(
    file, database_settings, empty_postgres
):
    await fill(database_settings, "present")
    await rulekeeper("restore", file, "--replace", **database_settings)
    assert (
        empty_postgres.sql("SELECT player_ids FROM rulekeeper.games").split() == ["{saved,bob}"] * 2
    )


async def test_a_restore_that_was_cut_off_is_not_served_until_it_is_run_again(
    file, source, store_settings, tmp_path
):
    await cut_off(file, store_settings)

    with pytest.raises(StoreConfigError, match="has not finished"):
        async with open_site(**store_settings):
            pass
    output = await rulekeeper("backup", tmp_path / "half", fails=True, **store_settings)
    assert "has not finished" in output

    await rulekeeper("restore", file, **store_settings)
    assert await contents(store_settings) == await contents(source)
    async with open_site(**store_settings) as site:
        assert len((await site.api.list_tables()).tables) == 3


async def test_running_a_restore_again_discards_nothing_from_another_store(
    file, database_settings, own_redis
):
    await fill(database_settings, "present")
    await cut_off(file, {"redis_url": own_redis.url})

    mixed = database_settings | {"redis_url": own_redis.url}
    assert "already holds data" in await rulekeeper("restore", file, fails=True, **mixed)

    await rulekeeper("restore", file, "--replace", **mixed)
    with pytest.raises(StoreConfigError, match="another database"):
        async with open_site(**database_settings):
            pass


async def test_a_restore_notices_another_writer(file, store_settings):
    def write_as_a_replica_would(transaction: Transaction):
        transaction.put(Key(transaction.shard, "pulse"), "pulse", b"1")

    with pytest.raises(BackupError, match="stop every replica"):
        await restore_with(file, store_settings, write_as_a_replica_would)


async def test_a_running_embedded_store_is_not_restored_into(file, tmp_path):
    async with open_site(data_dir=tmp_path / "data"):
        output = await rulekeeper("restore", file, data_dir=tmp_path / "data", fails=True)

    assert "server is using" in output


def unzipped(change):
    return lambda data: change(gzip.decompress(data))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda _: b"", "not a Rulekeeper backup"),
        (lambda _: b"SQLite format 3\0\xff", "not a Rulekeeper backup"),
        (lambda _: gzip.compress(b'{"some": "json"}'), "not a Rulekeeper backup"),
        (lambda data: data[:-3], "cut short"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-6] + bytes([data[-6] ^ 1]) + data[-5:], "corrupt"),
        (lambda data: data + data, "past its end"),
        (unzipped(lambda text: text[: text.rindex(b'{"keys"')]), "cut short"),
        (unzipped(lambda text: text[:-20]), "cut short"),
        (unzipped(lambda text: text.replace(b"player:saved", b"player:other")), "checksum"),
        (unzipped(lambda text: text.replace(b'"shard":0', b'"shard":16')), "line 2 cannot"),
        (unzipped(lambda text: text.replace(b'"version":2', b'"version":3')), "newer Rulekeeper"),
    ],
)
async def test_a_damaged_file_is_named_and_changes_nothing(file, source, damage, message):
    before = await contents(source)
    file.write_bytes(damage(file.read_bytes()))

    output = await rulekeeper("restore", file, "--replace", fails=True, **source)

    assert message in output
    assert file.name in output
    assert await contents(source) == before


async def test_a_backup_that_was_unzipped_and_saved_on_windows_restores(file, source, tmp_path):
    text = gzip.decompress(file.read_bytes())
    file.write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n")

    await rulekeeper("restore", file, data_dir=tmp_path / "copy")

    assert await contents({"data_dir": tmp_path / "copy"}) == await contents(source)
