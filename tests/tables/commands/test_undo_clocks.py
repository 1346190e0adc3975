"""An undo gains nobody time, and costs those who grant it none."""

import pytest

from harness.programs import eventually
from tests.support.client import refused
from tests.support.tables import MOVES, keys_of, open_table, seated
from tests.tables.commands.test_teams import team_table
from tests.tables.model.test_clocks import seconds_left

CLOCK = {"bank": {"seconds": 10}, "increment": {"seconds": 5}}


async def undo(table, seat):
    reply = await table.request_undo(seat=seat)
    for other in reply.table.undo.waiting_for[:]:
        reply = await table.answer_undo(seat=other, consent=True)
    return reply


async def late_seats(table):
    return [seat.seat for seat in (await table.now()).seats if seat.late]


async def test_moving_and_undoing_against_a_bot_gains_no_time(site):
    table = await open_table(site.api, clock=CLOCK, seats=[*seated("ann"), {"bot": "random"}])

    async def answered():
        return (await table.now()).move_count == 2

    for _ in range(6):
        await site.pass_time(1)
        await table.play(MOVES[0])
        await eventually(answered, "the bot to move")
        await undo(table, 1)
    assert await seconds_left(table) == [4, 10]


async def test_each_increment_is_taken_back_once_however_undos_overlap(site):
    table = await open_table(site.api, clock=CLOCK)
    await table.play(*MOVES[:5])
    await undo(table, 2)
    assert await seconds_left(table) == [20, 15]
    await table.play(MOVES[3])
    await undo(table, 1)
    assert await seconds_left(table) == [15, 15]
    await undo(table, 1)
    assert await seconds_left(table) == [10, 10]


async def test_the_increment_for_a_vote_that_was_not_needed_is_taken_back(site):
    table = await team_table(site.api, clock=CLOCK)
    first, second, *_ = await table.legal(1)
    await table.play(first, seat=1)
    await table.play(second, seat=2)
    assert await seconds_left(table) == [15, 15, 15]
    await undo(table, 2)
    assert await seconds_left(table) == [15, 10, 10]


async def test_whoever_grants_an_undo_is_charged_only_up_to_the_request(site):
    table = await open_table(site.api, clock=CLOCK)
    await table.play(MOVES[0])
    await site.pass_time(2)
    await table.request_undo(seat=1)
    await site.pass_time(3)
    await table.ask_for_time(seat=2)
    await site.pass_time(3)
    await table.answer_undo(seat=2, consent=True)
    assert await seconds_left(table) == [10, 8]


async def test_asking_does_not_stop_the_askers_own_clock(site):
    table = await open_table(site.api, clock=CLOCK)
    await table.play(*MOVES[:2])
    await table.request_undo(seat=1)
    await site.pass_time(4)
    await table.answer_undo(seat=2, consent=True)
    assert await seconds_left(table) == [6, 10]


@pytest.mark.parametrize(("closing", "left"), [("declined", [15, 6]), ("moved", [15, 11])])
async def test_a_request_that_comes_to_nothing_refunds_nothing(site, closing, left):
    table = await open_table(site.api, clock=CLOCK)
    await table.play(MOVES[0])
    await table.request_undo(seat=1)
    await site.pass_time(4)
    await (table.play(MOVES[1]) if closing == "moved" else table.answer_undo(seat=2))
    assert await seconds_left(table) == left


@pytest.mark.parametrize(("consent", "left"), [(True, [10, 10, 10]), (False, [15, 5, 5])])
async def test_the_refund_waits_for_the_last_consent(site, consent, left):
    table = await team_table(site.api, clock=CLOCK)
    await table.play_any(1)
    await table.request_undo(seat=1)
    await site.pass_time(2)
    await table.answer_undo(seat=2, consent=True)
    await site.pass_time(3)
    await table.answer_undo(seat=3, consent=consent)
    assert await seconds_left(table) == left


@pytest.mark.parametrize("noticed", [True, False])
async def test_a_seat_that_ran_out_before_it_granted_the_undo_is_not_late(site, noticed):
    table = await open_table(site.api, clock=CLOCK)
    await table.play(MOVES[0])
    await table.request_undo(seat=1)
    await site.pass_time(9.9)
    if noticed:
        await site.pass_time(0.2)
        assert await late_seats(table) == [2]
    else:
        site.clock.jump(0.2)

    assert keys_of(await table.answer_undo(seat=2, consent=True)) == ["undo_accepted", "undone"]
    assert (await seconds_left(table), await late_seats(table)) == ([10, 10], [])


async def test_a_seat_that_ran_out_before_the_request_stays_late(site):
    table = await open_table(site.api, clock=CLOCK)
    await table.play(MOVES[0])
    await site.pass_time(10)
    await undo(table, 1)
    assert (await seconds_left(table), await late_seats(table)) == ([10, 0], [2])


async def test_a_seat_that_never_answers_can_be_expelled(site):
    table = await open_table(site.api, clock=CLOCK)
    await table.play(MOVES[0])
    await table.request_undo(seat=1)
    await site.pass_time(10)
    assert (await table.seat(1).expel(seat=2)).table.status.winners == [1]


async def test_an_asker_who_has_spent_the_increment_runs_out(site):
    table = await open_table(site.api, clock=CLOCK)
    await table.play(*MOVES[:2])
    await site.pass_time(12)
    assert keys_of(await undo(table, 1)) == ["undo_accepted", "undone", "out_of_time"]
    assert (await seconds_left(table), await late_seats(table)) == ([0, 10], [1])


async def test_granting_an_undo_puts_nobody_out_of_time(site):
    table = await team_table(site.api, clock=CLOCK)
    first, second, *_ = await table.legal(1)
    await table.play(first, seat=1)
    await table.play(second, seat=2)
    await site.pass_time(12)
    await undo(table, 2)
    assert (await seconds_left(table), await late_seats(table)) == ([3, 0, 1], [2])
    with refused("FAILED_PRECONDITION", "HAS_TIME_LEFT"):
        await table.seat(2).expel(seat=3)
