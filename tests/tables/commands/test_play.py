"""Creating a table and playing at it: versions, etags and request ids."""

import asyncio

import pytest

from rulekeeper.v1.tables_pb2 import END_REASON_COMPLETED, PHASE_ENDED
from tests.support.client import Refused, refused, unpack
from tests.support.tables import LITS, MOVES, keys_of, open_table, seated


async def test_a_whole_game_by_seat_tokens(site):
    table = await open_table(site.api)
    for number, move in enumerate(MOVES):
        seat = table.seat(1 + number % 2)
        assert move in await seat.legal()
        reply = await seat.play(move.lower(), expected_version=number + 1)
        assert (reply.table.version, reply.move.notation) == (number + 2, move)
        assert reply.events[0].move_index == number

    end = await table.now()
    assert (end.phase, end.end_reason) == (PHASE_ENDED, END_REASON_COMPLETED)
    assert (end.status.winners, [s.total for s in end.status.scores]) == ([1], [13, 12])
    assert await table.legal() == []
    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        await table.play("swap")


async def test_a_refused_move_changes_nothing(site):
    table = await open_table(site.api)
    await table.play(MOVES[0])
    before = await table.now()
    for seat, move, code, reason in [
        (1, MOVES[2], "FAILED_PRECONDITION", "NOT_YOUR_TURN"),
        (2, MOVES[0], "FAILED_PRECONDITION", "OVERLAP"),
        (2, "e2-e4", "INVALID_ARGUMENT", "BAD_NOTATION"),
    ]:
        with refused(code, reason):
            await table.seat(seat).play(move, request_id="again")
    assert await table.now() == before
    assert (await table.seat(2).play(MOVES[1], request_id="again")).table.version == 3


async def test_validate_only_says_only_whether_a_move_is_legal(site):
    table = await open_table(site.api)
    assert (await table.play(MOVES[0], validate_only=True)).ByteSize() == 0
    with refused("FAILED_PRECONDITION", "SWAP_NOT_ALLOWED"):
        await table.play("swap", validate_only=True)
    assert (await table.now()).version == 1


@pytest.mark.parametrize("seen", [0, 1, 3])
async def test_a_move_for_another_version_is_aborted(site, seen):
    table = await open_table(site.api)
    await table.play(MOVES[0])
    with refused("ABORTED", "STALE_VERSION") as caught:
        await table.play(MOVES[1], expected_version=seen)
    assert caught.value.metadata == {"expected": str(seen), "version": "2"}


async def test_a_move_that_quotes_a_wrong_etag_is_aborted(site):
    table = await open_table(site.api)
    old = (await table.now()).etag
    seen = (await table.play(MOVES[0], etag=old)).table.etag
    for wrong in (old, "2-0123456789abcdef", "9-0123456789abcdef", "nonsense"):
        with refused("ABORTED"):
            await table.play(MOVES[1], etag=wrong)
    await table.ask_for_time(seat=2)
    assert (await table.play(MOVES[1], etag=seen)).table.move_count == 2


async def test_of_racing_moves_one_lands_and_the_others_are_told(site):
    table = await open_table(site.api)
    racers = [table.play(move, expected_version=1) for move in (await table.legal())[:30]]
    results = await asyncio.gather(*racers, return_exceptions=True)
    assert [r.code for r in results if isinstance(r, Refused)] == ["ABORTED"] * 29
    assert len(unpack((await table.now()).view).pieces) == 1


async def test_a_repeated_request_id_returns_its_first_result_even_after_later_moves(site):
    table = await open_table(site.api)
    first = await table.seat(1).play(MOVES[0], request_id="one", expected_version=1)
    assert await table.seat(1).play(MOVES[0], request_id="one", expected_version=1) == first
    await table.play(*MOVES[1:])
    assert await table.seat(1).play(MOVES[0].lower(), request_id="one") == first
    assert (await table.now()).move_count == len(MOVES)


async def test_a_request_id_cannot_be_used_for_something_else(site):
    table = await open_table(site.api)
    await table.seat(1).play(MOVES[0], request_id="one")
    await table.play(MOVES[1])
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        await table.seat(1).play(MOVES[2], request_id="one")
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        await table.seat(1).resign(request_id="one")


async def test_request_ids_are_scoped_to_the_caller_and_the_seat(site):
    table = await open_table(site.api)
    await table.seat(1).play(MOVES[0], request_id="1")
    await table.seat(2).play(MOVES[1], request_id="1")
    await table.play(MOVES[2], seat=1, request_id="1")
    assert (await table.play(MOVES[3], seat=2, request_id="1")).table.move_count == 4


async def test_a_repeated_creation_returns_the_same_table_and_tokens(site):
    replies = await asyncio.gather(
        *(site.api.create_table(game="lits", request_id="r") for _ in range(5))
    )
    await site.api.play_move(table_id=replies[0].table.id, move={"notation": MOVES[0]})
    replies.append(await site.api.create_table(game="lits", request_id="r"))

    assert all(reply == replies[0] for reply in replies)
    assert keys_of(replies[0]) == ["created", "started"]
    assert len((await site.api.list_tables()).tables) == 1
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        await site.api.create_table(**LITS, request_id="r")
    ann = await site.player("ann")
    assert (await ann.create_table(game="lits", request_id="r")).table.id != replies[0].table.id


async def test_bad_requests_for_a_table_create_nothing(embedded_site):
    api = embedded_site.api
    state = (await api.new_game(game="lits")).state
    for fields, reason in [
        ({"seats": seated("a", "b", "c"), "players": 2}, "TOO_MANY"),
        ({"seats": seated("a", "a")}, "PLAYER_NAMED_TWICE"),
        ({"seats": seated("a" * 129)}, "TOO_LONG"),
        ({"seats": seated("a\nb")}, "BAD_ID"),
        ({"labels": {str(n): "" for n in range(17)}}, "TOO_MANY"),
        ({"request_id": "r" * 129}, "TOO_LONG"),
        ({"clock": {}}, "BAD_DURATION"),
        ({"clock": {"bank": {"seconds": 9}, "increment": {"seconds": -1}}}, "BAD_DURATION"),
        ({"state": state, "seed": 1}, "CONFLICTS_WITH_STATE"),
    ]:
        with refused("INVALID_ARGUMENT", reason):
            await api.create_table(game="lits", **fields)
    assert not (await api.list_tables()).tables
    with refused("NOT_FOUND", "UNKNOWN_TABLE"):
        await api.get_table(table_id="{0}:*")


async def test_a_game_moves_between_the_two_ways_in(site):
    table = await open_table(site.api)
    await table.play(*MOVES[:5])
    exported = await table.export_table()
    assert [move.notation for move in exported.moves] == MOVES[:5]
    replayed = await site.api.apply_moves(state=exported.initial_state, moves=exported.moves)
    assert replayed.state == exported.state

    further = await site.api.apply_moves(state=exported.state, moves=[{"notation": MOVES[5]}])
    resumed = await open_table(site.api, state=further.state)
    assert (await resumed.play(*MOVES[6:])).table.status.winners == [1]
    assert (await resumed.export_table()).initial_state == further.state


async def test_a_cancelled_game_keeps_its_secrets_from_its_players(site):
    table = await open_table(site.api)
    await table.cancel_table()
    with refused("PERMISSION_DENIED", "API_KEY_REQUIRED"):
        await table.seat(1).export_table()
