"""Each word of the goals' vocabulary, measured on one park."""

import pytest

from rulekeeper.games.tenpenny.goals import MEASURES, measured
from rulekeeper.games.tenpenny.v1 import components_pb2 as pb
from tests.games.tenpenny.positions import changed, giving, idle_until, player, ready
from tests.support.playing import play, view_of

EXPECTED = {
    "attractions": 2,
    "decks": 2,
    "same_deck": 1,
    "concessions": 1,
    "expansions": 1,
    "trees": 3 + 1,
    "icons": 2,
    "cells": 4 + 1 + 1,
    "money": 10 - 3 + 1 - 0 + 4 - 3,
    "income": 4,
    "vp_tokens": 3,
    "track": 3,
    "lowest_track": 3,
}


@pytest.fixture(scope="module")
def match():
    match = changed(ready(), piles={1: ("field",), 2: ("yard",)})
    match = play(match, "build west 1,1 2,1 3,1 1,2", "clear", "build undersea 3,3", "clear")
    match = idle_until(play(match, "contract stall 6,4", "clear"), "bank")
    assert match.to_move == (2,)
    match = play(match, "clear", "expand 1 left a 0 1")
    assert player(match, 1).park.rows == ["^..###..^", "..A#....^", "   T.#.^.", "   .....o"]
    return match


@pytest.mark.parametrize(("measure", "word"), MEASURES.items())
def test_a_measure(match, measure, word):
    goal = pb.Goal(measure=measure, track=pb.TRACK_AWE)
    assert measured(match.position, 1, goal) == EXPECTED[word]


def test_a_goal_may_count_only_some_decks(match):
    goal = pb.Goal(measure=pb.MEASURE_ATTRACTIONS, decks=[pb.DECK_WEST, pb.DECK_SCIFI])
    assert measured(match.position, 1, goal) == 1


def test_at_least_and_at_most_include_the_number_itself(match):
    def met(match):
        return [held.met for held in player(giving(match, 1, goals=("hunter", "logger")), 1).goals]

    assert met(match) == [True, False]
    assert met(play(ready(), "clear 6,1 6,2")) == [False, True]


@pytest.mark.parametrize(
    ("own", "rival", "met"), [(5, 4, True), (5, 5, True), (4, 5, False), (0, 0, False)]
)
def test_most_allows_a_tie_but_not_at_nothing(own, rival, met):
    match = giving(giving(ready(), 1, money=own, goals=("miser",)), 2, money=rival)
    assert player(match, 1).goals[0].met == met


def test_a_goal_is_described_from_its_condition_in_the_callers_language():
    match = giving(ready(), 1, goals=("clown", "cowboy"))

    def described(language):
        return [held.goal.description for held in view_of(match, 1, language).players[0].goals]

    assert described("en") == [
        "Space reached on Joy: at least 3",
        "Attractions built from Old West: at least 1",
    ]
    assert described("ja") == [
        "「楽しい」トラックの位置が3以上",
        "西部開拓のアトラクションの数が1以上",
    ]
