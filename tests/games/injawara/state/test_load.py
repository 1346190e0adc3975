import pytest

from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb
from tests.games.injawara.positions import after, played
from tests.support.playing import installed, start

ON_THE_BOARD = {"region": "asia", "mdg": 1, "resource": pb.RESOURCE_MATERIALS}


@pytest.fixture(scope="module")
def match():
    """The second round of three players, with a question open and one vote cast."""
    steps = ("solve africa 2 professionals", "right", "solve europe 6 education")
    return played(after(start("injawara", 3, seed=0), *steps), "answer a", seat=2).match


def refusal_of_state(state):
    with pytest.raises(Refusal) as caught:
        open_state(installed(), state)
    assert caught.value.reason.name == "IMPOSSIBLE_STATE"
    return caught.value


def test_a_state_cut_short_at_any_byte_is_refused(match):
    whole = match.state().data.value
    assert open_state(installed(), match.state()).position == match.position
    for length in range(len(whole)):
        state = match.state()
        state.data.value = whole[:length]
        refusal_of_state(state)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"round": -1}, "round"),
        ({"round": 1}, "challenges"),
        ({"stage": 9}, "stage"),
        ({"stage": pb.STAGE_WON}, "stage"),
        ({"stage": pb.STAGE_LOST}, "next_token"),
        ({"stage": pb.STAGE_ACTION}, "attempted"),
        ({"stage": pb.STAGE_SECOND_CHANCE}, "unlocked"),
        ({"decision": 0}, "decision"),
        ({"decision": pb.DECISION_ANYONE}, "votes"),
        ({"ballot": 4}, "ballot"),
        ({"votes": [{"seat": 4, "notation": "answer a"}]}, "votes"),
        ({"votes": [{"seat": 1, "notation": "answer a"}] * 2}, "votes"),
        ({"votes": [{"seat": 1, "notation": "stop"}]}, "votes"),
        ({"votes": [{"seat": 1, "notation": "answer  a"}]}, "votes"),
        (
            {"votes": [{"seat": 1, "notation": "answer a"}, {"seat": 2, "notation": "answer b"}]},
            "votes",
        ),
        ({"markers": [3] * 7}, "markers"),
        ({"markers": [11] * 8}, "markers"),
        ({"markers": [0] * 8}, "markers"),
        ({"ticked_mdgs": [2, 2]}, "ticked_mdgs"),
        ({"ticked_mdgs": [2, 7]}, "ticked_mdgs"),
        ({"ticked_regions": ["africa", "asia"]}, "ticked_regions"),
        ({"resource_regions": ["atlantis"] * 6}, "resource_regions"),
        ({"resource_regions": ["asia"] * 6}, "attempted"),
        ({"unlocked": [pb.RESOURCE_ECONOMIC]}, "unlocked"),
        ({"challenges": [ON_THE_BOARD] * 10_000}, "challenges"),
        ({"discarded": [ON_THE_BOARD]}, "challenges"),
        ({"discarded": [{**ON_THE_BOARD, "mdg": 2}]}, "discarded"),
        ({"next_token": {"challenge": ON_THE_BOARD}}, "challenges"),
        ({"next_token": None}, "next_token"),
        ({"free_attempts": [ON_THE_BOARD]}, "free_attempts"),
        ({"question": None}, "question"),
        ({"question": {"id": "1-1", "options": [1, 2, 3, 4], "right": "a"}}, "question.id"),
        ({"question": {"id": "6-1", "options": [1, 2, 3, 3], "right": "a"}}, "question.options"),
        ({"question": {"id": "6-1", "options": [1, 2, 3, 4], "right": "a"}}, "question.right"),
        ({"discarded_questions": ["9-1"]}, "discarded_questions"),
        ({"discarded_questions": [f"6-{n}" for n in range(1, 13)]}, "question.id"),
        ({"last_move": "dance"}, "last_move"),
        ({"just_solved": ON_THE_BOARD}, "just_solved"),
    ],
)
def test_an_impossible_state_is_refused_by_field(match, change, field):
    state = match.state()
    data = pb.State.FromString(state.data.value)
    for name in change:
        data.ClearField(name)
    data.MergeFrom(pb.State(**change))
    wrap(data, state.data)
    assert refusal_of_state(state).params["field"] == field
