"""Clocks, asking for time, resigning, expelling and expiry."""

import pytest

from rulekeeper.v1 import tables_pb2 as pb
from tests.support.client import refused
from tests.support.site import Clock, open_site
from tests.support.tables import MOVES, keys_of, open_table, seated
from tests.tables.stored import table_keys

CLOCK = {"bank": {"seconds": 10}, "increment": {"seconds": 2}}
DAY = 24 * 3600


async def seconds_left(table):
    return [seat.time_left.ToMilliseconds() / 1000 for seat in (await table.now()).seats]


async def test_only_the_seat_to_move_is_charged_and_a_move_earns_the_increment(site):
    table = await open_table(site.api, clock=CLOCK)
    await site.pass_time(3)
    assert await seconds_left(table) == [7, 10]
    seats = (await table.play(MOVES[0])).table.seats
    assert [seat.clock_running for seat in seats] == [False, True]
    await site.pass_time(4.5)
    assert await seconds_left(table) == [9, 5.5]


async def test_clocks_start_with_the_game_and_stop_with_it(site):
    table = await open_table(site.api, clock=CLOCK, seats=seated("ann"))
    await site.pass_time(60)
    await table.join_table(player_id="bob")
    await site.pass_time(1)
    await table.resign(seat=2)
    await site.pass_time(60)
    assert await seconds_left(table) == [9, 10]


async def test_nobody_can_expel_a_player_who_has_time_left(site):
    table = await open_table(site.api, clock=CLOCK)
    await site.pass_time(9.999)
    with refused("FAILED_PRECONDITION", "HAS_TIME_LEFT"):
        await table.seat(2).expel(seat=1)
    with refused("FAILED_PRECONDITION", "NO_CLOCK"):
        await (await open_table(site.api)).expel(seat=1)


async def test_a_player_who_runs_out_is_marked_late_once_and_may_be_expelled(site):
    table = await open_table(site.api, clock=CLOCK)
    stream = await table.watch_table(after_version=1).opened()
    await site.pass_time(10)
    update = await stream.next()
    assert (keys_of(update), update.table.seats[0].late) == (["out_of_time"], True)

    await site.pass_time(10)
    with refused("FAILED_PRECONDITION", "CANNOT_EXPEL_SELF"):
        await table.seat(1).expel(seat=1)
    ended = await table.seat(2).expel(seat=1)
    assert (keys_of(ended), ended.table.version) == (["expelled", "won"], 3)
    assert (ended.table.end_reason, ended.table.status.winners) == (pb.END_REASON_EXPELLED, [2])


async def test_a_late_player_who_moves_first_plays_on_but_stays_late(site):
    table = await open_table(site.api, clock=CLOCK)
    await site.pass_time(30)
    seat = (await table.seat(1).play(MOVES[0], expected_version=1)).table.seats[0]
    assert (seat.late, seat.time_left.seconds) == (True, 2)
    with refused("FAILED_PRECONDITION", "HAS_TIME_LEFT"):
        await table.seat(2).expel(seat=1)


async def test_asking_for_time_is_seen_by_the_table_and_adds_none(site):
    table = await open_table(site.api, clock=CLOCK)
    await site.pass_time(1)
    asked = await table.seat(1).ask_for_time()
    assert asked.events[0].text == "Seat 1 would like to think a little."
    assert (asked.table.seats[0].thinking, await seconds_left(table)) == (True, [9, 10])
    for seat, reason in ((1, "ALREADY_ASKED"), (2, "NOT_YOUR_TURN")):
        with refused("FAILED_PRECONDITION", reason):
            await table.seat(seat).ask_for_time()
    assert not (await table.play(MOVES[0], expected_version=1)).table.seats[0].thinking


async def test_resigning_gives_the_other_player_the_game_whatever_the_score(site):
    table = await open_table(site.api)
    await table.play(*MOVES[:-1])
    ended = await table.seat(1).resign(request_id="enough")
    assert (ended.table.end_reason, ended.table.status.winners) == (pb.END_REASON_RESIGNED, [2])
    assert (ended.table.status.over, ended.table.seats[0].state) == (True, pb.SEAT_STATE_RESIGNED)
    assert await table.seat(1).resign(request_id="enough") == ended
    for attempt in (table.seat(2).resign(), table.play(MOVES[-1])):
        with refused("FAILED_PRECONDITION", "GAME_OVER"):
            await attempt


async def test_clocks_survive_a_restart_and_are_not_charged_for_it(store_settings):
    clock = Clock()
    async with open_site(clock=clock, **store_settings) as site:
        table = await open_table(site.api, clock={"bank": {"seconds": 3 * DAY}})
        await site.pass_time(3)
    clock.jump(5 * DAY)
    async with open_site(clock=clock, **store_settings) as site:
        await site.pass_time(3)
        assert await seconds_left(table.at(site.api)) == [3 * DAY - 6, 3 * DAY]


async def test_time_when_redis_was_down_is_not_charged(own_redis):
    async with open_site(redis_url=own_redis.url) as site:
        table = await open_table(site.api, clock=CLOCK)
        await site.pass_time(3)
        own_redis.kill()
        site.clock.jump(600)
        own_redis.start()
        with refused("FAILED_PRECONDITION", "HAS_TIME_LEFT"):
            await table.expel(seat=1)
        assert await seconds_left(table) == [7, 10]


async def test_a_read_shows_nobody_as_out_of_time_whom_an_outage_could_still_save(site):
    table = await open_table(site.api, clock=CLOCK)
    await site.pass_time(9.9)
    site.clock.jump(0.2)
    seat = (await table.now()).seats[0]
    assert (seat.late, seat.clock_running, seat.time_left.ToMilliseconds()) == (False, True, 1)

    site.clock.jump(600)
    with refused("FAILED_PRECONDITION", "HAS_TIME_LEFT"):
        await table.expel(seat=1)
    await site.pass_time(1)
    seat = (await table.now()).seats[0]
    assert (seat.late, seat.clock_running, seat.time_left.ToMilliseconds()) == (True, False, 0)


async def test_time_runs_on_while_any_replica_is_up(empty_redis):
    async with open_site(redis_url=empty_redis.url) as survivor:
        async with open_site(redis_url=empty_redis.url, clock=survivor.clock) as first:
            table = await open_table(first.api, clock=CLOCK)
        await survivor.pass_time(10)
        assert (await table.at(survivor.api).now()).version == 2


@pytest.mark.parametrize("step", [60, -60])
async def test_a_step_of_the_stores_clock_as_in_a_failover_costs_and_gives_nothing(site, step):
    table = await open_table(site.api, clock=CLOCK)
    await site.pass_time(3)
    site.clock.jump(step)
    assert await seconds_left(table) == [7, 10]
    await site.pass_time(3)
    assert await seconds_left(table) == [4, 10]


async def test_an_idle_table_ends_as_expired_and_then_goes(site):
    table = await open_table(site.api)
    await site.pass_time(29 * DAY)
    await table.play(MOVES[0])
    stream = await table.watch_table(after_version=2).opened()
    await site.pass_time(30 * DAY - 0.001)
    assert (await table.now()).phase == pb.PHASE_PLAYING

    await site.pass_time(0.001)
    [last] = await stream.rest()
    assert (keys_of(last), last.table.end_reason) == (["expired"], pb.END_REASON_EXPIRED)
    await site.pass_time(3)
    with refused("NOT_FOUND", "UNKNOWN_TABLE"):
        await table.play(MOVES[1])


async def test_a_table_that_was_played_at_is_filed_anew_once_and_in_one_place(empty_redis):
    def filed():
        [index] = empty_redis.client.keys("*:due:idle")
        [member] = empty_redis.client.zrange(index, 0, -1)
        return int(member.partition(b":")[0])

    async with open_site(redis_url=empty_redis.url) as site:
        table, created = await open_table(site.api), site.clock()
        await site.pass_time(DAY)
        played = await table.play(MOVES[0])
        assert filed() == created

        await site.pass_time(29 * DAY)
        assert filed() == created + DAY * 1000
        assert (await table.now()).etag == played.table.etag


async def test_a_table_never_expires_while_a_clock_is_running(store_settings):
    async with open_site(table_ttl="5s", **store_settings) as site:
        table = await open_table(site.api, clock={"bank": {"seconds": 20}})
        for seconds, phase in ((19, "PLAYING"), (1, "PLAYING"), (4, "PLAYING"), (1, "ENDED")):
            await site.pass_time(seconds)
            assert pb.Phase.Name((await table.now()).phase) == f"PHASE_{phase}"


@pytest.mark.parametrize("game", ["lits", "injawara"])
async def test_expired_tables_and_tokens_leave_no_key_behind(empty_redis, game):
    async with open_site(redis_url=empty_redis.url) as site:
        await site.player("ann")
        await open_table(site.api, game=game, seats=seated("ann", ""), labels={"room": "7"})
        await (await open_table(site.api, game=game, request_id="r")).play_any(1, request_id="m")
        await (await open_table(site.api, game=game)).cancel_table()
        await site.evict()
        await site.pass_time(30 * DAY)
        await site.pass_time(3)
        assert await table_keys(site) == set()
