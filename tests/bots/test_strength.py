"""Seeded play under a budget of work, so these give the same result on every machine."""

from functools import cache
from itertools import islice

import pytest

from rulekeeper.bots import Budget, choose_move
from rulekeeper.bots.arena import Arena
from rulekeeper.engine.randomness import Random
from rulekeeper.games.lits.layouts import PRESETS
from tests.games.injawara.positions import laid_out
from tests.support.playing import installed, play, start


def wins(game, bots, games, effort=1):
    arena = Arena(installed(), game, {}, Budget(effort), seed=1)
    return sum(results[0].win for results in islice(arena.rounds(bots), games))


@pytest.mark.parametrize(("game", "games"), [("lits", 50), ("tenpenny", 10)])
def test_greedy_beats_random(game, games):
    assert wins(game, ["greedy", "random"], games) >= 0.9 * games


def test_search_beats_greedy_at_lits():
    assert wins("lits", ["search", "greedy"], 10, effort=10) >= 7


@pytest.mark.integration
def test_search_beats_greedy_at_tenpenny():
    assert wins("tenpenny", ["search", "greedy"], 10, effort=100) >= 7


def test_search_plays_the_end_of_lits_perfectly():
    @cache
    def mover_wins(match):
        seat = match.to_move[0]
        return any(wins_by(match, move) for move in match.legal_moves(seat))

    def wins_by(match, move):
        after = play(match, move)
        return match.to_move[0] in after.winners() if after.over else not mover_wins(after)

    traps = 0
    for seed in range(25):
        match, random = start("lits", seed=seed), Random.seeded(seed)
        while not match.over and len(match.legal_moves(match.mover(0))) > 12:
            match = play(match, choose_move(match, 0, "greedy", random))
        if not match.over and mover_wins(match):
            assert wins_by(match, choose_move(match, 0, "search", random))
            traps += not wins_by(match, choose_move(match, 0, "greedy", random))
    assert traps


def lead_of_seat_1(match):
    return match.total(1) - match.total(2)


@pytest.mark.parametrize("layout", PRESETS)
def test_search_swaps_after_a_strong_opening_and_not_after_a_weak_one(layout):
    match = start("lits", layout=layout)
    openings = sorted((play(match, move) for move in match.legal_moves(1)), key=lead_of_seat_1)
    weak, strong = (
        choose_move(after, 2, "search", Random.seeded(1), Budget(30))
        for after in (openings[0], openings[-1])
    )
    assert weak != strong == "swap"


def test_search_opens_more_modestly_than_greedy_for_fear_of_the_swap():
    for seed in range(3):
        match = start("lits", seed=seed)
        modest, greedy = (
            lead_of_seat_1(play(match, choose_move(match, 1, bot, Random.seeded(1), Budget(30))))
            for bot in ("search", "greedy")
        )
        assert 0 <= modest < greedy


def test_search_saves_an_injawara_marker_that_would_reach_the_skull():
    there = ("oceania 3 justice", "africa 4 professionals")
    match = laid_out(*there, coming="oceania 5 economic", markers={3: 10}, unlocked=["politics"])
    assert choose_move(match, 1, "search", Random.seeded(1), Budget(50)) == "power politics 3"
