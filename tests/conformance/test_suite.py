"""The suite passes a sound outside game, and catches planted faults. Leaks have their own tests."""

import pytest
from google.protobuf.wrappers_pb2 import StringValue

from rulekeeper.conformance import ConformanceError, check_game
from rulekeeper.engine.registry import Registry
from tests.engine.sealed_bids.game import SealedBids
from tests.support.plugins import changed

FAULTS = {
    "was refused": {"legal_moves": lambda self, p, seat: ["1", "2", "3", "4"]},
    "accepted but not listed": {"legal_moves": lambda self, p, seat: ["1", "2"]},
    "listed twice": {"legal_moves": lambda self, p, seat: ["1", "2", "3", "3"]},
    "loses something": {"save": lambda self, p: StringValue(value=p[0] + "???")},
    "did not end": {
        "play": lambda self, p, seat, move, turn: SealedBids.play(self, p, seat, move, turn) and p
    },
    "no message bids.event.oops": {"report": lambda self, p, seat, turn: turn.tell("oops")},
    "given no value": {"report": lambda self, p, seat, turn: turn.tell("bid", seat=seat)},
    "search's move": {"search": lambda self, p, seat, random, meter: "4"},
    "not all the same": {"same_view_for_all": True},
    "forfeited can win": {"winners": lambda self, p, contenders: [1]},
}


def check(**changes):
    check_game("bids", registry=Registry([changed(SealedBids, **changes)]), playouts=10, longest=20)


def test_a_sound_game_passes():
    check()


def test_a_game_that_defines_encode_state_and_encode_view_passes_and_neither_is_called():
    def fail(self, *arguments):
        raise AssertionError("states and views come from `save` and `view`")

    check(encode_state=fail, encode_view=fail)


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_planted_fault_is_caught(complaint):
    with pytest.raises(ConformanceError, match=complaint):
        check(**FAULTS[complaint])


def test_a_game_that_trusts_its_state_is_caught():
    with pytest.raises(IndexError, match="damaged state"):
        check(load=lambda self, state, setup, version: state.value)
