"""Set-up and rules 3 to 10 of docs/games/injawara.md, with their rulings."""

from collections import Counter

import pytest

from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.injawara.components import MINUS_ONE
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb
from tests.games.injawara.positions import (
    HARMLESS,
    after,
    changed,
    holding,
    laid_out,
    on_board,
    place_of,
    played,
    refused,
    ticks,
    token,
    told,
    unlocked,
    values,
)
from tests.support.playing import installed, start, status_of, view_of

READY = "africa 4 professionals"
"""A challenge whose resource starts in its region."""
IDLE = "move justice africa"
"""An action that changes nothing else."""


def test_1_to_99_players_make_a_team():
    assert start("injawara").to_move == (1,)
    assert len(start("injawara", 99).to_move) == 99
    with pytest.raises(Refusal, match="BAD_PLAYER_COUNT"):
        start("injawara", 100)


def test_all_powers_start_locked_and_nothing_ticked():
    match = start("injawara")
    assert (unlocked(match), ticks(match)) == (set(), set())


def test_set_up_deals_the_challenges_with_no_penalty_and_only_then_adds_the_minus_one_token():
    matches = [start("injawara", seed=seed) for seed in range(60)]
    for match in matches:
        assert len(set(on_board(match))) == 10
        assert values(match) == [30] * 8
        assert view_of(match).tokens_in_bag == 24 - 10 + 1 - 1
    shown = {view_of(match).next_token.WhichOneof("kind") for match in matches}
    assert shown == {"challenge", "minus_one"}


def test_a_round_has_exactly_one_action_and_no_pass():
    match = laid_out()
    assert refused(match, "stop") == "NO_FREE_ATTEMPTS"
    assert refused(match, "answer a") == "NO_QUESTION"
    assert view_of(after(match, IDLE)).round == 2


# Rule 3: solving


def test_a_challenge_can_be_attempted_only_with_its_resource_in_its_region():
    match = laid_out(READY, "africa 5 materials")
    assert f"solve {READY}" in match.legal_moves(1)
    assert refused(match, "solve africa 5 materials") == "RESOURCE_ELSEWHERE"
    assert refused(match, "solve africa 6 professionals") == "NO_SUCH_CHALLENGE"
    assert refused(match, "solve atlantis 4 professionals") == "UNKNOWN_REGION"


@pytest.mark.parametrize("mdg", range(1, 9))
def test_solving_draws_a_question_on_the_challenges_mdg(mdg):
    match = after(laid_out(f"asia {mdg} economic"), f"solve asia {mdg} economic")
    assert view_of(match).question.mdg == mdg
    assert match.legal_moves(1) == ["answer a", "answer b", "answer c", "answer d"]
    assert refused(match, "answer e") == "NO_SUCH_OPTION"
    assert refused(match, IDLE) == "QUESTION_OPEN"


def test_a_right_answer_gains_three_boxes_ticks_both_unlocks_the_power_and_discards_the_token():
    match = after(laid_out(READY), f"solve {READY}", "right")
    assert changed(match) == {4: 60}
    assert ticks(match) == {4, "africa"}
    assert unlocked(match) == {"professionals"}
    assert (on_board(match), match.position.discarded) == ([HARMLESS], (token(READY),))


def test_a_marker_never_goes_past_100():
    assert changed(after(laid_out(READY, markers={4: 90}), f"solve {READY}", "right")) == {4: 100}


def test_a_wrong_answer_moves_nothing():
    match = after(laid_out(READY), f"solve {READY}", "wrong")
    assert (changed(match), ticks(match), unlocked(match)) == ({}, set(), set())
    assert on_board(match) == [READY, HARMLESS]


@pytest.mark.parametrize("answer", ["right", "wrong"])
@pytest.mark.parametrize("language", ["en", "ja"])
def test_after_an_answer_an_event_gives_the_right_one_its_explanation_and_its_source(
    answer, language
):
    match = after(laid_out(READY), f"solve {READY}")
    question, voice = match.position.question, installed().catalogue.voice(language)
    shown = {option.letter: option.text for option in view_of(match, 0, language).question.options}
    event = played(match, answer).events[0]
    voice.knowing(match.texts).narrate(event)

    assert event.key == f"injawara.event.answered_{answer}"
    assert event.params["right_letter"] == question.right
    assert event.terms["answer"].text == shown[question.right]
    for part in ("explanation", "source"):
        assert match.texts[match.setup.pack.key(f"{part}.{question.id}")][language] in event.text


def questions_drawn(count, answer, luck):
    match, drawn = laid_out(READY), []
    match = holding(match, match.position, luck)
    for _ in range(count):
        asked = after(match, f"solve {READY}")
        drawn.append(asked.position.question.id)
        discards = after(asked, answer).position.discarded_questions
        luck += 1000
        match = holding(match, match.position._replace(discarded_questions=discards), luck)
    return drawn


@pytest.mark.parametrize("answer", ["right", "wrong"])
def test_either_way_the_question_is_discarded_and_an_empty_deck_is_reshuffled(answer):
    drawn = questions_drawn(24, answer, luck=1)
    assert len(set(drawn[:12])) == len(set(drawn[12:])) == 12
    assert drawn[:12] != drawn[12:]


def test_a_reshuffle_never_brings_the_last_question_straight_back():
    for luck in range(40):
        drawn = questions_drawn(13, "wrong", luck)
        assert drawn[12] != drawn[11]


def test_the_options_are_shuffled_each_time_a_question_is_asked():
    match = laid_out(READY)
    all_but_one = match.position._replace(
        discarded_questions=tuple(match.position.box.decks[4][1:])
    )
    asked = [after(holding(match, all_but_one, luck), f"solve {READY}") for luck in range(400)]
    assert len({each.position.question.options for each in asked}) == 24
    assert min(Counter(each.position.question.right for each in asked).values()) > 70


# Rule 4: moving


def test_a_resource_moves_to_a_linked_region():
    match = laid_out()
    assert place_of("materials", after(match, "move materials asia")) == "asia"
    assert refused(match, "move materials europe") == "NOT_LINKED"
    assert refused(match, "move materials oceania") == "ALREADY_THERE"
    assert refused(match, "move materials atlantis") == "UNKNOWN_REGION"


def arrival():
    waiting = ("asia 1 materials", "asia 2 materials", "asia 3 economic", "europe 4 materials")
    return after(laid_out(*waiting), "move materials asia")


def test_after_a_move_each_challenge_there_that_needs_the_resource_may_be_attempted_free():
    match = arrival()
    assert match.legal_moves(1) == ["solve asia 1 materials", "solve asia 2 materials", "stop"]
    assert refused(match, "solve asia 3 economic") == "NOT_A_FREE_ATTEMPT"
    assert refused(match, IDLE) == "FREE_ATTEMPTS_OPEN"


@pytest.mark.parametrize(("first", "second"), [(1, 2), (2, 1)])
def test_free_attempts_come_in_any_order_and_all_in_one_round(first, second):
    match = after(arrival(), f"solve asia {first} materials", "right")
    assert view_of(match).round == 1
    match = after(match, f"solve asia {second} materials", "right")
    assert (view_of(match).round, changed(match)) == (2, {1: 60, 2: 60})


def test_a_challenge_has_only_one_free_attempt():
    match = after(arrival(), "solve asia 1 materials", "wrong")
    assert refused(match, "solve asia 1 materials") == "NOT_A_FREE_ATTEMPT"


def test_tokens_that_read_the_same_have_a_free_attempt_each():
    match = after(laid_out("asia 1 materials", "asia 1 materials"), "move materials asia")
    assert match.legal_moves(1) == ["solve asia 1 materials", "stop"]
    match = after(match, "solve asia 1 materials")
    assert [(c.attempted, c.free) for c in view_of(match).challenges] == [(1, 0), (0, 1)]
    match = after(match, "wrong", "solve asia 1 materials", "right")
    assert on_board(match) == ["asia 1 materials", HARMLESS]


def test_the_team_may_stop_its_free_attempts():
    view = view_of(after(arrival(), "stop"))
    assert (view.round, view.stage, len(view.challenges)) == (2, pb.STAGE_ACTION, 5)


# Rules 6 to 8: a new challenge


def test_the_token_on_show_goes_into_its_region_and_costs_nothing_if_that_is_empty():
    match = after(laid_out("europe 2 materials", coming="asia 5 politics"), IDLE)
    assert (on_board(match), changed(match)) == (["europe 2 materials", "asia 5 politics"], {})


def test_each_mdg_already_in_that_region_loses_one_box_once():
    there = ("asia 1 materials", "asia 1 politics", "asia 2 politics", "europe 3 materials")
    match = laid_out(*there, coming="asia 5 politics")
    assert view_of(match).threatened_mdgs == [1, 2]
    assert changed(after(match, IDLE)) == {1: 20, 2: 20}


def test_the_minus_one_token_costs_each_mdg_on_the_board_one_box_once():
    match = laid_out("asia 1 materials", "europe 1 politics", "oceania 8 politics", coming="-1")
    assert changed(after(match, IDLE)) == {1: 20, 8: 20}


def test_after_the_minus_one_token_it_and_the_discarded_challenges_go_back_into_the_bag():
    before = laid_out(READY, "asia 1 materials", coming="-1")
    match = after(before, f"solve {READY}", "right")
    position = match.position
    assert (position.discarded, on_board(match)) == ((), ["asia 1 materials"])
    assert {token(READY), MINUS_ONE} <= {*position.bag(), position.next_token}
    assert view_of(match).tokens_in_bag == view_of(before).tokens_in_bag + 2 - 1


def test_the_next_token_is_drawn_at_random_from_the_bag_and_shown():
    match = start("injawara")
    idle = next(m for m in match.legal_moves(1) if after(match, m).position.round == 2)
    shown = {after(holding(match, match.position, n), idle).position.next_token for n in range(200)}
    assert shown == set(match.position.bag())


def test_with_every_challenge_out_the_minus_one_token_keeps_coming():
    match = start("injawara")
    crowded = match.position._replace(
        challenges=tuple(match.position.box.challenges), next_token=MINUS_ONE
    )
    match = after(holding(match, crowded), "move politics europe", "stop")
    assert (match.position.next_token, view_of(match).tokens_in_bag) == (MINUS_ONE, 0)


# Rules 9 and 10: the end


@pytest.mark.parametrize("coming", ["asia 5 politics", "-1"])
def test_the_team_loses_at_the_skull_and_every_marker_drops_three_boxes_but_not_past_it(coming):
    markers = {1: 10, 2: 100, 3: 40, 4: 20, 5: 70}
    match = laid_out(
        "asia 1 materials", "asia 2 politics", coming=coming, markers=markers, players=2
    )
    match = after(match, IDLE)
    status = status_of(match)
    assert values(match) == [0, 60, 10, 0, 40, 0, 0, 0]
    assert (status.over, status.winners) == (True, [])
    assert [score.total for score in status.scores] == [110, 110]


def test_the_team_wins_once_everything_is_ticked_and_no_phase_2_follows():
    match = laid_out(
        READY, "asia 1 materials", coming="-1", markers={1: 10}, ticked_but=[4, "africa"], players=3
    )
    status = status_of(after(match, f"solve {READY}", "right"))
    assert (status.over, status.winners) == (True, [1, 2, 3])
    for score in status.scores:
        assert [line.points for line in score.lines] == [10, 30, 30, 60, 30, 30, 30, 30]
        assert score.total == 250


@pytest.mark.parametrize("missing", [8, "oceania"])
def test_one_missing_tick_is_not_a_win(missing):
    assert not after(laid_out(READY, ticked_but=[4, missing]), f"solve {READY}", "right").over


def test_a_team_that_has_won_may_finish_its_free_attempts_with_education_too():
    match = laid_out("asia 1 materials", "asia 2 materials", unlocked=["education"], ticked_but=[1])
    won = played(after(match, "move materials asia", "solve asia 1 materials"), "right")
    assert "all_ticked" in told(won)
    assert not won.match.over

    finished = after(won.match, "solve asia 2 materials", "wrong", "power education", "right")
    assert (finished.winners(), changed(finished), on_board(finished)) == ([1], {1: 60, 2: 60}, [])
    for other_ending in (["stop"], ["solve asia 2 materials", "wrong", "decline"]):
        assert after(won.match, *other_ending).winners() == [1]
