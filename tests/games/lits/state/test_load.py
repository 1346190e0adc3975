import pytest

from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.lits.v1 import lits_pb2
from tests.support.playing import installed, play, start


def piece(notation):
    shape, *cells = notation.split()
    return {"shape": f"SHAPE_{shape}", "cells": cells}


@pytest.mark.parametrize(
    ("fields", "at_fault"),
    [
        ({"layout": "X" + "." * 99}, "layout"),
        ({"layout": ""}, "layout"),
        ({"swapped": True, "turn": 2}, "swapped"),
        ({"turn": 5}, "turn"),
        ({"pieces": [piece("L a1 b1 c1 d1")], "turn": 2}, "pieces[0]"),
        ({"pieces": [piece("I a1 b1 c1 d1")] * 2, "turn": 3}, "pieces[1]"),
        ({"pieces": [piece("I a1 b1 c1 d1"), piece("T e5 f5 g5 f6")], "turn": 3}, "pieces[1]"),
    ],
)
def test_an_impossible_state_names_the_field_at_fault(fields, at_fault):
    state = start("lits").state()
    wrap(lits_pb2.State(**{"layout": "." * 100, "turn": 1, **fields}), state.data)
    with pytest.raises(Refusal, match="IMPOSSIBLE_STATE") as caught:
        open_state(installed(), state)
    assert caught.value.params["field"] == at_fault


def test_a_state_cut_short_at_any_byte_is_refused():
    state = play(start("lits"), "I a1 b1 c1 d1", "swap", "L e1 f1 g1 g2").state()
    whole = state.data.value
    for length in range(len(whole)):
        state.data.value = whole[:length]
        with pytest.raises(Refusal, match="IMPOSSIBLE_STATE"):
            open_state(installed(), state)
