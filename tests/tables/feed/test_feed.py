"""`ListChanges` and `WatchChanges`."""

import asyncio
import random

import pytest

from harness.programs import eventually
from harness.redis_topologies import RedisCluster, SentinelGroup
from rulekeeper.engine.registry import Registry
from rulekeeper.store.interface import SHARDS, Transaction, shard_of
from rulekeeper.tables.persistence.feed_index import POSITIONS, reader_of
from rulekeeper.v1 import tables_pb2 as pb
from tests.backup.stores import rulekeeper
from tests.reputation.faults import Stall
from tests.reputation.games import DAY, resigned
from tests.support.client import Refused, refused, server_sent_events
from tests.support.playing import installed
from tests.support.site import Clock, open_site
from tests.support.stores import contents_of, status_when
from tests.support.tables import MOVES, open_table, seated

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")


class Reader:
    def __init__(self, api, page_size=3):
        self.api, self.page_size, self.cursor = api, page_size, ""

    async def tables(self):
        """Read until caught up."""
        found = []
        while True:
            page = await self.api.list_changes(cursor=self.cursor, page_size=self.page_size)
            assert len(page.tables) <= self.page_size
            self.cursor = page.cursor
            if not page.tables:
                return found
            found += page.tables

    async def versions(self):
        return sorted((table.id, table.version) for table in await self.tables())


async def keep_up(site):
    for shard in SHARDS:
        await site.server.tables.feed.upkeep.run_round(shard)


async def test_each_table_comes_once_at_its_latest_change(site):
    reader, tables = Reader(site.api), [await open_table(site.api) for _ in range(8)]
    await tables[0].play(*MOVES[:3])
    assert await reader.versions() == sorted((t.id, 4 if t is tables[0] else 1) for t in tables)

    quiet = reader.cursor
    await tables[1].issue_spectator_token()
    assert (await reader.versions(), reader.cursor) == ([], quiet)

    await tables[1].play(*MOVES)
    [ended] = await reader.tables()
    assert [score.total for score in ended.status.scores] == [13, 12]
    ended.status.ClearField("scores")
    assert [ended] == list((await site.api.list_tables(phase="PHASE_ENDED")).tables)


async def test_a_player_gets_their_own_tables_and_invitations_and_no_secret(site):
    ann, bob = Reader(await site.player("ann")), Reader(await site.player("bob"))
    hosted = await open_table(
        ann.api, game="tenpenny", seats=[{}, {"player_id": "bob", "invited": True}]
    )
    await open_table(site.api, seats=seated("cat", "dan"))
    playing = await open_table(site.api, game="tenpenny", seats=seated("ann", "cat"))

    assert await bob.versions() == [(hosted.id, 1)]
    tables = await ann.tables()
    assert {table.id for table in tables} == {hosted.id, playing.id}
    assert not any(table.HasField("view") for table in tables)

    await hosted.at(bob.api).leave_table()
    assert (await bob.tables(), await ann.versions()) == (
        [pb.Table(id=hosted.id)],
        [(hosted.id, 2)],
    )
    with refused("INVALID_ARGUMENT", "BAD_CURSOR"):
        await bob.api.list_changes(cursor=ann.cursor)


@pytest.mark.parametrize("cursor", ["x", "名前", "A" * 283, "A" * 10_000])
async def test_text_that_is_no_cursor_is_refused(embedded_site, cursor):
    with refused("INVALID_ARGUMENT", "BAD_CURSOR"):
        await embedded_site.api.list_changes(cursor=cursor)
    reply = await embedded_site.http.get("/v1/changes:watch", params={"cursor": cursor})
    assert reply.status_code == 400


async def test_no_version_is_missed_or_repeated_while_replicas_with_wrong_clocks_play(empty_redis):
    slow = Clock()
    slow.jump(-3600)
    async with (
        open_site(redis_url=empty_redis.url) as first,
        open_site(redis_url=empty_redis.url, clock=slow) as second,
    ):
        chooser, reader, seen = random.Random(1), Reader(first.api, 5), []

        async def play():
            table = await open_table(chooser.choice([first, second]).api)
            for move in MOVES:
                await table.at(chooser.choice([first, second]).api).play(move)
            return table.id, len(MOVES) + 1

        playing = asyncio.gather(*(play() for _ in range(20)))
        while not playing.done():
            seen += await reader.versions()
        seen += await reader.versions()

    assert len(seen) == len(set(seen))
    assert set(playing.result()) <= set(seen)


async def test_a_table_that_changes_while_its_page_is_read_comes_once(site):
    reader, table = Reader(site.api), await open_table(site.api)
    stall = Stall(site, "read", lambda key, *_: key.name == f"table:{table.id}")
    reading = asyncio.create_task(reader.versions())
    await stall.reached.wait()
    await table.play(MOVES[0])
    stall.go_on.set()

    assert await reading + await reader.versions() == [(table.id, 2)]


async def test_an_ended_table_stays_for_seven_days_and_then_leaves_nothing(site):
    reader, idle = Reader(await site.player("ann")), await open_table(site.api)
    await reader.tables()
    table_id = await resigned(site.api, "ann", "bob")
    await site.evict()
    stale = reader.cursor

    site.clock.jump(7 * DAY - 60)
    await keep_up(site)
    reader.api = await site.player("ann")
    assert await reader.versions() == [(table_id, 2)]

    site.clock.jump(DAY)
    await keep_up(site)
    reader.api = await site.player("ann")
    assert (await reader.versions(), await Reader(site.api).versions()) == ([], [(idle.id, 1)])
    feed = {
        key: value for key, value in (await contents_of(site.store)).items() if "feed:" in key.name
    }
    assert table_id not in repr(feed)
    with refused("FAILED_PRECONDITION", "CURSOR_EXPIRED"):
        await reader.api.list_changes(cursor=stale)


async def test_a_slow_reader_hears_of_the_end_of_a_table_that_has_been_deleted(site):
    finished, running, idle = [
        await open_table(site.api, seats=seated("ann", "bob")) for _ in range(3)
    ]
    site.clock.jump(29 * DAY)
    await finished.play(MOVES[0])
    await running.play(MOVES[0])
    slow, prompt = Reader(await site.player("ann")), Reader(site.api)
    await slow.tables()
    await finished.resign(seat=1)
    await prompt.tables()

    await site.evict()
    await finished.delete_table()
    assert await prompt.tables() == []
    await running.delete_table()
    await site.pass_time(DAY)
    await site.pass_time(3)
    slow.api = await site.player("ann")

    assert {table.id: table.end_reason for table in await slow.tables()} == {
        finished.id: pb.END_REASON_RESIGNED,
        running.id: pb.END_REASON_CANCELLED,
        idle.id: pb.END_REASON_EXPIRED,
    }
    site.clock.jump(1)
    assert await Reader(site.api).tables() == []


async def test_a_cursor_is_rewound_after_a_restore_into_a_store_whose_clock_is_behind(tmp_path):
    async with open_site(data_dir=tmp_path / "old") as site:
        ended, playing = await resigned(site.api, "ann", "bob"), await open_table(site.api)
        await site.evict()
        reader = Reader(site.api)
        await reader.tables()
    await rulekeeper("backup", tmp_path / "file", data_dir=tmp_path / "old")
    await rulekeeper("restore", tmp_path / "file", data_dir=tmp_path / "new")

    site.clock.jump(-3600)
    async with open_site(data_dir=tmp_path / "new", clock=site.clock) as site:
        await keep_up(site)
        reader.api = site.api
        assert await reader.versions() == sorted([(ended, 2), (playing.id, 1)])


async def test_a_game_that_ended_just_before_a_wipe_is_not_missed(database_settings, empty_redis):
    async with open_site(**database_settings) as site:
        reader = Reader(site.api)
        await reader.tables()
        await open_table(site.api)
        ended = await resigned(site.api, "ann", "bob")
        await site.archive()

        empty_redis.client.flushall()
        later = await open_table(site.api)
        await keep_up(site)

        assert await reader.versions() == sorted([(ended, 2), (later.id, 1)])


async def test_a_change_that_a_failover_takes_back_while_it_is_read_is_not_passed(site):
    reader, table = Reader(site.api), await open_table(site.api)
    key = POSITIONS[shard_of(table.id)]
    stall = Stall(site, "commit", lambda it: any(step.key == key for step in it.expectations))
    page = asyncio.create_task(reader.api.list_changes())
    await stall.reached.wait()
    lost = Transaction(key.shard)
    lost.drop(key)
    await site.store.commit(lost)
    stall.go_on.set()

    assert not (await page).tables


@pytest.mark.integration
@pytest.mark.parametrize("topology", [SentinelGroup, RedisCluster])
async def test_a_cursor_outlives_a_failover_and_repeats_nothing(tmp_path, topology):
    async def until_answered(call):
        async def attempt():
            try:
                return [await call()]
            except Refused as refusal:
                assert refusal.code == "UNAVAILABLE"  # noqa: PT017

        return (await eventually(attempt, "an answer"))[0]

    with topology(tmp_path) as redis:
        async with open_site(redis_url=redis.url) as site:
            await status_when(site.store, lambda status: not status.error)
            reader, tables = Reader(site.api, 50), [await open_table(site.api) for _ in range(30)]
            await reader.tables()
            for table in tables[:15]:
                await table.play(MOVES[0])

            redis.primary.kill()
            for table in tables[10:20]:
                await until_answered(lambda t=table: t.resign(seat=1, request_id="once"))

            changed = await until_answered(reader.tables)
    assert sorted(table.id for table in changed) == sorted(table.id for table in tables[:20])


async def test_a_player_hears_once_that_a_lobby_is_no_longer_theirs(site):
    seats = [*seated("ann", "cat"), {"player_id": "bob", "invited": True}]
    table = await open_table(site.api, game="tenpenny", seats=seats)
    bob = await site.player("bob")
    stream = bob.watch_changes()
    await stream.take(2)

    await table.start_table()
    await table.play_any(1)

    page = await stream.next()
    assert list(page.tables) == [pb.Table(id=table.id)]
    assert not (await bob.list_changes(cursor=page.cursor)).tables
    site.clock.jump(8 * DAY)
    await keep_up(site)
    assert reader_of("bob").hex() not in repr(await contents_of(site.store))


async def test_a_quiet_stream_renews_its_cursor(embedded_site, monkeypatch):
    monkeypatch.setattr("rulekeeper.tables.feed.service._MAX_SLEEP_SECONDS", 0.01)
    stream = embedded_site.api.watch_changes()
    await stream.next()
    for _ in range(2):
        embedded_site.clock.jump(6 * DAY)
        cursor = (await stream.next()).cursor
    assert not (await embedded_site.api.list_changes(cursor=cursor)).tables


async def test_large_tables_make_short_pages(embedded_site):
    tables = [await open_table(embedded_site.api, game="injawara", players=99) for _ in range(30)]
    reader = Reader(embedded_site.api, 200)

    assert len((await reader.api.list_changes()).tables) < len(tables)
    assert await reader.versions() == sorted((table.id, 1) for table in tables)


async def test_a_table_of_a_game_that_is_no_longer_installed_holds_nothing_up(tmp_path):
    async with open_site(data_dir=tmp_path) as site:
        table = await open_table(site.api)
    async with open_site(
        data_dir=tmp_path, registry=Registry([installed().game("tenpenny")])
    ) as site:
        assert await Reader(site.api).versions() == [(table.id, 1)]


async def test_a_stream_catches_up_says_so_and_then_follows_its_own_tables(site):
    earlier = await open_table(site.api, seats=seated("ann", "bob"))
    streams = [api.watch_changes() for api in (site.api, await site.player("ann"))]
    for stream in streams:
        assert [len(page.tables) for page in await stream.take(2)] == [1, 0]

    other = await open_table(site.api, seats=seated("cat", "dan"))
    assert (await streams[0].next()).tables[0].id == other.id
    await earlier.play(MOVES[0])

    for stream in streams:
        [table] = (await stream.next()).tables
        assert (table.id, list(table.status.to_move)) == (earlier.id, [2])


async def test_server_sent_events_resume_from_their_last_id(embedded_site):
    async def first_event(headers):
        async with embedded_site.http.stream("GET", "/v1/changes:watch", headers=headers) as reply:
            return await anext(
                event async for event in server_sent_events(reply) if "data" in event
            )

    await open_table(embedded_site.api)
    first = await first_event({})
    later = await open_table(embedded_site.api)

    resumed = await first_event({"last-event-id": first["id"]})

    assert first["id"] == first["data"]["cursor"]
    assert [table["id"] for table in resumed["data"]["tables"]] == [later.id]
