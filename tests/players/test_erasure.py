import zlib
from contextlib import suppress

import pytest

from rulekeeper.store.interface import Transaction, shard_of
from rulekeeper.tables.persistence import feed_index
from rulekeeper.tables.persistence.compacted_log import CompactedLog
from rulekeeper.v1 import tables_pb2 as pb
from tests.reputation.faults import dying_after
from tests.reputation.games import profile, thumb
from tests.support.client import Refused, refused
from tests.support.site import open_site
from tests.support.stores import contents_of
from tests.support.tables import MOVES, open_table, seated
from tests.tables.stored import stored_record
from tests.translation.workbench import submit

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")

LEAVER, NICKNAME = "leaver-1", "Nickname"
SEAT = {"player_id": LEAVER, "display_name": NICKNAME}


async def traces(site):
    """The keys that hold the player's id or name, compressed or not."""
    found = []
    for store in site.stores:
        for key, content in (await contents_of(store)).items():
            if key.name.startswith("archive:table:"):
                log = CompactedLog(content["log"])
                entries = [log.entry(n) for n in range(1, len(log) + 1)]
                content = [zlib.decompress(content["record"]), entries]
            if any(word in repr((key, content)) for word in (LEAVER, NICKNAME)):
                found.append(key.name)
    return found


async def leave_traces(site):
    api, leaver = site.api, await site.player(LEAVER)
    await thumb(api, LEAVER, "bob", "down")
    await thumb(api, "bob", LEAVER, "down")
    await submit(api, by=LEAVER)
    kept = await open_table(api, seats=[SEAT, *seated("bob")], rated=True, request_id="kept")
    await kept.play(*MOVES)
    visited = await open_table(api, game="tenpenny", seats=[SEAT, *seated("bob", "")])
    await visited.remove_player(player_id=LEAVER)
    await visited.join_table(player_id="cat")
    await visited.start_table()
    await visited.resign(seat=1)
    await site.evict()

    await (await open_table(api, seats=[SEAT, *seated("bob")])).resign(seat=2)
    await site.archive()
    await kept.seat(2).rematch()
    await open_table(api, seats=[SEAT, {}])
    await open_table(leaver, game="injawara", seats=[{"guest": True}, {"invited": True}])
    await open_table(leaver, game="injawara", seats=[{"guest": True}])
    three = await open_table(api, game="tenpenny", seats=[*seated("bob", "cat"), SEAT], rated=True)
    duel = await open_table(api, seats=[*seated("bob"), SEAT])
    return kept, three, duel


async def test_nothing_names_the_player_and_the_others_keep_their_games(site):
    kept, three, duel = await leave_traces(site)
    before = await kept.seat(2).watch_table(after_version=1).rest()
    watcher = await three.seat(1).watch_table(after_version=1).opened()

    await site.api.erase_player(player_id=LEAVER)

    assert await traces(site) == []
    await site.pass_time(2)
    await site.evict()
    assert await traces(site) == []
    after = await kept.seat(2).watch_table(after_version=1).rest()
    assert [(u.move, u.table.view, u.table.status) for u in after] == [
        (u.move, u.table.view, u.table.status) for u in before
    ]
    [first] = await kept.seat(2).watch_table(after_version=0).take(1)
    assert [event.text for event in first.events][1:3] == [
        "Former player took seat 1.",
        "bob took seat 2.",
    ]
    assert (await site.api.verify_record(record=(await kept.export_table()).record)).status.over
    assert (
        await open_table(site.api, seats=[SEAT, *seated("bob")], rated=True, request_id="kept")
    ).id == kept.id
    assert (await duel.now()).status.winners == [1]
    assert (await watcher.next()).table.seats[2].state == pb.SEAT_STATE_RESIGNED
    await three.seat(1).play_any()
    assert (await profile(site.api, "bob")).games == 4
    assert [each.player_id for each in (await site.api.list_ratings(game="lits")).ratings] == [
        "bob"
    ]
    assert not (await (await site.player(LEAVER)).list_changes()).tables


async def test_a_game_that_goes_on_counts_as_if_they_had_only_resigned(embedded_site):
    api, results = embedded_site.api, []
    for leaver, stayer in ((LEAVER, "ann"), ("other", "bob")):
        won = await open_table(
            api, game="tenpenny", seats=seated(leaver, f"{stayer} 2"), rated=True
        )
        table = await open_table(
            api, game="tenpenny", seats=seated(stayer, f"{stayer} 3", leaver), rated=True
        )
        with_guest = await open_table(
            api, game="tenpenny", seats=[*seated(stayer, leaver), {"guest": True}]
        )
        for each, seats in ((won, (1, 2)), (table, (1, 2, 3))):
            for seat in seats:
                await each.play_any(seat)
        await won.resign(seat=2)
        if leaver == LEAVER:
            await api.erase_player(player_id=LEAVER)
        else:
            await table.resign(seat=3)
            await with_guest.resign(seat=2)
        await table.resign(seat=2)
        await with_guest.resign(seat=3)
        rating = (await api.get_rating(game="tenpenny", player_id=stayer)).rating.rating
        results.append(((await profile(api, stayer)).games, rating))

    assert results[0] == results[1]


async def test_nobody_waits_for_them_at_a_rematch(embedded_site):
    duel = await open_table(embedded_site.api, seats=[SEAT, *seated("bob")])
    team = await open_table(embedded_site.api, game="injawara", seats=[SEAT, *seated("bob")])
    await embedded_site.api.erase_player(player_id=LEAVER)
    await team.resign(seat=2)

    with refused("FAILED_PRECONDITION", "REMATCH_OFF"):
        await duel.seat(2).rematch()
    seats = (await team.seat(2).rematch()).table.seats
    assert [seat.state for seat in seats] == [pb.SEAT_STATE_TAKEN, pb.SEAT_STATE_CLOSED]


async def test_the_table_of_games_forgets_them_too(database_settings, empty_postgres):
    async with open_site(**database_settings) as site:
        await leave_traces(site)
        await site.api.erase_player(player_id=LEAVER)
    rows = empty_postgres.sql("SELECT * FROM rulekeeper.games")
    assert ("bob" in rows, LEAVER in rows) == (True, False)


@pytest.mark.parametrize("commits", [2, 9, 16, 23, 30, 45])
async def test_an_erasure_that_is_cut_off_is_finished_by_another(embedded_site, commits):
    await leave_traces(embedded_site)
    with dying_after(embedded_site, commits, counts=lambda _: True), suppress(Refused):
        await embedded_site.api.erase_player(player_id=LEAVER)

    await embedded_site.api.erase_player(player_id=LEAVER)

    assert await traces(embedded_site) == []
    assert (await profile(embedded_site.api, "bob")).games == 4


async def test_a_lobby_that_they_left_under_the_first_release_is_found(site):
    table = await open_table(site.api, seats=[SEAT, {}])
    await table.leave_table(seat=1)
    for player_id in ("ann", "bob"):
        await table.join_table(player_id=player_id)
    async with stored_record(site, table.id) as data:
        data.ClearField("creator")
        data.ClearField("former_player_ids")
    unknown_to_the_feed = Transaction(shard_of(table.id))
    unknown_to_the_feed.drop(feed_index.POSITIONS[unknown_to_the_feed.shard])
    await site.store.commit(unknown_to_the_feed)

    await site.api.erase_player(player_id=LEAVER)

    assert await traces(site) == []
