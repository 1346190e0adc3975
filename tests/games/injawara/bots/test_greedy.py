import pytest

from benchmarks.injawara_balance import play_game
from rulekeeper.bots import choose_move
from rulekeeper.engine.randomness import Random
from tests.games.injawara.positions import after, laid_out, played
from tests.support.playing import installed


def choices(match, seat=1):
    return {choose_move(match, seat, "greedy", Random.seeded(seed)) for seed in range(30)}


def test_it_goes_for_the_missing_tick():
    match = laid_out("asia 1 materials", "africa 4 professionals", ticked_but=[1])
    assert choices(match) == {"move materials asia"}


def test_it_heads_for_a_distant_challenge():
    assert choices(laid_out("oceania 1 education")) == {"move education asia"}


@pytest.mark.parametrize(
    ("power", "rescue"),
    [("politics", "power politics 3"), ("justice", "power justice oceania 3 justice")],
)
def test_it_saves_a_marker_that_would_reach_the_skull(power, rescue):
    there = ("oceania 3 justice", "africa 4 professionals")
    match = laid_out(*there, coming="oceania 5 economic", markers={3: 10}, unlocked=[power])
    assert choices(match) == {rescue}


def test_it_takes_free_attempts_and_second_questions():
    match = after(laid_out("asia 1 materials", unlocked=["education"]), "move materials asia")
    assert choices(match) == {"solve asia 1 materials"}
    assert choices(after(match, "solve asia 1 materials", "wrong")) == {"power education"}


def test_it_only_guesses_answers():
    assert len(choices(after(laid_out("asia 1 economic"), "solve asia 1 economic"))) == 4


def test_it_backs_the_leading_vote():
    match = after(
        laid_out("asia 1 economic", players=7, decision="majority"), "solve asia 1 economic"
    )
    for seat, letter in enumerate("acc", 1):
        match = played(match, f"answer {letter}", seat).match
    assert choices(match, seat=7) == {"answer c"}


@pytest.mark.parametrize(("percent_right", "fewest", "most"), [(80, 120, 170), (25, 0, 4)])
def test_the_bundled_pack_rewards_knowledge_over_200_games(percent_right, fewest, most):
    wins = sum(play_game(installed(), seed, percent_right).won for seed in range(200))
    assert fewest <= wins <= most
