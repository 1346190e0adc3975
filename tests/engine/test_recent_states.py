import pytest

from rulekeeper.engine import recent_states
from rulekeeper.engine.recent_states import RecentStates
from rulekeeper.engine.refusals import Refusal
from rulekeeper.v1.game_pb2 import GameState
from tests.support.playing import installed, start


def handed_out(recent, match):
    state = GameState()
    recent.write_state(match, state)
    return state


def test_a_state_that_comes_back_is_not_read_again():
    recent, ours, theirs = RecentStates(installed()), start("tenpenny"), start("lits").state()
    assert recent.open(handed_out(recent, ours)) is ours
    assert recent.open(theirs) is recent.open(theirs)


def test_a_state_that_comes_back_changed_is_checked_in_full():
    recent, match = RecentStates(installed()), start("tenpenny")
    state = handed_out(recent, match)
    data = match.game.state_type.FromString(state.data.value)
    data.players[0].money = 1000
    state.data.value = data.SerializeToString()
    for _ in range(2):
        with pytest.raises(Refusal, match="IMPOSSIBLE_STATE"):
            recent.open(state)


def test_the_oldest_state_makes_way_and_a_swollen_one_is_not_kept(monkeypatch):
    monkeypatch.setattr(recent_states, "MAX_BYTES", 5000)
    recent, first, second = RecentStates(installed()), start("lits"), start("lits", seed=99)
    old, new = handed_out(recent, first), handed_out(recent, second)
    swollen = first.state()
    swollen.data.type_url = "x" * 10_000 + swollen.data.type_url

    assert recent.open(swollen) is not recent.open(swollen)
    assert recent.open(new) is second
    assert recent.open(old) is not first
