import grpc
import pytest
from google.protobuf.any_pb2 import Any
from google.protobuf.wrappers_pb2 import StringValue

from rulekeeper.games.lits.game import Lits
from tests.support.client import Refused, refused, unpack
from tests.support.tables import LITS, MOVES, keys_of


def moves(*notations):
    return [{"notation": notation} for notation in notations]


@pytest.fixture
async def state(api):
    return (await api.new_game(**LITS)).state


async def test_games_are_listed_and_described_in_the_callers_language(api):
    games = {game.id: game for game in (await api.speaking("ja-JP").list_games()).games}
    assert (games["lits"].name, games["lits"].max_players) == ("バトル・オブ・リッツ", 2)

    guide = await api.get_game(game="lits")
    [option] = guide.options
    assert (option.name, option.default_value, option.free_form) == ("layout", "random", True)
    assert set(unpack(guide.components).presets) == set(option.choices) - {"random"}
    assert "OVERLAP" in [each.reason for each in guide.refusal_reasons]
    assert "swap" in guide.notation.examples


async def test_equal_seeds_give_equal_games_and_no_seed_a_new_one(api):
    assert await api.new_game(game="lits", seed=0) == await api.new_game(game="lits", seed=0)
    assert await api.new_game(game="lits") != await api.new_game(game="lits")


@pytest.mark.parametrize(
    ("fields", "code", "reason"),
    [
        ({}, "INVALID_ARGUMENT", "MISSING_FIELD"),
        ({"game": "chess"}, "NOT_FOUND", "UNKNOWN_GAME"),
        ({"game": "語" * 300_000}, "NOT_FOUND", "UNKNOWN_GAME"),
        ({"game": "lits", "players": 3}, "INVALID_ARGUMENT", "BAD_PLAYER_COUNT"),
        ({"game": "lits", "players": -1}, "INVALID_ARGUMENT", "BAD_PLAYER_COUNT"),
        ({"game": "lits", "options": {"pack": "x"}}, "INVALID_ARGUMENT", "UNKNOWN_OPTION"),
        ({"game": "lits", "options": {"layout": "X" * 9999}}, "INVALID_ARGUMENT", "BAD_OPTION"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_game_that_cannot_be_set_up_is_refused(api, fields, code, reason):
    with refused(code, reason):
        await api.new_game(**fields)


async def test_a_whole_game_in_one_call(api, state):
    played = await api.apply_moves(state=state, moves=moves(*(m.lower() for m in MOVES)))

    assert (played.status.over, played.status.winners, played.status.to_move) == (True, [1], [])
    assert [score.total for score in played.status.scores] == [13, 12]
    assert [move.notation for move in played.moves] == MOVES
    assert [event.move_index for event in played.events] == [*range(15), 14, 14]
    assert keys_of(played)[:2] == ["placed", "swapped"]
    assert played.events[-1].text == "Seat 1 won."
    assert (await api.get_score(state=played.state)).status == played.status
    assert (await api.list_legal_moves(state=played.state)).total_size == 0


async def test_a_refusal_names_the_rule_the_cells_and_the_move(api, state):
    with refused("FAILED_PRECONDITION", "OVERLAP") as caught:
        await api.speaking("ja").apply_moves(state=state, moves=moves("a1 b1 c1 d1", "d1 d2 d3 e3"))
    error = caught.value
    assert error.metadata == {"cells": "d1", "move_index": "1"}
    assert error.message == "Another piece already covers d1."
    assert (error.localized.locale, error.localized.message[:5]) == ("ja", "d1はすで")


async def test_a_move_may_come_in_either_form_or_in_both_if_they_agree(api, state):
    first, second = (await api.list_legal_moves(state=state, page_size=2, include_typed=True)).moves
    for move in (first, {"typed": first.typed}, {"notation": first.notation}):
        assert (await api.apply_moves(state=state, moves=[move])).moves[
            0
        ].notation == first.notation
    with refused("INVALID_ARGUMENT", "MOVE_FORMS_DISAGREE"):
        await api.apply_moves(
            state=state, moves=[{"notation": first.notation, "typed": second.typed}]
        )


async def test_another_games_move_or_a_damaged_one_is_unreadable(api, state):
    foreign = Any()
    foreign.Pack(StringValue(value="bank"))
    damaged = Any(type_url="type.googleapis.com/rulekeeper.games.lits.v1.Move", value=b"\x0a\x7f")
    for typed, reason in ((foreign, "WRONG_MOVE_TYPE"), (damaged, "BAD_TYPED_MOVE")):
        with refused("INVALID_ARGUMENT", reason):
            await api.apply_moves(state=state, moves=[{"typed": typed}])


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("game", "", "MISSING_FIELD"),
        ("format_version", 2, "FORMAT_TOO_NEW"),
        ("format_version", 0, "IMPOSSIBLE_STATE"),
        ("players", 9, "IMPOSSIBLE_STATE"),
        ("pack.id", "classic", "IMPOSSIBLE_STATE"),
        ("random.key", "abc", "IMPOSSIBLE_STATE"),
        ("random.draws", 2**31 - 1, "IMPOSSIBLE_STATE"),
        ("data.type_url", "type.googleapis.com/rulekeeper.v1.Move", "IMPOSSIBLE_STATE"),
        ("data.value", b"\x0a\x64XO", "IMPOSSIBLE_STATE"),
    ],
)
async def test_an_impossible_state_is_an_invalid_argument(api, state, path, value, reason):
    parent, _, name = path.rpartition(".")
    setattr(getattr(state, parent) if parent else state, name, value)
    for method in (api.get_score, api.get_view, api.list_legal_moves, api.apply_moves):
        with refused("INVALID_ARGUMENT", reason):
            await method(state=state)


async def test_a_damaged_request_is_an_invalid_argument(api):
    call = api.channel.unary_unary("/rulekeeper.v1.RulesService/ApplyMoves")
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await call(b"\x0a\x7fcut short", metadata=api.metadata)
    assert Refused.from_error(caught.value).reason == "MALFORMED_REQUEST"


async def test_requests_past_a_limit_are_refused(api, state):
    with refused("INVALID_ARGUMENT", "TOO_MANY"):
        await api.apply_moves(state=state, moves=moves("swap") * 1001)
    with refused("INVALID_ARGUMENT", "TOO_MANY"):
        await api.batch_apply_moves(requests=[{"state": state}] * 257)
    with refused("RESOURCE_EXHAUSTED"):
        await api.new_game(game="x" * 2**20)
    assert len((await api.batch_apply_moves(requests=[{"state": state}] * 256)).results) == 256


async def test_each_request_in_a_batch_succeeds_or_fails_alone(api, state):
    good = {"state": state, "moves": moves(MOVES[0])}
    bad = {"state": state, "moves": moves(MOVES[0], MOVES[0])}
    results = (await api.batch_apply_moves(requests=[good, bad, {}, good])).results

    assert [result.WhichOneof("result") for result in results] == [
        "response",
        "error",
        "error",
        "response",
    ]
    assert results[0].response == await api.apply_moves(**good)
    assert Refused(results[1].error).metadata["move_index"] == "1"


async def test_check_move_answers_for_the_illegal_and_refuses_the_unreadable(api, state):
    legal = await api.check_move(state=state, move={"notation": "a2 c1 b1 a1"})
    assert (legal.legal, legal.move.notation) == (True, "L a1 b1 c1 a2")
    assert unpack(legal.move.typed).place.cells == ["a1", "b1", "c1", "a2"]

    illegal = await api.check_move(state=state, move={"seat": 2, "notation": MOVES[0]})
    assert (illegal.legal, illegal.refusal.reason) == (False, "NOT_YOUR_TURN")
    assert illegal.refusal.text == "It is not the turn of seat 2. To move: 1."

    with refused("INVALID_ARGUMENT", "BAD_NOTATION"):
        await api.check_move(state=state, move={"notation": "castle"})


async def test_pages_hold_every_move_once(api, state):
    listed, token = [], ""
    for _ in range(3):
        page = await api.list_legal_moves(state=state, page_size=500, page_token=token)
        listed += page.moves
        token = page.next_page_token
    assert (token, page.total_size) == ("", 1292)
    assert listed == list((await api.list_legal_moves(state=state)).moves)


async def test_a_page_token_fits_only_its_own_list(api, state):
    token = (await api.list_legal_moves(state=state, page_size=5)).next_page_token
    for fields in ({"page_token": token, "prefix": "L"}, {"page_token": "語"}, {"page_token": "x"}):
        with refused("INVALID_ARGUMENT", "BAD_PAGE_TOKEN"):
            await api.list_legal_moves(state=state, **fields)
    with refused("INVALID_ARGUMENT", "BAD_VALUE"):
        await api.list_legal_moves(state=state, page_size=-1)


async def test_a_move_can_be_built_word_by_word(api, state):
    prefix = ""
    while not (
        page := await api.list_legal_moves(state=state, prefix=prefix, page_size=1)
    ).complete:
        prefix += " " + page.next_words[-1].lower()
    assert (page.total_size, page.next_words) == (1, [])
    assert (await api.check_move(state=state, move={"notation": prefix})).legal


async def test_a_waiting_seat_has_no_moves_and_a_missing_one_is_refused(api, state):
    assert (await api.list_legal_moves(state=state, seat=2)).total_size == 0
    for method in (api.list_legal_moves, api.get_view):
        with refused("INVALID_ARGUMENT", "NO_SUCH_SEAT"):
            await method(state=state, seat=3)


async def test_a_bug_is_internal_and_shows_the_caller_only_a_request_id(api, state, monkeypatch):
    def broken(*_):
        raise ValueError("a secret")

    monkeypatch.setattr(Lits, "view", broken)
    with refused("INTERNAL", "INTERNAL") as caught:
        await api.get_view(state=state)
    assert "secret" not in caught.value.message
    assert caught.value.metadata["request_id"] in caught.value.message
