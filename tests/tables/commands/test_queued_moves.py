"""A clock stops when its move arrives, however long the move then waits here."""

import asyncio
from contextlib import asynccontextmanager

from harness.programs import eventually
from rulekeeper.store.interface import StoreUnavailableError
from rulekeeper.tables.commands import table_locks
from tests.support.site import open_site
from tests.support.tables import MOVES, open_table

CLOCK = {"bank": {"seconds": 10}, "increment": {"seconds": 2}}


@asynccontextmanager
async def held_up(site, table, *moves):
    """Send moves, and keep them waiting for the table until the block ends."""
    locks = site.server.tables._executor._locks
    if not locks.try_acquire(table.id):
        await locks.wait(table.id)
    calls = []
    for move in moves:
        calls.append(asyncio.ensure_future(move))

        async def is_waiting():
            return len(locks.waiting[table.id]) >= len(calls)

        await eventually(is_waiting, "the move to arrive")
    yield
    locks.release(table.id)
    await asyncio.gather(*calls)


async def let_time_pass(site, seconds):
    """As `pass_time`, but no job runs, since one would wait for the table too."""
    for _ in range(seconds):
        site.clock.jump(1)
        for shard in list(site.scheduler.timed_shards):
            await site.scheduler.beat(shard)


async def clocks_of(table):
    return [(seat.time_left.ToMilliseconds(), seat.late) for seat in (await table.now()).seats]


async def test_neither_player_pays_for_a_moves_wait(embedded_site):
    table = await open_table(embedded_site.api, clock=CLOCK)
    await embedded_site.pass_time(1)
    async with held_up(embedded_site, table, table.play(MOVES[0])):
        await let_time_pass(embedded_site, 3)
    assert await clocks_of(table) == [(11_000, False), (10_000, False)]

    await table.request_undo(seat=1)
    await table.answer_undo(seat=2, consent=True)
    assert await clocks_of(table) == [(9_000, False), (10_000, False)]


async def test_a_move_that_waits_through_an_outage_gets_it_back_only_once(embedded_site):
    table = await open_table(embedded_site.api, clock=CLOCK)
    await embedded_site.pass_time(8)
    async with held_up(embedded_site, table, table.play(MOVES[0])):
        embedded_site.clock.jump(3.5)
    assert await clocks_of(table) == [(4_000, False), (10_000, False)]


async def test_another_replica_waits_a_moment_before_it_forfeits_a_seat(empty_redis):
    async with (
        open_site(redis_url=empty_redis.url) as slow,
        open_site(redis_url=empty_redis.url, clock=slow.clock) as quick,
    ):
        table = await open_table(slow.api, clock=CLOCK | {"forfeit": True})
        await quick.pass_time(9.9)
        async with held_up(slow, table, table.play(MOVES[0])):
            await quick.pass_time(0.5)
        assert (await clocks_of(table))[0] == (2_100, False)


async def test_a_queue_behind_a_store_that_is_down_gives_up_together(embedded_site, monkeypatch):
    table, attempts = await open_table(embedded_site.api), []

    async def time_out(*_, **__):
        attempts.append(await asyncio.sleep(0.2))
        raise StoreUnavailableError("no answer")

    monkeypatch.setattr(table_locks, "LOCK_TIMEOUT", 0.3)
    monkeypatch.setattr(embedded_site.repository, "commit", time_out)
    moves = [table.play(MOVES[0]) for _ in range(20)]
    refusals = await asyncio.gather(*moves, return_exceptions=True)
    assert {refusal.code for refusal in refusals} == {"UNAVAILABLE"}
    assert len(attempts) < 10


async def test_votes_that_came_in_time_are_not_late_however_long_they_queue(embedded_site):
    clock = {"bank": {"seconds": 10}, "forfeit": True}
    table = await open_table(embedded_site.api, game="injawara", players=5, clock=clock)
    move = (await table.legal(1))[0]
    await embedded_site.pass_time(0.5)
    async with held_up(embedded_site, table, *(table.play(move, seat=n) for n in table.tokens)):
        await let_time_pass(embedded_site, 12)
    assert await clocks_of(table) == [(9_500, False)] * 5


async def test_a_vote_that_another_replica_overtakes_gets_its_time_back(empty_redis):
    async with (
        open_site(redis_url=empty_redis.url) as slow,
        open_site(redis_url=empty_redis.url, clock=slow.clock) as quick,
    ):
        table = await open_table(slow.api, game="injawara", players=3, clock=CLOCK)
        move = (await table.legal(1))[0]
        await quick.pass_time(1)
        async with held_up(slow, table, table.play(move, seat=1)):
            await quick.pass_time(11)
            await table.at(quick.api).play(move, seat=2)
        assert await clocks_of(table) == [(11_000, False), (2_000, True), (0, True)]


async def test_a_move_that_is_sent_before_its_turn_gains_no_time(embedded_site):
    table = await open_table(embedded_site.api, clock=CLOCK)
    await embedded_site.pass_time(0)
    moves = (table.play(MOVES[0]), table.ask_for_time(seat=2), table.play(MOVES[1]))
    async with held_up(embedded_site, table, *moves):
        await let_time_pass(embedded_site, 3)
    assert await clocks_of(table) == [(12_000, False), (12_000, False)]
