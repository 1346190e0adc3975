import gzip

import pytest

from rulekeeper.backup.entries import BackupError
from rulekeeper.backup.files import Reader
from rulekeeper.backup.restore import Restore
from rulekeeper.store.interface import Key, StoreConfigError, StoreUnavailableError, Transaction
from tests.backup.stores import PROFILE, TABLE, contents, fill, opened, rulekeeper
from tests.support.site import open_site


@pytest.fixture
def source(tmp_path):
    return {"data_dir": tmp_path / "source"}


@pytest.fixture
async def file(source, tmp_path):
    await fill(source, b"saved")
    await rulekeeper("backup", tmp_path / "backup.gz", **source)
    return tmp_path / "backup.gz"


async def restore_with(file, settings, before_commit):
    async with opened(**settings) as store:
        commit = store.commit

        async def meddling(transaction):
            before_commit(transaction)
            return await commit(transaction)

        store.commit = meddling
        with file.open("rb") as backup:
            await Restore(Reader(backup, file.name), tables=True).into(store, replace=False)


async def cut_off(file, settings):
    def fail(transaction):
        if transaction.shard == TABLE.shard:
            raise StoreUnavailableError("down")

    with pytest.raises(StoreUnavailableError):
        await restore_with(file, settings, fail)


async def test_data_in_the_way_is_discarded_only_on_request(file, source, store_settings):
    await fill(store_settings, b"present")
    present = await contents(store_settings)

    assert "--replace" in await rulekeeper("restore", file, fails=True, **store_settings)
    assert await contents(store_settings) == present

    assert "discarded" in await rulekeeper("restore", file, "--replace", **store_settings)
    assert await contents(store_settings) == await contents(source)


@pytest.mark.parametrize("left_out_of", ["backup", "restore"])
async def test_without_tables_the_store_keeps_its_own(file, source, store_settings, left_out_of):
    await fill(store_settings, b"present")
    if left_out_of == "backup":
        await rulekeeper("backup", file, "--no-tables", "--overwrite", **source)

    flags = ["--no-tables"] if left_out_of == "restore" else []
    await rulekeeper("restore", file, "--replace", *flags, **store_settings)

    restored = await contents(store_settings)
    assert (restored[PROFILE]["名前"], restored[TABLE]["名前"]) == (b"saved", b"present")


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
        assert not (await site.api.list_tables()).tables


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
        (unzipped(lambda text: text.replace(b"c2F2ZWQ", b"c2F2ZXQ")), "checksum"),
        (unzipped(lambda text: text.replace(b'"shard":1', b'"shard":16')), "line 2 cannot"),
        (unzipped(lambda text: text.replace(b'"version":1', b'"version":2')), "newer Rulekeeper"),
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
