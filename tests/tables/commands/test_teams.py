"""Simultaneous decisions and stand-ins, in a team game."""

import asyncio

import pytest

from harness.programs import eventually
from rulekeeper.v1 import tables_pb2 as pb
from tests.support.client import Refused, refused
from tests.support.site import open_site
from tests.support.tables import keys_of, open_table


def team_table(api, players=3, decision="unanimous", **fields):
    options = {"decision": decision}
    return open_table(api, game="injawara", players=players, seed=1, options=options, **fields)


async def test_votes_cast_at_once_on_two_replicas_all_land(empty_redis):
    url = empty_redis.url
    async with open_site(redis_url=url) as one, open_site(redis_url=url) as other:
        table = await team_table(one.api, players=40)
        choice = (await table.legal(1))[0]
        votes = [
            table.at((one if seat % 2 else other).api).seat(seat).play(choice, expected_version=1)
            for seat in range(1, 41)
        ]
        replies = await asyncio.gather(*votes)

    assert sorted(reply.table.version for reply in replies) == list(range(2, 42))
    assert sum("decided" in keys_of(reply) for reply in replies) == 1


async def test_a_vote_that_is_late_for_a_split_ballot_does_not_fall_into_the_next(site):
    table = await team_table(site.api)
    first, second, *_ = await table.legal(1)
    await table.seat(1).play(first, expected_version=1)
    assert (await table.seat(2).play(second, expected_version=1)).table.status.to_move == [1, 2, 3]

    for seen in (1, 2):
        with refused("ABORTED", "STALE_VERSION"):
            await table.seat(3).play(first, expected_version=seen)
    assert (await table.seat(3).play(first, expected_version=3)).table.status.to_move == [1, 2]


@pytest.mark.parametrize(("decision", "counted"), [("anyone", 1), ("majority", 3)])
async def test_votes_that_come_after_the_decision_are_told_so(site, decision, counted):
    table = await team_table(site.api, players=5, decision=decision)
    seen, choice = await table.now(), (await table.legal(1))[0]
    votes = [table.seat(seat).play(choice, etag=seen.etag) for seat in range(1, 6)]
    results = await asyncio.gather(*votes, return_exceptions=True)
    assert [r.code for r in results if isinstance(r, Refused)] == ["ABORTED"] * (5 - counted)


async def test_when_several_may_move_a_backend_has_to_name_the_seat(site):
    table = await team_table(site.api)
    with refused("INVALID_ARGUMENT", "SEAT_REQUIRED"):
        await table.play((await table.legal(1))[0])


async def test_each_voter_is_charged_until_they_have_voted(site):
    table = await team_table(site.api, clock={"bank": {"seconds": 10}})
    await site.pass_time(3)
    await table.play_any(2)
    await site.pass_time(3)
    assert [seat.time_left.seconds for seat in (await table.now()).seats] == [4, 7, 4]


async def test_a_seat_whose_vote_was_not_needed_gets_the_increment_too(site):
    clock = {"bank": {"seconds": 10}, "increment": {"seconds": 5}}
    table = await team_table(site.api, decision="majority", clock=clock)
    await site.pass_time(3)
    await table.play_any(1)
    await table.play_any(2)
    assert [seat.time_left.seconds for seat in (await table.now()).seats] == [12, 12, 12]


@pytest.mark.parametrize("decision", ["unanimous", "majority"])
async def test_stand_ins_wait_for_the_people_and_follow_them(site, decision):
    table = await team_table(site.api, decision=decision)
    assert keys_of(await table.seat(1).resign()) == ["resigned", "stand_in"]
    await table.seat(3).resign()
    with refused("FAILED_PRECONDITION", "SEAT_FORFEITED"):
        await table.seat(1).play((await table.legal(2))[0])
    await site.pass_time(5)
    assert ((await table.now()).move_count, await table.legal(1)) == (0, [])

    stream = await table.watch_table(after_version=3).opened()
    choice = (await table.legal(2))[-1]
    await table.seat(2).play(choice, expected_version=1)
    while "decided" not in keys_of(update := await stream.next()):
        assert update.move.notation == choice
    assert (update.move.notation, update.move.seat != 2) == (choice, True)


async def test_a_stand_in_moves_once_although_the_replica_that_owed_it_died(empty_redis):
    url = empty_redis.url
    async with open_site(redis_url=url) as doomed:
        doomed.scheduler.executor.observers.clear()
        table = await team_table(doomed.api, players=2)
        await table.resign(seat=2)
        assert (await table.play_any(1)).table.status.to_move == [2]

    clock = doomed.clock
    clock.jump(2)
    async with (
        open_site(redis_url=url, clock=clock) as one,
        open_site(redis_url=url, clock=clock) as two,
    ):
        await asyncio.gather(one.sweep(), two.sweep())

        async def moved():
            return (await table.at(one.api).now()).move_count > 1

        await eventually(moved, "the stand-in")
        assert [move.seat for move in (await table.at(two.api).export_table()).moves] == [1, 2]


async def test_a_team_game_ends_with_no_winner_when_the_last_member_goes(site):
    table = await team_table(site.api, players=2)
    await table.resign(seat=1)
    ended = await table.resign(seat=2)
    assert keys_of(ended) == ["resigned", "team_lost"]
    assert (ended.table.end_reason, ended.table.status.winners) == (pb.END_REASON_RESIGNED, [])


async def test_an_undo_needs_everyone_and_a_lone_player_needs_nobody(site):
    table = await team_table(site.api)
    await table.play_any(1)
    await table.request_undo(seat=1)
    assert (await table.answer_undo(seat=3, consent=True)).table.undo.waiting_for == [2]
    assert (await table.answer_undo(seat=2, consent=True)).table.status.to_move == [1, 2, 3]

    alone = await team_table(site.api, players=1)
    for move in await alone.legal():
        if (await alone.play(move)).table.seats[0].can_undo:
            break
        alone = await team_table(site.api, players=1)
    assert keys_of(await alone.request_undo(seat=1)) == ["undo_requested", "undone"]


async def test_nothing_is_taken_back_once_a_question_has_been_drawn(site):
    table = await team_table(site.api, players=2)
    solve = next(move for move in await table.legal(1) if move.startswith("solve"))
    assert (await table.play(solve, seat=1)).table.seats[0].can_undo
    await table.play(solve, seat=2)
    for seat in (1, 2):
        with refused("FAILED_PRECONDITION", "NOTHING_TO_UNDO"):
            await table.request_undo(seat=seat)
