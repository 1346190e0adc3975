"""The notation that follows from a Move message."""

import pytest

from rulekeeper.engine import FieldNotation, Refusal
from tests.engine.protos import compiled

PROTO = """
    enum TurnAction { TURN_ACTION_UNSPECIFIED = 0; TURN_ACTION_PLAY = 1; TURN_ACTION_GIVE_UP = 2; }
    message Move {
      TurnAction action = 1;
      optional int32 card = 2;
      oneof target { string cell = 3; uint32 seat = 4; bool all = 5; }
      bool twice = 6;
    }
    message Trade { optional TurnAction give = 1; optional TurnAction take = 2; }
    message Bet { TurnAction action = 1; int32 amount = 2; }
    message Many { repeated int32 cards = 1; }
"""


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("moves"), PROTO)


@pytest.fixture
def notation(messages):
    return FieldNotation(messages["Move"], "play card 7")


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ("give_up", {"action": 2}),
        ("play card 0", {"action": 1, "card": 0}),
        ("play card -7 cell b,2", {"action": 1, "card": -7, "cell": "b,2"}),
        ("play all twice", {"action": 1, "all": True, "twice": True}),
        ("play seat 2", {"action": 1, "seat": 2}),
    ],
)
def test_words_and_messages_convert_both_ways(messages, notation, words, fields):
    move = messages["Move"](**fields)
    assert notation.parse(words.split()) == notation.from_typed(move) == move
    assert notation.spell(move) == words


@pytest.mark.parametrize(
    "words",
    [
        *("card 7", "unspecified", "play card", "play card x", "play card 99999999999"),
        *(
            "play seat 2 card 7",
            "play cell a seat 2",
            "play play",
            "play seat -1",
            "play seat 2 all",
        ),
    ],
)
def test_other_words_are_refused_with_the_example(notation, words):
    with pytest.raises(Refusal, match=r"BAD_NOTATION.*play card 7"):
        notation.parse(words.split())


@pytest.mark.parametrize(
    "fields", [{}, {"action": 9}, {"action": 1, "cell": "a b"}, {"action": 1, "cell": "A"}]
)
def test_a_message_that_has_no_words_is_refused(messages, notation, fields):
    with pytest.raises(Refusal, match="BAD_TYPED_MOVE"):
        notation.from_typed(messages["Move"](**fields))


@pytest.mark.parametrize(
    ("name", "example", "complaint"),
    [
        ("Many", "cards 1", "takes single enums"),
        ("Trade", "play", "could also be an earlier field"),
        ("Bet", "give_up", "make `optional` any that some moves leave out"),
    ],
)
def test_a_message_that_it_cannot_write_is_refused_at_once(messages, name, example, complaint):
    with pytest.raises(TypeError, match=complaint):
        FieldNotation(messages[name], example)
