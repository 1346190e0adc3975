"""A member of a team who walks away."""

import pytest

from harness.programs import eventually
from rulekeeper.v1 import tables_pb2 as pb
from tests.reputation.games import DAY, record
from tests.support.client import refused
from tests.support.tables import keys_of, open_table, seated

PUPILS = ["ann", "bob", "cat", "dan", "eve"]


async def moves_reach(table, count):
    async def has_reached():
        return (await table.now()).move_count >= count

    await eventually(has_reached, "the stand-in's vote")


@pytest.mark.parametrize("host", ["teacher", "ann"])
async def test_a_split_vote_goes_on_once_the_host_marks_the_missing_seat_away(site, host):
    seats = seated("ann", "", "", "", "") if host == "ann" else [{}] * 5
    table = await open_table(
        await site.player(host), game="injawara", options={"decision": "majority"}, seats=seats
    )
    backend = table.at(site.api)
    for pupil in PUPILS[host == "ann" :]:
        await backend.join_table(player_id=pupil)
    first, second = (await backend.legal(1))[:2]
    for seat, vote in enumerate([second, first, first, second], 1):
        await backend.play(vote, seat=seat)

    marked = await table.set_away(seat=5, away=True, request_id="gone")

    assert (keys_of(marked), marked.table.seats[4].away) == (["away"], True)
    assert await table.set_away(seat=5, away=True, request_id="gone") == marked
    update = await table.watch_table(after_version=marked.table.version).next()
    assert (update.move.notation, "decided" in keys_of(update)) == (second, True)
    assert not (await site.api.list_tables(player_id="eve", to_move=True)).tables


async def test_a_seat_that_is_away_is_not_charged_expelled_or_blamed(site):
    table = await open_table(
        site.api, game="injawara", seats=seated("ann", "bob"), clock={"bank": {"seconds": 5}}
    )
    await site.pass_time(2)
    await table.set_away(seat=2, away=True)
    await site.pass_time(3)

    assert [(s.time_left.seconds, s.late) for s in (await table.now()).seats] == [
        (0, True),
        (3, False),
    ]
    await site.pass_time(30 * DAY)
    await site.pass_time(2)
    assert [await record(site.api, name) for name in ("ann", "bob")] == [(1, 0, 100), (1, 100, 0)]


@pytest.mark.parametrize("how", ["saying so", "voting"])
async def test_the_player_comes_back(embedded_site, how):
    table = await open_table(embedded_site.api, game="injawara", seats=seated("ann", "bob"))
    await table.seat(1).set_away(seat=2, away=True)
    bob = table.seat(2)

    reply = await (bob.set_away(away=False) if how == "saying so" else bob.play_any())

    assert (keys_of(reply)[0], reply.table.seats[1].away) == ("back", False)


async def test_stand_ins_do_not_play_on_with_nobody_there(embedded_site):
    table = await open_table(embedded_site.api, game="injawara", seats=seated("ann", "bob"))
    await table.set_away(seat=2, away=True)
    await table.resign(seat=1)
    await embedded_site.pass_time(5)
    assert (await table.now()).move_count == 0

    await table.seat(2).play_any()
    await moves_reach(table, 2)


async def test_an_undo_does_not_wait_for_a_seat_that_is_away(embedded_site):
    table = await open_table(embedded_site.api, game="injawara", players=3)
    await table.set_away(seat=3, away=True)
    await table.play_any(1)
    assert (await table.request_undo(seat=1)).table.undo.waiting_for == [2]


async def test_only_the_host_of_a_team_marks_a_seat_away(embedded_site):
    team = await open_table(embedded_site.api, game="injawara", seats=seated("ann", "bob", "cat"))
    for fields in ({"seat": 3, "away": True}, {"away": True}, {"seat": 3, "away": False}):
        with refused("PERMISSION_DENIED", "NOT_THE_HOST"):
            await team.seat(2).set_away(**fields)
    rivals = await open_table(embedded_site.api, seats=seated("ann", "bob"))
    with refused("FAILED_PRECONDITION", "NOT_A_TEAM_GAME"):
        await rivals.seat(1).set_away(seat=2, away=True)


async def test_a_pupil_who_is_out_of_time_cannot_expel_the_teacher(embedded_site):
    seats = seated("teacher", "ann", "bob", "cat")
    table = await open_table(
        embedded_site.api, game="injawara", seats=seats, clock={"bank": {"seconds": 5}}
    )
    await table.play_any(4)
    await embedded_site.pass_time(5)

    with refused("FAILED_PRECONDITION", "CANNOT_EXPEL_HOST"):
        await table.seat(2).expel(seat=1)
    await table.seat(1).set_away(seat=3, away=True)
    with refused("FAILED_PRECONDITION", "SEAT_AWAY"):
        await table.seat(2).expel(seat=3)
    await table.seat(1).expel(seat=2)
    assert (await table.seat(4).expel(seat=1)).table.seats[0].state == pb.SEAT_STATE_EXPELLED


async def test_a_late_vote_s_increment_does_not_let_a_pupil_expel_the_teacher(embedded_site):
    clock = {"bank": {"seconds": 1}, "increment": {"seconds": 30}}
    table = await open_table(
        embedded_site.api, game="injawara", seats=seated("teacher", "ann"), clock=clock
    )
    await embedded_site.pass_time(1)
    await table.seat(2).play_any()

    with refused("FAILED_PRECONDITION", "CANNOT_EXPEL_HOST"):
        await table.seat(2).expel(seat=1)
