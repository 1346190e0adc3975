"""Whatever an earlier release stored opens whole, and plays on."""

import json
import shutil

import pytest
from google.protobuf import json_format

from rulekeeper.store.sqlite import FILE_NAME
from rulekeeper.v1.game_pb2 import GameState
from rulekeeper.v1.tables_pb2 import Table
from tests.backup.stores import contents, rulekeeper
from tests.compatibility.freeze import FRENCH, RELEASES
from tests.support.client import refused
from tests.support.site import open_site
from tests.support.tables import OpenTable, open_table, versions_of


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(params=["sqlite", "redis", "backup, into redis and postgres"])
async def reopened(release, request, tmp_path):
    """A server on a release's data, and the notes that were made about that data."""
    notes = json.loads((release / "notes.json").read_bytes())
    if request.param == "sqlite":
        settings = {"data_dir": tmp_path}
        shutil.copy(release / FILE_NAME, tmp_path)
    elif request.param == "redis":
        redis = request.getfixturevalue("empty_redis")
        settings = {"redis_url": redis.url}
        for key, value in json.loads((release / "redis.json").read_bytes()).items():
            if isinstance(value, dict):
                fields = {field: bytes.fromhex(v) for field, v in value.items()}
                redis.client.hset(key, mapping=fields)
            else:
                redis.client.zadd(key, dict.fromkeys(value, 0))
    else:
        settings = request.getfixturevalue("database_settings")
        await rulekeeper("restore", release / "backup.gz", **settings)
    async with open_site(**settings) as site:
        yield site, notes["redis" if request.param == "redis" else "sqlite"]


async def test_a_restore_rebuilds_the_indexes_that_the_release_had(release, tmp_path):
    shutil.copy(release / FILE_NAME, tmp_path)
    await rulekeeper("restore", release / "backup.gz", data_dir=tmp_path / "copy")
    assert await contents({"data_dir": tmp_path / "copy"}) == await contents({"data_dir": tmp_path})


async def test_a_finished_game_is_archived_whole_and_kept(reopened):
    site, _ = reopened
    [ended] = (await site.api.list_tables(phase="PHASE_ENDED")).tables
    table = OpenTable(site.api, ended.id, {})
    before = (await table.export_table(), await table.watch_table(after_version=0).rest())

    await site.evict()
    site.clock.jump(365 * 86_400)
    await site.sweep()

    assert (await site.repository.load(table.id)).is_archived
    assert (await table.export_table(), await table.watch_table(after_version=0).rest()) == before


async def test_the_feed_starts_with_every_table_of_the_release(reopened):
    site, notes = reopened
    for api in (site.api, site.api.holding(notes["player_token"])):
        tables = (await api.list_changes()).tables
        assert len({table.id for table in tables}) == len(tables) == len(notes["tables"]) + 1


async def play_on(table):
    before = await table.now()
    seat = before.status.to_move[0]
    assert (await table.seat(seat).play_any(etag=before.etag)).table.version == before.version + 1


async def test_states_and_records_open_and_play_on(release, embedded_site):
    api = embedded_site.api
    records = list(release.glob("*.record.txt"))
    assert len(records) >= 3
    for record in records:
        game = record.name.partition(".")[0]
        state = GameState.FromString((release / f"{game}.state.binpb").read_bytes())
        as_json = json_format.Parse((release / f"{game}.state.json").read_bytes(), GameState())
        replayed = (await api.verify_record(record=record.read_text("utf-8"))).state

        views = [await api.get_view(state=each, seat=1) for each in (state, as_json, replayed)]
        assert views[0] == views[1] == views[2]
        await play_on(await open_table(api, state=state))


async def test_tables_keep_their_logs_tokens_request_ids_and_packs(reopened):
    site, notes = reopened
    for noted in notes["tables"].values():
        table = OpenTable(site.api, noted["id"], {int(s): t for s, t in noted["tokens"].items()})
        then, last = json_format.ParseDict(noted["table"], Table()), noted["last_move"]

        retried = await table.seat(last["seat"]).play(
            last["notation"], request_id=last["request_id"]
        )
        for field in ("etag", "status", "seats", "pack", "move_count"):
            assert getattr(retried.table, field) == getattr(then, field)
        log = await table.watch_table(after_version=0).take(then.version)
        assert versions_of(log) == list(range(1, then.version + 1))
        await play_on(table)


async def test_tables_between_rivals_give_tokens_no_hint_and_no_seeded_deal(reopened):
    site, notes = reopened
    ann = site.api.holding(notes["player_token"])
    table = OpenTable(ann, notes["tables"]["tenpenny"]["id"], {})
    with refused("PERMISSION_DENIED", "HINTS_NOT_ALLOWED"):
        await table.suggest_table_move()
    await table.resign()
    export = await table.export_table()
    assert (len(export.moves), export.HasField("state"), "key:" in export.record) == (
        6,
        False,
        False,
    )


async def test_players_keep_their_tokens_reputations_and_translations(reopened):
    site, notes = reopened
    ann = site.api.holding(notes["player_token"])
    assert len((await ann.list_tables(player_id="ann")).tables) == len(notes["tables"]) + 1
    reputation = (await ann.get_reputation(player_id="ann")).reputation
    assert (reputation.games, reputation.thumbs_up) == (1, 1)

    with refused("FAILED_PRECONDITION") as caught:
        await (await open_table(site.api.speaking("fr"))).play("swap")
    assert caught.value.localized.message == FRENCH
