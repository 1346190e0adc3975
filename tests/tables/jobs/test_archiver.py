"""An ended table moves to the archive, and no caller can tell."""

import asyncio

import pytest

from harness.programs import eventually
from rulekeeper.engine.match import Match
from rulekeeper.store.interface import SHARDS, shard_of
from rulekeeper.tables.persistence.archive import Archive
from rulekeeper.v1 import tables_pb2 as pb
from tests.reputation.faults import Stall, dying_after
from tests.reputation.games import DAY, record
from tests.support.client import refused
from tests.support.site import open_site
from tests.support.tables import LITS, MOVES, open_table, seated, versions_of
from tests.tables.stored import stored_record, table_keys

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")

RIVALS = seated("ann", "bob")


def writes_archived_table(transaction):
    return any(step.key.name.startswith(Archive.prefix) for step in transaction.writes)


async def finished(api, **fields):
    table = await open_table(api, **{"seats": RIVALS, **fields})
    await table.resign(seat=1)
    return table


async def listed(api, **filters):
    ids, token = [], ""
    while True:
        page = await api.list_tables(page_size=2, page_token=token, **filters)
        ids += [table.id for table in page.tables]
        if not (token := page.next_page_token):
            return ids


async def every_read(table):
    latest = (await table.now()).version
    reads = [await table.export_table(), await table.seat(1).export_table()]
    reads.append(await table.api.list_tables(player_id="ann"))
    for viewer in (table, table.seat(1), table.seat(2)):
        reads += [await viewer.now(), await viewer.render_table()]
        reads += await viewer.watch_table(after_version=0).rest()
        for version in (1, latest // 2):
            reads += [await viewer.now(version=version), await viewer.render_table(version=version)]
    return reads


@pytest.mark.parametrize("game", ["lits", "injawara", "tenpenny"])
async def test_every_read_and_retry_is_answered_as_before_with_no_move_played_again(
    site, game, monkeypatch
):
    creation = {"game": game, "seats": RIVALS, "clock": {"bank": {"seconds": 60}}, "seed": 7}
    created = await site.api.create_table(request_id="first", **creation)
    table = await open_table(site.api, request_id="first", **creation)
    played = await table.play_out()
    before = await every_read(table)

    monkeypatch.setattr(Match, "play", None)
    await site.evict()

    assert not await site.repository.live.revision(table.id)
    assert await every_read(table) == before
    assert await site.api.create_table(request_id="first", **creation) == created
    for request, reply in played[::5]:
        assert await table.play_move(**request) == reply
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        await table.resign(seat=played[0][0]["move"]["seat"], request_id="move 0")
    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        await table.resign(seat=1, request_id="new")


async def test_a_finished_game_is_kept_for_ever_and_a_cancelled_table_for_the_ttl(site):
    kept, cancelled = await finished(site.api), await open_table(site.api, seats=seated("ann", ""))
    await cancelled.cancel_table()
    await site.evict()

    await site.pass_time(30 * DAY - 31)
    assert set(await listed(site.api, player_id="ann")) == {kept.id, cancelled.id}
    await site.pass_time(1)
    assert await listed(site.api, player_id="ann") == [kept.id]
    await site.pass_time(3650 * DAY)
    assert (await kept.now()).status.winners == [2]


@pytest.mark.parametrize("is_still_live", [True, False])
async def test_keep_ended_limits_how_long_a_finished_game_is_kept(store_settings, is_still_live):
    async with open_site(keep_ended="100s", table_ttl="1s", **store_settings) as site:
        table, ended = await finished(site.api, game="injawara", seats=seated("ann")), site.clock()
        await (site.archive() if is_still_live else site.evict())

        await site.pass_time(99 - (site.clock() - ended) / 1000)
        assert (await table.now()).phase == pb.PHASE_ENDED
        await site.pass_time(1)
        assert await table_keys(site) == set()


async def test_a_game_that_has_just_ended_waits_behind_no_backlog(embedded_site, monkeypatch):
    async def only_others(shard):
        return []

    monkeypatch.setattr(embedded_site.scheduler.archiver, "due", only_others)
    table = await finished(embedded_site.api)
    await eventually(lambda: embedded_site.repository.archive.revision(table.id), "the copy")


async def test_the_live_copy_stays_for_the_delay_and_then_leaves_nothing(site):
    table = await finished(site.api, game="tenpenny", labels={"room": "7"})
    await site.archive()
    await site.archive()
    site.clock.jump(29)
    await site.archive()
    assert await site.repository.live.revision(table.id)

    site.clock.jump(1)
    await site.archive()
    assert all(name.startswith("archive:") for name in await table_keys(site))


async def test_one_list_pages_through_live_and_archived_tables_newest_first(site):
    ids = []
    for number in range(9):
        table = await open_table(site.api, seats=RIVALS, labels={"room": str(number % 2)})
        ids.insert(0, table.id)
        site.clock.jump(1)
        if number % 3:
            await table.resign(seat=1)
        if number in (5, 7):  # one is in both places, and the last is only live
            await (site.evict() if number == 5 else site.archive())

    for filters in ({}, {"game": "lits"}, {"player_id": "bob"}):
        assert await listed(site.api, **filters) == ids
        assert await listed(site.api, phase="PHASE_PLAYING", **filters) == ids[2::3]
        ended = await listed(site.api, phase="PHASE_ENDED", **filters)
        assert ended == [each for each in ids if each not in ids[2::3]]
    assert await listed(site.api, labels={"room": "0"}) == ids[::2]
    assert await listed(site.api, game="tenpenny") == []


async def test_a_table_that_moves_in_the_middle_of_a_listing_is_listed_once(site):
    table = await finished(site.api)
    stall = Stall(site, "read_each", lambda keys, *_: keys[0].name == f"table:{table.id}")
    listing = asyncio.create_task(listed(site.api))
    await stall.reached.wait()
    await site.evict()
    stall.go_on.set()

    assert await listing == [table.id]


async def test_a_watcher_reads_on_while_its_table_moves(site):
    table = await open_table(site.api)
    await table.play(*MOVES)
    stall = Stall(site, "read", lambda key, *fields: fields[0] == "1")
    watching = asyncio.create_task(table.watch_table(after_version=0).rest())
    await stall.reached.wait()
    await site.evict()
    stall.go_on.set()

    assert versions_of(await watching) == list(range(1, len(MOVES) + 2))


@pytest.mark.parametrize("when", ["before the eviction", "after it"])
async def test_tokens_are_issued_and_revoked_at_an_archived_table(site, when):
    table = await finished(site.api)
    old = (await table.issue_spectator_token()).token
    await (site.archive() if when == "before the eviction" else site.evict())

    new = (await table.issue_spectator_token(revoke_others=True, request_id="once")).token
    await site.evict()

    assert (await table.issue_spectator_token(revoke_others=True, request_id="once")).token == new
    assert (await table.at(site.api.holding(new)).now()).phase == pb.PHASE_ENDED
    with refused("UNAUTHENTICATED"):
        await table.at(site.api.holding(old)).now()


@pytest.mark.parametrize("commits", range(7))
async def test_a_death_at_any_step_of_the_move_loses_nothing_and_doubles_nothing(site, commits):
    table = await finished(site.api, game="tenpenny")
    before = await table.export_table()

    with dying_after(site, commits, counts=lambda _: True):
        await site.evict()
        assert await listed(site.api) == [table.id]
    assert await table.export_table() == before
    await site.evict()

    assert not await site.repository.live.revision(table.id)
    assert (await table.export_table(), await listed(site.api)) == (before, [table.id])
    assert await record(site.api, "ann") == (1, 100, 0)


async def test_a_slow_copy_cannot_bring_a_deleted_table_back(site):
    stall = Stall(site, "commit", writes_archived_table)
    table = await finished(site.api)
    copying = asyncio.create_task(site.archive())
    await stall.reached.wait()

    await table.delete_table()
    stall.go_on.set()
    await copying

    assert await table_keys(site) == set()


async def test_a_slow_copy_cannot_undo_a_later_revocation(site):
    stall = Stall(site, "commit", writes_archived_table)
    table = await finished(site.api)
    copying = asyncio.create_task(site.archive())
    await stall.reached.wait()

    await site.evict()
    await table.issue_seat_token(seat=1)
    stall.go_on.set()
    await copying

    with refused("UNAUTHENTICATED"):
        await table.seat(1).now()


async def test_the_live_copy_goes_only_if_the_archive_still_has_the_table(site):
    table = await finished(site.api)
    await site.archive()
    stored = await site.repository.load(table.id)
    await site.repository.archive.remove(table.id, stored.data.create_time)  # as a failover might

    await site.evict()

    assert (await site.repository.load(table.id)).is_archived


async def test_a_table_that_took_a_kept_game_s_id_does_not_replace_it(site, monkeypatch):
    async def nothing(*_):
        return None, None

    first = await finished(site.api, request_id="daily")
    await site.evict()
    with monkeypatch.context() as as_in_the_first_release:
        as_in_the_first_release.setattr(site.repository.archive, "find", nothing)
        second = await open_table(site.api, seats=RIVALS, request_id="daily")
    await second.resign(seat=2)
    await site.evict()

    tables = (await site.api.list_tables()).tables
    assert [list(table.status.winners) for table in tables] == [[1], [2]]
    assert tables[0].id != tables[1].id == first.id


async def test_a_table_with_no_noted_deal_source_keeps_the_receipts_that_show_it(site):
    ann = await site.player("ann")
    table = await open_table(ann, **LITS, seats=seated("ann", ""), request_id="hers")
    await table.at(await site.player("bob")).join_table()
    await table.resign()
    async with stored_record(site, table.id) as data:
        data.ClearField("deal_source")
    await site.evict()

    assert (await table.export_table()).HasField("initial_state")


async def test_a_broken_table_stays_live_and_holds_up_no_other(embedded_site, monkeypatch):
    site = embedded_site
    history = site.repository.live.history

    async def failing_for_tenpenny(table):
        assert table.moment.state.game != "tenpenny"
        return await history(table)

    monkeypatch.setattr(site.repository.live, "history", failing_for_tenpenny)
    broken = await finished(site.api, game="tenpenny")
    while shard_of((sound := await finished(site.api)).id) != shard_of(broken.id):
        pass
    await site.evict()

    assert [(await site.repository.load(t.id)).is_archived for t in (broken, sound)] == [
        False,
        True,
    ]


async def test_a_full_redis_makes_room_by_compacting_at_once(own_redis):
    async with open_site(redis_url=own_redis.url) as site:
        table = await finished(site.api)
        own_redis.client.config_set("maxmemory", 1)

        async def is_compacted():
            for shard in SHARDS:
                await site.scheduler.archive(shard)
            return (await site.repository.load(table.id)).is_archived

        await eventually(is_compacted, "the live copy to go")
        assert (await table.now()).status.winners == [2]
