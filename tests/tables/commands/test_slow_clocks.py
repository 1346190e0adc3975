"""A cap on the bank, and forfeiting on time."""

import pytest

from rulekeeper.v1 import tables_pb2 as pb
from tests.reputation.games import DAY, record
from tests.support.client import refused
from tests.support.tables import MOVES, keys_of, open_table, seated


def clock(bank, increment=0, max_bank=None, **fields):
    seconds = {"bank": bank, "increment": increment, "max_bank": max_bank}
    return {name: {"seconds": n} for name, n in seconds.items() if n is not None} | fields


def banks(table):
    return [seat.time_left.seconds for seat in table.seats]


async def test_three_days_a_move(embedded_site):
    table = await open_table(embedded_site.api, clock=clock(3 * DAY, 3 * DAY, 3 * DAY))
    shown = (await table.play(*MOVES[:8])).table
    assert (banks(shown), shown.clock.max_bank.seconds) == ([3 * DAY] * 2, 3 * DAY)


async def test_an_undo_takes_back_only_what_the_cap_let_through(embedded_site):
    table = await open_table(embedded_site.api, clock=clock(60, 30, 65))
    await embedded_site.pass_time(10)
    assert banks((await table.play(MOVES[0])).table) == [65, 60]

    await table.request_undo(seat=1)
    assert banks((await table.answer_undo(seat=2, consent=True)).table) == [50, 60]


async def test_a_cap_below_the_bank_is_refused(embedded_site):
    with refused("INVALID_ARGUMENT", "MAX_BANK_TOO_SMALL"):
        await open_table(embedded_site.api, clock=clock(60, 0, 59))


async def test_a_seat_whose_time_runs_out_is_forfeited_with_nobody_asking(site):
    table = await open_table(site.api, seats=seated("ann", "bob"), clock=clock(5, forfeit=True))
    stream = await table.watch_table(after_version=1).opened()

    await site.pass_time(5.5)

    [last] = await stream.rest()
    assert keys_of(last) == ["out_of_time", "expelled", "won"]
    assert (last.table.end_reason, last.table.status.winners) == (pb.END_REASON_EXPELLED, [2])
    await site.pass_time(2)
    assert await record(site.api, "ann") == (1, 0, 100)


async def test_a_move_that_comes_too_late_forfeits_its_seat_and_is_refused(embedded_site):
    table = await open_table(embedded_site.api, clock=clock(1, forfeit=True))
    embedded_site.clock.jump(1.5)

    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        await table.play(MOVES[0])
    assert (await table.now()).status.winners == [2]


@pytest.mark.parametrize("game", ["tenpenny", "injawara"])
async def test_when_every_clock_runs_out_together_nobody_wins_and_the_record_holds(
    embedded_site, game
):
    table = await open_table(embedded_site.api, game=game, players=3, clock=clock(5, forfeit=True))
    await embedded_site.pass_time(5.5)

    export = await table.export_table()

    assert (export.table.end_reason, list(export.table.status.winners)) == (
        pb.END_REASON_EXPELLED,
        [],
    )
    verified = await embedded_site.api.verify_record(record=export.record)
    assert (verified.status.over, list(verified.status.winners)) == (True, [])


async def test_the_others_play_on_after_a_forfeit(embedded_site):
    table = await open_table(
        embedded_site.api, game="tenpenny", players=3, clock=clock(5, forfeit=True)
    )
    for seat in (1, 2):
        await table.play_any(seat)

    await embedded_site.pass_time(5.5)

    shown = await table.now()
    assert (shown.phase, shown.seats[2].state) == (pb.PHASE_PLAYING, pb.SEAT_STATE_EXPELLED)


async def test_an_undo_that_empties_a_bank_forfeits_it(embedded_site):
    table = await open_table(embedded_site.api, clock=clock(5, 10, forfeit=True))
    await table.play(*MOVES[:2])
    await embedded_site.pass_time(12)
    await table.request_undo(seat=1)
    await table.answer_undo(seat=2, consent=True)

    await embedded_site.pass_time(0.6)

    assert (await table.now()).status.winners == [2]
