"""Nothing that a seat is shown depends on the bag, the decks or the answers."""

from collections import Counter

import pytest

from rulekeeper.bots import choose_move
from rulekeeper.conformance.observing import attempt, seen_by
from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from tests.games.injawara.packs import packs_with_each_option_right
from tests.games.injawara.positions import after, holding, laid_out, played
from tests.support.playing import installed, start

SOLVE = "solve africa 2 professionals"


def everything_shown(match):
    voices = [installed().catalogue.voice(language) for language in ("en", "ja")]
    return [
        [seen_by(seat, match, voice) for seat in (0, *match.seats) for voice in voices],
        [match.game.components(match.setup.pack, voice) for voice in voices],
        [match.legal_moves(seat) for seat in match.seats],
        [choose_move(match, 1, "greedy", Random.seeded(seed)) for seed in range(10)],
        [str(attempt(match, 1, move)) for move in ("answer f", "stop", "power education")],
    ]


def test_games_that_differ_only_in_the_bag_and_the_order_of_questions_look_the_same():
    match = start("injawara", 2, seed=0)
    twins = [holding(match, match.position, luck) for luck in (1, 2)]
    assert everything_shown(twins[0]) == everything_shown(twins[1])

    first, second = (after(twin, SOLVE) for twin in twins)
    assert first.position.question.id != second.position.question.id
    assert after(first, "right").position.next_token != after(second, "right").position.next_token


def test_games_that_differ_only_in_which_option_is_right_look_the_same(tmp_path):
    shown, rights = [], set()
    for pack in packs_with_each_option_right(tmp_path):
        registry = Registry(installed().games, [pack])
        match = new_match(registry, "injawara", 2, 0, {"pack": "class"}).match

        asking = played(played(match, SOLVE, 1).match, SOLVE, 2)
        votes = [played(asking.match, f"answer {letter}", 2) for letter in "abcd"]
        shown.append(
            [
                (each.events, each.match.texts, everything_shown(each.match))
                for each in (asking, *votes)
            ]
        )
        rights.add(asking.match.position.question.right)
    assert rights == set("abcd")
    assert shown[0] == shown[1] == shown[2] == shown[3]


def test_every_text_of_a_question_is_secret():
    texts = start("injawara").setup.pack.content.texts
    public = {name.partition(".")[0] for name, text in texts.items() if not text.secret}
    assert public == {"title", "description", "region"}


def test_in_a_redealt_game_any_option_is_as_likely_to_be_right():
    match = after(start("injawara", seed=0), SOLVE)
    rights = Counter(match.redealt(1, Random.seeded(n)).position.question.right for n in range(400))
    assert min(rights[letter] for letter in "abcd") > 70


def test_a_redealt_game_cannot_be_played_on_to_look_an_answer_up_even_once_saved():
    match = start("injawara", seed=0)
    agreements = 0
    for seed in range(400):
        imagined = open_state(installed(), match.redealt(1, Random.seeded(seed)).state())
        question = after(imagined, SOLVE).position.question
        agreements += question.option(question.right) == match.position.answers[question.id]
    assert 70 < agreements < 130


@pytest.mark.parametrize(
    ("steps", "reversible"),
    [
        (["move materials asia"], True),
        (["move justice africa"], False),
        (["move materials asia", "solve asia 1 materials"], False),
        (["move materials asia", "solve asia 1 materials", "wrong"], False),
        (["move materials asia", "solve asia 1 materials", "right"], False),
        (["move materials asia", "solve asia 1 materials", "wrong", "decline"], True),
        (["move materials asia", "solve asia 1 materials", "wrong", "power education"], False),
        (["move materials asia", "stop"], False),
    ],
)
def test_only_a_move_that_shows_no_question_answer_or_token_can_be_taken_back(steps, reversible):
    match = laid_out("asia 1 materials", "asia 2 materials", unlocked=["education"], players=2)
    first_vote = played(after(match, *steps[:-1]), steps[-1], seat=1)
    assert first_vote.reversible
    assert played(first_vote.match, steps[-1], seat=2).reversible == reversible
