"""Bots in a table's seats."""

import asyncio
import shutil

import pytest

from harness.programs import ROOT, eventually
from rulekeeper.bots import BOT_NAMES
from rulekeeper.engine.registry import Registry
from rulekeeper.v1 import tables_pb2 as pb
from tests.support.client import refused
from tests.support.site import open_site
from tests.support.tables import MOVES, keys_of, open_table

ANN, BOB, OPEN = {"player_id": "ann"}, {"player_id": "bob"}, {}
RANDOM, GREEDY, SEARCH = ({"bot": name} for name in BOT_NAMES)


@pytest.fixture
async def site(store_settings):
    async with open_site(**store_settings, bot_effort=1) as site:
        yield site


async def when(table, condition):
    async def met():
        now = await table.now()
        return now if condition(now) else None

    return await eventually(met, "the bots to move")


async def verified(table):
    """Replay the table's record, which holds its result."""
    record = (await table.export_table()).record
    verdict = await table.api.verify_record(record=record)
    assert verdict.valid, verdict
    return record


async def test_a_person_plays_a_whole_game_against_a_bot(site):
    ann = await site.player("ann")
    table = await open_table(ann, seats=[SEARCH, ANN])
    assert list(table.tokens) == [2]
    stream = table.watch_table(after_version=0)
    updates = []
    while update := await stream.next():
        updates.append(update)
        if update.table.status.to_move == [2]:
            await table.play_any()

    assert keys_of(updates[0]) == ["created", "bot_joined", "joined", "started"]
    assert [update.move.seat for update in updates[1:5]] == [1, 2, 1, 2]
    assert updates[-1].table.end_reason == pb.END_REASON_COMPLETED
    assert [(s.bot, s.player_id) for s in updates[-1].table.seats] == [("search", ""), ("", "ann")]
    assert "search" in await verified(table.at(site.api))


@pytest.mark.parametrize("game", ["lits", "tenpenny", "injawara"])
async def test_a_backends_table_of_bots_plays_itself_out(tmp_path, game):
    async with open_site(data_dir=tmp_path, bot_effort=1) as site:
        seats = [SEARCH, RANDOM, GREEDY][: 2 if game == "lits" else 3]
        table = await open_table(site.api, game=game, seats=seats)
        *_, last = await table.watch_table().rest()
        assert (last.table.end_reason, table.tokens) == (pb.END_REASON_COMPLETED, {})
        await verified(table)


async def test_seats_that_cannot_be_filled_so_are_refused(embedded_site):
    api, ann = embedded_site.api, await embedded_site.player("ann")
    with refused("INVALID_ARGUMENT", "UNKNOWN_BOT"):
        await open_table(api, seats=[ANN, {"bot": "oracle"}])
    with refused("INVALID_ARGUMENT", "PLAYER_AND_BOT"):
        await open_table(api, seats=[ANN | GREEDY])
    with refused("PERMISSION_DENIED", "TOO_MANY_BOTS"):
        await open_table(ann, seats=[GREEDY, GREEDY])
    with refused("PERMISSION_DENIED", "TOO_MANY_BOTS"):
        await open_table(ann, game="injawara", seats=[ANN] + [GREEDY] * 8)
    await open_table(ann, game="injawara", seats=[ANN] + [GREEDY] * 7)


async def test_a_bot_keeps_its_seat_in_the_lobby_and_waits_for_the_start(site):
    table = await open_table(site.api, game="tenpenny", seats=[GREEDY, ANN, OPEN])
    await site.pass_time(5)
    now = await table.now()
    assert (now.phase, now.move_count, now.host_id) == (pb.PHASE_LOBBY, 0, "ann")
    assert [seat.state == pb.SEAT_STATE_OPEN for seat in now.seats] == [False, False, True]
    with refused("FAILED_PRECONDITION", "SEAT_TAKEN"):
        await table.join_table(player_id="bob", seat=1)
    with refused("FAILED_PRECONDITION", "BOT_SEAT"):
        await table.leave_table(seat=1)

    assert (await table.join_table(player_id="bob")).seat_token.seat == 3
    await when(table, lambda now: now.status.to_move == [2, 3])


async def test_nobody_acts_for_a_bot(embedded_site):
    table = await open_table(embedded_site.api, game="injawara", seats=[ANN, GREEDY])
    assert await table.legal(2) == []
    with refused("FAILED_PRECONDITION", "BOT_SEAT"):
        await table.play((await table.legal(1))[0], seat=2)
    for method in ("resign", "expel", "ask_for_time", "request_undo", "issue_seat_token"):
        with refused("FAILED_PRECONDITION", "BOT_SEAT"):
            await getattr(table, method)(seat=2)


@pytest.mark.parametrize("decision", ["unanimous", "majority", "anyone"])
async def test_in_a_team_bots_wait_for_the_people_and_follow_them(embedded_site, decision):
    seats, options = [RANDOM, SEARCH, ANN, GREEDY], {"decision": decision}
    table = await open_table(embedded_site.api, game="injawara", seats=seats, options=options)
    await embedded_site.pass_time(5)
    assert (await table.now()).move_count == 0

    stream = await table.watch_table(after_version=1).opened()
    choice = (await table.legal(3))[-1]
    await table.seat(3).play(choice)
    votes = [await stream.next()]
    while "decided" not in keys_of(votes[-1]):
        votes.append(await stream.next())
    assert {vote.move.notation for vote in votes} == {choice}


async def test_a_bot_agrees_to_an_undo_which_takes_its_reply_back_too(site):
    table = await open_table(site.api, seats=[ANN, SEARCH])
    await table.play(MOVES[0])
    now = await when(table, lambda now: now.move_count == 2)
    assert [seat.can_undo for seat in now.seats] == [True, False]
    undone = await table.seat(1).request_undo()
    assert (undone.table.move_count, undone.table.status.to_move) == (0, [1])


async def test_an_undo_still_needs_the_other_person(embedded_site):
    table = await open_table(embedded_site.api, game="injawara", seats=[ANN, BOB, GREEDY])
    await table.play_any(1)
    assert (await table.seat(1).request_undo()).table.undo.waiting_for == [2]


async def test_a_bots_clock_never_runs_and_it_expels_nobody(embedded_site):
    clock = {"bank": {"seconds": 3}, "increment": {"seconds": 1}}
    table = await open_table(embedded_site.api, game="injawara", seats=[ANN, GREEDY], clock=clock)
    await table.play_any(1)
    await when(table, lambda now: now.move_count == 2)
    await embedded_site.pass_time(10)
    now = await table.now()
    assert [(seat.time_left.seconds, seat.late) for seat in now.seats] == [(0, True), (3, False)]
    assert now.phase == pb.PHASE_PLAYING


@pytest.mark.parametrize(
    ("game", "bots", "winners"), [("lits", 1, [2]), ("tenpenny", 2, [2, 3]), ("injawara", 2, [])]
)
async def test_a_game_ends_when_its_last_person_resigns(embedded_site, game, bots, winners):
    table = await open_table(embedded_site.api, game=game, seats=[ANN] + [GREEDY] * bots)
    ended = (await table.seat(1).resign()).table
    assert (ended.end_reason, ended.status.winners) == (pb.END_REASON_RESIGNED, winners)
    await verified(table)


async def test_a_game_goes_on_for_one_person_and_a_bot(embedded_site):
    table = await open_table(embedded_site.api, game="tenpenny", seats=[ANN, BOB, GREEDY])
    assert keys_of(await table.seat(1).resign()) == ["resigned", "stand_in"]
    await when(table, lambda now: now.status.to_move == [2])


async def test_a_search_uses_the_tables_own_pack_after_its_file_has_gone(tmp_path):
    (tmp_path / "packs").mkdir()
    shutil.copy(ROOT / "tests/games/tenpenny/tiny.toml", tmp_path / "packs")
    registry = Registry.installed(tmp_path / "packs")
    async with open_site(registry=registry, data_dir=tmp_path) as site:
        table = await open_table(site.api, game="tenpenny", options={"pack": "tiny"})
    async with open_site(data_dir=tmp_path, bot_effort=5) as site:
        table = table.at(site.api)
        assert (await table.suggest_table_move(seat=1)).move.notation in await table.legal(1)


def gated_site(gate, **settings):
    return open_site(registry=gate.registry, **{"bot_workers": 1, **settings})


async def test_a_table_goes_on_during_a_search_whose_move_then_lands(gate, store_settings):
    async with gated_site(gate, **store_settings) as site:
        table = await open_table(site.api, game="bids", seats=[ANN, BOB, SEARCH])
        await gate.begun(1)
        await table.play("1", seat=1)
        await site.pass_time(10)
        gate.order("3")
        await when(table, lambda now: now.status.to_move == [2])
        assert [move.notation for move in (await table.export_table()).moves] == ["1", "3"]
        assert len(gate.searches) == 1


async def test_a_search_is_dropped_if_its_decision_has_closed(gate, store_settings):
    async with gated_site(gate, **store_settings) as site:
        table = await open_table(site.api, game="bids", seats=[ANN, GREEDY, SEARCH])
        await gate.begun(1)
        await table.play("1", seat=1)
        await table.seat(1).request_undo()
        gate.order("3")
        await when(table, lambda now: now.status.to_move == [1])
        assert len(gate.searches) == 2


async def test_a_search_is_dropped_if_its_table_has_ended(gate, tmp_path):
    async with gated_site(gate, data_dir=tmp_path) as site:
        table = await open_table(site.api, game="bids", seats=[SEARCH, ANN, BOB])
        await gate.begun(1)
        ended = (await table.cancel_table()).table
        gate.order("3")

        async def finished():
            return not site.scheduler.bot_turns.table_ids

        await eventually(finished, "the search to end")
        assert (await table.now()).version == ended.version


async def test_another_replica_takes_a_search_over_only_once_its_claim_lapses(gate, empty_redis):
    async with gated_site(gate, redis_url=empty_redis.url) as survivor:
        async with gated_site(gate, redis_url=empty_redis.url) as doomed:
            table = await open_table(doomed.api, game="bids", seats=[SEARCH, ANN, BOB])
            await gate.begun(1)
            await survivor.pass_time(3)
            await asyncio.sleep(0)
            assert not survivor.scheduler.bot_turns.table_ids
        gate.order("2")
        await survivor.pass_time(2)
        await when(table.at(survivor.api), lambda now: now.status.to_move == [2, 3])
        assert len(gate.searches) == 2


async def test_under_overload_tables_wait_and_one_host_holds_one_worker(gate, tmp_path):
    async with gated_site(gate, data_dir=tmp_path, bot_workers=2) as site:
        seats = [SEARCH, ANN, BOB]
        anns = [await open_table(site.api, game="bids", seats=seats) for _ in range(20)]
        await gate.begun(1)
        state = (await site.api.new_game(game="bids")).state
        suggestion = asyncio.create_task(site.api.suggest_move(state=state, seat=1))
        await gate.begun(2)
        assert len(site.scheduler.bot_turns.table_ids) == 16
        suggestion.cancel()

        gate.order("1")
        site.clock.jump(2)
        for table in anns:
            await when(table, lambda now: now.move_count == 1)
        assert len(gate.searches) == 20 + 1


async def test_a_bot_whose_search_fails_still_moves(gate, tmp_path):
    gate.order("raise")
    async with gated_site(gate, data_dir=tmp_path) as site:
        table = await open_table(site.api, game="bids", seats=[SEARCH, ANN, BOB])
        await when(table, lambda now: now.move_count == 1)
