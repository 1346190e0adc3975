"""A backup of Redis, alone or with PostgreSQL, is whole whatever happens while it reads."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from rulekeeper.backup.entries import BackupError
from rulekeeper.backup.save import save
from rulekeeper.store.interface import Shape
from rulekeeper.tables.persistence.backup_hold import BackupHold
from rulekeeper.v1.tables_pb2 import PHASE_ENDED
from tests.backup.stores import opened, rulekeeper
from tests.reputation.games import profile, resigned, stored_fields, thumb, thumbs
from tests.support.client import refused
from tests.support.site import open_site
from tests.support.tables import MOVES, open_table, seated
from tests.translation.workbench import FRENCH, KEY, submit

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")


@pytest.fixture(params=["redis", pytest.param("postgres", marks=pytest.mark.integration)])
def store_settings(request):
    if request.param == "postgres":
        return request.getfixturevalue("database_settings")
    return {"redis_url": request.getfixturevalue("empty_redis").url}


@pytest.fixture
def back_up(store_settings, tmp_path):
    """Takes a backup, and runs `meanwhile` just before it first reads a key with some prefix."""

    async def back_up(before_reading, meanwhile, *, every_attempt=False):
        times = []

        async def interrupted(read_all, key):
            async with one_at_a_time:
                if key.name.startswith(before_reading) and (every_attempt or not times):
                    times.append(await meanwhile())
                return await read_all(key)

        one_at_a_time = asyncio.Lock()
        async with opened(**store_settings) as stores:
            for store in stores.each:
                store.read_all = lambda key, read_all=store.read_all: interrupted(read_all, key)
            await save(stores, tmp_path / "file", tables=True, overwrite=True)
        assert times

    return back_up


@pytest.fixture
def restored(site, tmp_path):
    @asynccontextmanager
    async def restored():
        await rulekeeper("restore", tmp_path / "file", data_dir=tmp_path / "copy")
        async with open_site(data_dir=tmp_path / "copy", clock=site.clock) as copy:
            await copy.pass_time(2)
            yield copy

    return restored


async def assert_profiles_agree_with_tables(site, *players):
    for player in players:
        ended = (await site.api.list_tables(player_id=player, phase=PHASE_ENDED)).tables
        assert (await profile(site.api, player)).games == len(ended) > 0
        assert not [name for name in await stored_fields(site, player) if name.startswith("game:")]


@pytest.mark.parametrize(
    "moment", ["reputation:player:ann", "reputation:player:bob", "table:", "archive:table:"]
)
async def test_games_that_end_and_move_meanwhile_are_each_kept_and_counted_once(
    site, back_up, restored, moment
):
    archived = await resigned(site.api, "ann", "bob")
    await site.evict()
    finished = await open_table(site.api, game="tenpenny", seats=seated("ann", "bob"))
    await finished.resign(seat=1)
    playing = await open_table(site.api, seats=seated("ann", "bob"))

    async def meanwhile():
        await playing.resign(seat=1)
        await resigned(site.api, "ann", "bob")
        await site.evict()
        assert (await profile(site.api, "ann")).games == 4
        assert (await site.repository.load(finished.id)).is_archived

    await back_up(moment, meanwhile)

    await site.pass_time(2)
    await assert_profiles_agree_with_tables(site, "ann", "bob")
    async with restored() as copy:
        await assert_profiles_agree_with_tables(copy, "ann", "bob")
        kept = {table.id for table in (await copy.api.list_tables()).tables}
        assert {archived, finished.id, playing.id} <= kept
        assert await finished.at(copy.api).export_table() == await finished.export_table()


async def test_a_game_that_ends_during_a_backup_still_reaches_the_archive(site):
    async with BackupHold(site.store).taken():
        table_id = await resigned(site.api, "ann", "bob")
        await site.evict()
        assert await site.repository.archive.revision(table_id)
        assert await site.repository.live.revision(table_id)
    assert not [key async for key in site.store.walk(Shape.DOCUMENT, "backup")]


async def test_a_replica_that_ignores_the_hold_fails_the_backup(
    site, back_up, tmp_path, monkeypatch
):
    async def never(shard):
        return False

    monkeypatch.setattr(site.scheduler.reporter.backup_hold, "is_on", never)
    await resigned(site.api, "ann", "bob")
    tables = [await open_table(site.api, seats=seated("ann", "bob")) for _ in range(3)]

    with pytest.raises(BackupError, match="no whole backup"):
        await back_up(
            "reputation:player:ann", lambda: tables.pop().resign(seat=1), every_attempt=True
        )
    assert not (tmp_path / "file").exists()


async def test_a_game_that_ends_during_a_backup_is_deleted_or_erased_only_after_it(
    site, back_up, restored, monkeypatch
):
    monkeypatch.setattr("rulekeeper.tables.jobs.report_results._BACKUP_WAITS", 1)
    await resigned(site.api, "ann", "bob")
    table = await open_table(site.api, seats=seated("ann", "bob"))

    async def meanwhile():
        await table.resign(seat=1)
        for call in (table.delete_table(), site.api.erase_reputation(player_id="ann")):
            with refused("UNAVAILABLE", "BACKUP_IN_PROGRESS"):
                await call

    await back_up("reputation:player:bob", meanwhile)

    await site.api.erase_reputation(player_id="ann")
    await site.pass_time(2)
    assert [(await profile(site.api, name)).games for name in ("ann", "bob")] == [0, 2]
    async with restored() as copy:
        await assert_profiles_agree_with_tables(copy, "ann", "bob")


async def test_a_wipe_fails_a_backup_and_an_empty_one_replaces_none(
    site, back_up, empty_redis, tmp_path
):
    async def wipe():
        empty_redis.client.flushall()

    await open_table(site.api)
    await back_up("table:", lambda: asyncio.sleep(0))
    earlier = (tmp_path / "file").read_bytes()

    with pytest.raises(BackupError, match="lost its data"):
        await back_up("table:", wipe)
    with pytest.raises(BackupError, match="is empty"):
        await back_up("", lambda: asyncio.sleep(0))
    assert (tmp_path / "file").read_bytes() == earlier


@pytest.mark.parametrize("moment", ["reputation:player:ann", "reputation:player:bob"])
async def test_a_thumb_that_is_in_the_backup_goes_with_its_giver(site, back_up, restored, moment):
    await resigned(site.api, "ann", "bob")

    async def meanwhile():
        await thumb(site.api, "ann", "bob", "up")
        await thumb(site.api, "bob", "ann", "up")

    await back_up(moment, meanwhile)

    async with restored() as copy:
        for giver, target in (("ann", "bob"), ("bob", "ann")):
            listed = (await copy.api.list_thumbs(player_id=giver)).thumbs
            assert len(listed) == (await thumbs(copy.api, target))[0]


async def test_no_clock_is_charged_for_the_time_that_a_backup_takes(site, back_up, restored):
    table = await open_table(site.api, clock={"bank": {"seconds": 10}})

    async def meanwhile():
        await table.play(MOVES[0])
        await site.pass_time(5)

    await back_up("table:", meanwhile)
    site.clock.jump(3600)

    async with restored() as copy:
        assert (await table.at(copy.api).now()).seats[1].time_left.seconds == 8


async def test_translations_agree_with_their_history_while_people_translate(
    site, store_settings, restored, tmp_path
):
    async def translate():
        for number in range(10_000):
            await submit(site.api, f"{FRENCH} {number}")

    await submit(site.api)
    translating = asyncio.create_task(translate())
    await rulekeeper("backup", tmp_path / "file", **store_settings)
    translating.cancel()

    async with restored() as copy:
        await submit(copy.api)
        revisions = (await copy.api.list_revisions(language="fr", key=KEY)).revisions
        published = (await copy.api.publish_translations()).publication
        assert published.change_count == revisions[0].revision


async def test_a_redis_that_refuses_writes_can_still_be_backed_up(own_redis, tmp_path):
    async with open_site(redis_url=own_redis.url) as site:
        table_id = await resigned(site.api, "ann", "bob")
        own_redis.client.config_set("min-replicas-to-write", 1)
        await rulekeeper("backup", tmp_path / "file", redis_url=own_redis.url)

    await rulekeeper("restore", tmp_path / "file", data_dir=tmp_path / "copy")
    async with open_site(data_dir=tmp_path / "copy") as copy:
        assert (await copy.api.get_table(table_id=table_id)).table.phase == PHASE_ENDED
