"""What reaches a profile, and what a table may ask of one."""

from asyncio import sleep
from math import nan

import pytest

from rulekeeper.reputation.repository import ProfileRepository
from rulekeeper.storage.v1.tables_pb2 import REPORT_DUE
from rulekeeper.tables.jobs.report_results import _game_id
from rulekeeper.v1.reputation_pb2 import Reputation
from rulekeeper.v1.tables_pb2 import END_REASON_EXPIRED, PHASE_PLAYING
from tests.reputation.games import (
    DAY,
    expelled,
    flag,
    move,
    out_of_time,
    play_out,
    profile,
    record,
    resigned,
    seated,
    stored_fields,
    thumb,
)
from tests.support.client import refused
from tests.support.tables import open_table
from tests.tables.stored import stored_record

NEWCOMER = (0, 100, 0)
FINISHED_ONE = (1, 100, 0)


async def test_a_profile_has_thumbs_games_finished_and_games_late(site):
    await play_out(site.api, await seated(site.api, "ann", "bob"))
    await resigned(site.api, "ann", "bob")
    await expelled(site, "ann", "cat")
    late_game = await out_of_time(site, "ann", "cat")
    await site.api.resign(table_id=late_game, seat=2)
    await thumb(site.api, "bob", "ann", "up")
    await thumb(site.api, "cat", "ann", "down")

    reply = await site.http.get("/v1/players/ann/reputation")

    assert reply.json()["reputation"] == {
        "playerId": "ann",
        "thumbsUp": 1,
        "thumbsDown": 1,
        "games": 4,
        "finishedPercent": 75,
        "latePercent": 50,
        "flagged": False,
        "peoplePlayedWith": 2,
    }


async def test_a_newcomer_has_finished_everything_and_passes_all_but_a_number_of_games(site):
    assert await profile(site.api, "ann") == Reputation(player_id="ann", finished_percent=100)

    strict = {"min_finished_percent": 100, "max_late_percent": 0, "not_flagged": True}
    table_id = await seated(site.api, "host", "", minimum_reputation=strict)
    joined = await site.api.join_table(table_id=table_id, player_id="ann")

    assert joined.table.phase == PHASE_PLAYING
    assert joined.table.minimum_reputation.min_finished_percent == 100


@pytest.mark.parametrize(
    ("too_strict", "just_met", "reason", "actual", "limit"),
    [
        ({"min_games": 4}, {"min_games": 3}, "TOO_FEW_GAMES", "3", "4"),
        (
            {"min_finished_percent": 66.7},
            {"min_finished_percent": 200 / 3},
            "TOO_FEW_FINISHED",
            "66.6",
            "66.7",
        ),
        ({"max_late_percent": 0}, {"max_late_percent": 100 / 3}, "TOO_OFTEN_LATE", "33.4", "0"),
        ({"not_flagged": True}, {"not_flagged": False}, "FLAGGED", None, "10"),
    ],
)
async def test_a_refusal_names_the_figure_that_fell_short(
    site, too_strict, just_met, reason, actual, limit
):
    await flag(site.api, "ann")
    await expelled(site, "ann", "bob")
    closed = await seated(site.api, "host", "", minimum_reputation=too_strict)
    opened = await seated(site.api, "host", "", minimum_reputation=just_met)

    with refused("FAILED_PRECONDITION", reason) as caught:
        await site.api.join_table(table_id=closed, player_id="ann")

    assert (caught.value.metadata.get("actual"), caught.value.metadata["limit"]) == (actual, limit)
    assert limit in caught.value.message
    assert (await site.api.get_table(table_id=closed)).table.version == 1
    await site.api.join_table(table_id=opened, player_id="ann")


async def test_the_minimum_holds_for_every_named_player_but_the_host(site):
    minimum = {"min_games": 1}
    await resigned(site.api, "bob", "cat")

    await seated(site.api, "ann", "bob", minimum_reputation=minimum)
    with refused("FAILED_PRECONDITION", "TOO_FEW_GAMES"):
        await seated(site.api, "bob", "ann", minimum_reputation=minimum)


async def test_being_first_to_join_a_table_with_no_host_is_no_way_round_its_minimum(site):
    table_id = await seated(site.api, "", "", minimum_reputation={"min_games": 1})

    with refused("FAILED_PRECONDITION", "TOO_FEW_GAMES"):
        await site.api.join_table(table_id=table_id, player_id="ann")


@pytest.mark.parametrize(
    "minimum",
    [
        {"min_finished_percent": 100.5},
        {"min_finished_percent": nan},
        {"max_late_percent": -1},
        {"min_games": -1},
    ],
)
async def test_an_impossible_minimum_is_refused_by_name(embedded_site, minimum):
    with refused("INVALID_ARGUMENT") as caught:
        await seated(embedded_site.api, "ann", "", minimum_reputation=minimum)

    assert caught.value.metadata["field"] == f"minimum_reputation.{next(iter(minimum))}"


async def test_a_flag_takes_two_thumbs_down_from_people_really_played_with(site):
    for stranger in ("cat", "dan", "eve"):
        await thumb(site.api, stranger, "ann", "down")
    await resigned(site.api, "bob", "ann")
    await thumb(site.api, "bob", "ann", "down")
    assert not (await profile(site.api, "ann")).flagged

    await resigned(site.api, "cat", "ann")
    assert (await profile(site.api, "ann")).flagged

    await thumb(site.api, "bob", "ann", "up")
    assert not (await profile(site.api, "ann")).flagged


async def test_a_flag_takes_more_than_a_tenth_of_the_distinct_people_played_with(site):
    await flag(site.api, "ann")
    for number in [*range(17), 0, 0]:
        await resigned(site.api, f"friend {number}", "ann")
    found = await profile(site.api, "ann")
    assert (found.games, found.people_played_with, found.flagged) == (21, 19, True)

    await resigned(site.api, "the twentieth", "ann")
    assert not (await profile(site.api, "ann")).flagged


async def test_resigning_finishes_a_game_and_being_expelled_does_not(site):
    await resigned(site.api, "ann", "bob")
    await expelled(site, "cat", "dan")

    assert await record(site.api, "cat") == (1, 0, 100)
    for player in ("ann", "bob", "dan"):
        assert await record(site.api, player) == FINISHED_ONE


async def test_a_game_that_goes_on_without_a_player_counts_when_it_ends(site):
    table_id = await seated(site.api, "ann", "bob", "cat", game="injawara")
    await site.api.resign(table_id=table_id, seat=3)
    assert await record(site.api, "cat") == NEWCOMER

    for seat in (2, 1):
        if (await site.api.get_table(table_id=table_id)).table.phase == PHASE_PLAYING:
            await site.api.resign(table_id=table_id, seat=seat)

    for player in ("ann", "bob", "cat"):
        assert await record(site.api, player) == FINISHED_ONE
        assert (await profile(site.api, player)).people_played_with == 2


async def test_a_player_who_runs_out_of_time_is_late_even_if_they_finish(site):
    table_id = await out_of_time(site, "ann", "bob")
    await play_out(site.api, table_id)

    assert await record(site.api, "ann") == (1, 100, 100)
    assert await record(site.api, "bob") == FINISHED_ONE


async def test_nobody_is_expelled_or_late_while_they_have_time_and_an_outage_takes_none(site):
    table_id = await seated(site.api, "ann", "bob", clock={"bank": {"seconds": 3}})
    await site.pass_time(1)
    site.clock.jump(3600)
    await site.pass_time(1)

    with refused("FAILED_PRECONDITION", "HAS_TIME_LEFT"):
        await (await site.player("bob")).expel(table_id=table_id, seat=1)
    await site.api.resign(table_id=table_id, seat=1)
    assert await record(site.api, "ann") == FINISHED_ONE


async def test_asking_to_think_is_seen_by_the_table_and_adds_no_time(site):
    table_id = await seated(site.api, "ann", "bob", clock={"bank": {"seconds": 1}})
    ann, bob = await site.player("ann"), await site.player("bob")

    await ann.ask_for_time(table_id=table_id)
    assert (await bob.get_table(table_id=table_id)).table.seats[0].thinking

    await site.pass_time(1)
    await bob.expel(table_id=table_id, seat=1)
    assert await record(site.api, "ann") == (1, 0, 100)


async def test_a_timeout_leads_through_expulsion_to_being_turned_away(site):
    ann, bob = await site.player("ann"), await site.player("bob")
    table_id = await seated(ann, "ann", "", clock={"bank": {"seconds": 5}})
    await bob.join_table(table_id=table_id)
    await site.pass_time(5)
    await bob.expel(table_id=table_id, seat=1)

    filtered = await seated(bob, "bob", "", minimum_reputation={"min_finished_percent": 90})
    with refused("FAILED_PRECONDITION", "TOO_FEW_FINISHED") as caught:
        await ann.speaking("ja").join_table(table_id=filtered)

    assert caught.value.message == (
        "ann has finished 0% of their games. This table asks for at least 90%."
    )
    assert caught.value.localized.message.startswith("annの完了率は0%です。")


async def test_leaving_or_being_removed_before_the_start_costs_nothing(site):
    table_id = await seated(site.api, "ann", "bob", "", game="injawara")
    await (await site.player("bob")).leave_table(table_id=table_id)
    await site.api.join_table(table_id=table_id, player_id="cat")
    await (await site.player("ann")).remove_player(table_id=table_id, player_id="cat")
    for player in ("dan", "eve"):
        await site.api.join_table(table_id=table_id, player_id=player)
    await site.pass_time(30 * DAY)

    assert (await profile(site.api, "ann")).games == 1
    assert await record(site.api, "bob") == await record(site.api, "cat") == NEWCOMER


@pytest.mark.parametrize("others", [[], [{"bot": "random"}], [{"guest": True}]], ids=str)
async def test_a_table_with_one_named_player_neither_mends_a_profile_nor_harms_it(site, others):
    await expelled(site, "ann", "bob")
    await resigned(site.api, "ann", "bob")
    seats = [{"player_id": "ann"}, *others]
    fields = {"game": "lits" if others else "injawara", "seats": seats}

    await (await open_table(site.api, **fields)).resign(seat=1)
    timed = await open_table(site.api, **fields, clock={"bank": {"seconds": 1}})
    idle = await open_table(site.api, **fields)
    await site.pass_time(1)
    await timed.expel(seat=1)
    await site.pass_time(30 * DAY)
    assert (await idle.now()).end_reason == END_REASON_EXPIRED
    await site.pass_time(5)

    assert await record(site.api, "ann") == (2, 50, 50)


async def test_two_named_players_count_whoever_else_is_at_their_table(site):
    seats = [{"player_id": "ann"}, {"player_id": "bob"}, {"guest": True}, {"bot": "random"}]
    table = await open_table(site.api, game="injawara", seats=seats)
    for seat in (1, 2, 3):
        await table.resign(seat=seat)

    assert await record(site.api, "ann") == await record(site.api, "bob") == FINISHED_ONE


@pytest.mark.parametrize("counted", [False, True])
async def test_a_report_that_was_filed_for_one_named_player_changes_no_total(site, counted):
    table = await open_table(site.api, game="injawara", seats=[{"player_id": "ann"}])
    await table.resign(seat=1)
    if counted:
        stored = await site.repository.load(table.id)
        await site.scheduler.reporter.reputation.count_game(
            _game_id(stored),
            "ann",
            [],
            finished=True,
            late=False,
            rated=None,
            still_due=lambda: sleep(0, True),
        )
    async with stored_record(site, table.id) as stored:
        stored.report = REPORT_DUE

    await site.pass_time(5)

    assert await record(site.api, "ann") == (FINISHED_ONE if counted else NEWCOMER)
    assert await stored_fields(site, "ann") <= {"revision", "tally"}
    assert not (await site.repository.load(table.id)).data.report


async def test_a_cancelled_table_counts_for_nobody(site):
    await site.api.cancel_table(table_id=await out_of_time(site, "ann", "bob"))
    await site.pass_time(2)

    assert await profile(site.api, "ann") == Reputation(player_id="ann", finished_percent=100)


async def test_an_expired_game_is_unfinished_for_the_seats_due_to_move(site):
    table_id = await seated(site.api, "ann", "bob")
    await seated(site.api, "cat", "")
    [due] = (await move(site.api, table_id)).status.to_move
    assert due == 2

    await site.pass_time(30 * DAY)
    assert (await site.api.get_table(table_id=table_id)).table.end_reason == END_REASON_EXPIRED
    await site.pass_time(5)

    assert await record(site.api, "ann") == FINISHED_ONE
    assert await record(site.api, "bob") == (1, 0, 0)
    assert await record(site.api, "cat") == NEWCOMER


async def test_a_profile_outlives_its_tables(site):
    table_id = await resigned(site.api, "ann", "bob")
    await thumb(site.api, "bob", "ann", "up")
    before = await profile(site.api, "ann")

    await site.api.delete_table(table_id=table_id)
    await site.pass_time(3650 * DAY)

    with refused("NOT_FOUND"):
        await site.api.get_table(table_id=table_id)
    assert await profile(site.api, "ann") == before


async def test_a_profile_is_one_small_read_however_many_games_it_has(site, monkeypatch):
    store, reads = site.lasting, []
    for number in range(5):
        await resigned(site.api, "ann", f"rival {number}")

    async def read(document, *fields, read=store.read):
        values = await read(document, *fields)
        if document.name.startswith("reputation:"):
            reads.append(sum(len(value or b"") for value in values))
        return values

    monkeypatch.setattr(store, "read", read)
    monkeypatch.setattr(ProfileRepository, "read_whole", None)
    assert (await profile(site.api, "ann")).games == 5
    [size] = reads
    assert size < 32
