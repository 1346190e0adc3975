"""States that no game could reach are refused, and say which field is at fault."""

import pytest

from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb
from tests.games.tenpenny.positions import TINY, changed, idle_until, ready
from tests.support.playing import installed, play


@pytest.fixture(scope="module")
def match():
    match = changed(ready(), piles={1: ("field",), 2: ("yard",)})
    return play(
        match,
        "build west 1,1 2,1 3,1 1,2",
        "expand 1 left a 0 1",
        "contract stall 3,3",
        "clear 6,1",
    )


def refusal_of(state, registry=TINY):
    with pytest.raises(Refusal) as caught:
        open_state(registry, state)
    return caught.value


def put(path, value):
    """Set the field at a dotted path, such as `players.0.money`."""

    def edit(message):
        *steps, last = path.split(".")
        for step in steps:
            message = message[int(step)] if step.isdigit() else getattr(message, step)
        message.ClearField(last)
        message.MergeFrom(type(message)(**{last: value}))

    return edit


@pytest.mark.parametrize(
    ("path", "value", "field"),
    [
        ("round", 6, "round"),
        ("round", 2, "concession_stack"),
        ("phase", pb.PHASE_OVER, "round"),
        ("phase", pb.PHASE_GOALS, "phase"),
        ("shovel_seat", 2, "workers"),
        ("extra_worker_seat", 1, "extra_worker_seat"),
        ("carousel", 2, "carousel"),
        ("last_tile_seat", 2, "last_tile_seat"),
        ("last_move", "keep landowner tycoon", "last_move"),
        ("last_move", "BANK", "last_move"),
        ("last_move_seat", 9, "last_move_seat"),
        ("workers.1.deck", 2, "workers"),
        ("workers.0.deck", 3, "workers"),
        ("workers.3.action", pb.ACTION_EXPAND, "workers"),
        ("tracks.0.seats", [1, 1], "tracks"),
        ("tracks.0.spaces", [1, 3], "tracks"),
        ("tracks.0.spaces", [6, 1], "tracks"),
        ("decks.1.ids", ["mine"], "decks"),
        ("decks.0.ids", [], "decks"),
        ("piles.0.ids", ["field"], "piles"),
        ("concessions", ["stall"] * 4, "concessions"),
        ("concessions", ["stall", "stall", "egg"], "concessions"),
        ("players.0.goals", ["clown", "clown"], "goals"),
        ("players.0.money", -1, "players[0].money"),
        ("players.0.money", 1000, "players[0].money"),
        ("players.0.vp_tokens", 50, "players[0].vp_tokens"),
        ("players.0.advertised", ["mine"], "players[0].advertised"),
        ("players.0.property_board", "east", "property_board"),
        ("players.0.cleared", "6,1", "players[0].tiles"),
        ("players.1.cleared", "1,1", "players[1].cleared"),
        ("players.0.tiles.1.cells", "2,2", "players[0].tiles[1]"),
        ("players.0.tiles.1.cells", "6,1", "players[0].tiles[1]"),
        ("players.0.tiles.1.cells", "7,1", "players[0].tiles[1]"),
        ("players.0.tiles.1.cells", "3,3 3,4", "players[0].tiles[1]"),
        ("players.1.expansions.0.row", 4, "players[1].expansions[0]"),
        ("players.1.expansions.0.row", 2**31 - 1, "players[1].expansions[0]"),
        ("players.1.expansions", [{"board": "yard"}] * 50_000, "players[1].expansions"),
        ("players.0.tiles", [{"id": "stall"}] * 50_000, "players[0].tiles"),
        ("players.0.tiles.0.cells", "1,1 " * 200_000, "players[0].tiles[0]"),
        ("concession_stack", ["stall"] * 100_000, "concession_stack"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_impossible_state_is_refused(match, path, value, field):
    state = match.state()
    data = pb.State.FromString(state.data.value)
    put(path, value)(data)
    wrap(data, state.data)
    refusal = refusal_of(state)
    assert (refusal.reason.name, refusal.params["field"]) == ("IMPOSSIBLE_STATE", field)


def test_a_state_cut_short_at_any_byte_is_refused(match):
    for whole in (match, idle_until(match, "the end")):
        state = whole.state()
        assert open_state(TINY, state).state() == state
        while state.data.value:
            state.data.value = state.data.value[:-1]
            assert refusal_of(state).reason.name == "IMPOSSIBLE_STATE"


def test_a_state_whose_pack_is_missing_or_changed_is_told_so(match):
    state = match.state()
    assert refusal_of(state, installed()).reason.name == "UNKNOWN_PACK"
    state.pack.digest = "0" * 32
    assert refusal_of(state).reason.name == "PACK_CHANGED"
