import shutil
import stat
import subprocess

import pytest

from harness.programs import program
from rulekeeper.store.interface import StoreUnavailableError
from rulekeeper.store.sqlite import SqliteStore
from tests.backup.stores import contents, fill, opened, rulekeeper
from tests.reputation.games import profile, resigned
from tests.support.replicas import RULEKEEPER, environment
from tests.support.site import open_site
from tests.support.stores import DOCUMENT, commit


async def test_a_running_service_is_backed_up_and_goes_on(site, store_settings, tmp_path):
    await resigned(site.api, "ann", "bob")

    await rulekeeper("backup", tmp_path / "file", **store_settings)
    await resigned(site.api, "ann", "bob")

    await rulekeeper("restore", tmp_path / "file", data_dir=tmp_path / "copy")
    async with open_site(data_dir=tmp_path / "copy") as copy:
        assert [(await profile(it.api, "ann")).games for it in (copy, site)] == [1, 2]


async def test_a_backup_that_would_miss_a_store_fails_and_leaves_the_earlier_one(
    own_redis, own_postgres, tmp_path
):
    both, file = {"redis_url": own_redis.url, "database_url": own_postgres.url}, tmp_path / "a/file"
    file.parent.mkdir()
    await fill(both)
    await rulekeeper("backup", file, **both)
    earlier = file.read_bytes()

    async def failure(**settings):
        return await rulekeeper("backup", file, "--overwrite", fails=True, **settings)

    assert "give its --database-url" in await failure(redis_url=own_redis.url)
    mistyped = both | {"database_url": own_postgres.new_database()}
    assert "holds no Rulekeeper data" in await failure(**mistyped)
    own_postgres.kill()
    assert "No backup was written" in await failure(**both)
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], earlier)


@pytest.mark.integration
@pytest.mark.parametrize("server", ["running", "stopped", "killed", "killed, then copied"])
async def test_a_folder_that_is_mounted_read_only_is_backed_up_whole(tmp_path, server):
    live, folder = tmp_path / "live", tmp_path / "read only?"
    await fill({"data_dir": live})
    async with opened(data_dir=live) as stores:
        await commit(stores.live, ("put", DOCUMENT, "only", b"in the write-ahead log"))
        if server.startswith("killed"):
            left_out = shutil.ignore_patterns("*-shm") if server.endswith("copied") else None
            shutil.copytree(live, folder, ignore=left_out)
        if server == "running":
            back_up_read_only(live, tmp_path / "file")
    if server != "running":
        back_up_read_only(live if server == "stopped" else folder, tmp_path / "file")

    await rulekeeper("restore", tmp_path / "file", data_dir=tmp_path / "copy")
    assert await contents({"data_dir": tmp_path / "copy"}) == await contents({"data_dir": live})


def back_up_read_only(folder, file):
    mounted = [program("bwrap"), "--dev-bind", "/", "/", "--ro-bind", folder, folder]
    command = [*mounted, RULEKEEPER, "backup", file, "--data-dir", folder]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert not done.returncode, done.stderr


async def test_a_file_that_is_read_without_locks_fails_if_a_server_writes_to_it(
    tmp_path, monkeypatch
):
    await fill({"data_dir": tmp_path})
    with monkeypatch.context() as read_only:
        read_only.setattr("os.access", lambda *_: False)
        snapshot = SqliteStore(tmp_path, snapshot=True)
    assert await snapshot.read_all(DOCUMENT) == {}

    async with opened(data_dir=tmp_path) as stores:
        await commit(stores.live, ("put", DOCUMENT, "a", b"1"))

    with pytest.raises(StoreUnavailableError, match="has started to write"):
        await snapshot.read_all(DOCUMENT)
    await snapshot.close()


async def test_a_file_is_replaced_only_on_request_and_is_private(tmp_path):
    source, file = {"data_dir": tmp_path / "data"}, tmp_path / "file"
    await fill(source)
    file.touch()

    assert "--overwrite" in await rulekeeper("backup", file, fails=True, **source)
    assert file.read_bytes() == b""
    assert "tables" not in await rulekeeper("backup", file, "--overwrite", "--no-tables", **source)
    assert "and tables" in await rulekeeper("backup", file, "--overwrite", **source)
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
