"""Rule 5 of docs/games/injawara.md: the six powers."""

import pytest

from tests.games.injawara.positions import (
    HARMLESS,
    after,
    changed,
    laid_out,
    on_board,
    place_of,
    refused,
    ticks,
    token,
    unlocked,
)
from tests.support.playing import view_of

READY = "africa 4 professionals"
USES = {
    "economic": "power economic materials justice",
    "professionals": "power professionals materials europe",
    "materials": "power materials 1",
    "politics": "power politics 3",
    "justice": f"power justice {READY}",
}


@pytest.mark.parametrize("power", USES)
def test_a_power_must_be_unlocked_takes_the_action_and_locks_again(power):
    others = set(USES) - {power}
    assert refused(laid_out(READY, unlocked=others), USES[power]) == "POWER_LOCKED"
    match = after(laid_out(READY, unlocked=USES), USES[power])
    assert (unlocked(match), view_of(match).round) == (others, 2)


def test_economic_swaps_two_resources_and_free_attempts_follow_for_both():
    match = laid_out("oceania 1 justice", "south-america 2 materials", unlocked=["economic"])
    match = after(match, "power economic justice materials")
    assert place_of("justice", match) == "oceania"
    assert place_of("materials", match) == "south-america"
    assert match.legal_moves(1) == [
        "solve oceania 1 justice",
        "solve south-america 2 materials",
        "stop",
    ]


def test_economic_may_swap_itself():
    match = after(laid_out(unlocked=["economic"]), "power economic economic politics")
    assert (place_of("economic", match), place_of("politics", match)) == ("north-america", "asia")


def test_economic_needs_resources_in_different_regions():
    match = after(laid_out(unlocked=["economic"]), "move materials asia")
    assert refused(match, "power economic economic materials") == "SAME_REGION"
    assert refused(match, "power economic justice justice") == "SAME_REGION"


@pytest.mark.parametrize("resource", ["justice", "professionals"])
def test_professionals_move_any_resource_to_any_other_region_and_free_attempts_follow(resource):
    match = laid_out(f"oceania 1 {resource}", unlocked=["professionals"])
    home = place_of(resource, match)
    assert refused(match, f"power professionals {resource} {home}") == "ALREADY_THERE"
    match = after(match, f"power professionals {resource} oceania")
    assert match.legal_moves(1) == [f"solve oceania 1 {resource}", "stop"]


@pytest.mark.parametrize(
    ("power", "mdgs"), [("materials", (1, 2, 6, 7)), ("politics", (3, 4, 5, 8))]
)
def test_materials_and_politics_raise_one_of_their_mdgs_a_box_with_no_tick(power, mdgs):
    match = laid_out(unlocked=[power])
    for mdg in range(1, 9):
        if mdg in mdgs:
            raised = after(match, f"power {power} {mdg}")
            assert (changed(raised), ticks(raised)) == ({mdg: 40}, set())
        else:
            assert refused(match, f"power {power} {mdg}") == "WRONG_MDG_FOR_POWER"


def test_a_power_may_be_spent_on_a_marker_at_100_which_stays_there():
    match = after(laid_out(unlocked=["materials"], markers={1: 100}), "power materials 1")
    assert (changed(match), unlocked(match)) == ({1: 100}, set())


def test_justice_discards_any_challenge_which_does_not_count_as_solved():
    match = laid_out("oceania 7 economic", unlocked=["justice"])
    assert refused(match, "power justice oceania 8 economic") == "NO_SUCH_CHALLENGE"
    match = after(match, "power justice oceania 7 economic")
    assert (on_board(match), match.position.discarded) == (
        [HARMLESS],
        (token("oceania 7 economic"),),
    )
    assert (changed(match), ticks(match), unlocked(match)) == ({}, set(), set())


def test_education_is_never_an_action():
    match = laid_out(READY, unlocked=["education"])
    assert refused(match, "power education") == "NO_SECOND_CHANCE"
    assert refused(match, "decline") == "NO_SECOND_CHANCE"


def test_education_gives_a_second_question_on_that_challenge_straight_after_a_wrong_answer():
    first = after(laid_out(READY, unlocked=["education"]), f"solve {READY}")
    offered = after(first, "wrong")
    assert offered.legal_moves(1) == ["power education", "decline"]
    assert refused(offered, f"solve {READY}") == "SECOND_CHANCE_OPEN"

    second = after(offered, "power education")
    assert view_of(second).question.mdg == 4
    assert view_of(second).question.text != view_of(first).question.text
    solved = after(second, "right")
    assert (changed(solved), unlocked(solved)) == ({4: 60}, {"professionals"})
    assert view_of(after(second, "wrong")).round == 2


def test_education_is_not_offered_while_it_is_locked():
    assert view_of(after(laid_out(READY), f"solve {READY}", "wrong")).round == 2


def test_the_team_may_keep_education_and_go_on_with_its_free_attempts():
    match = laid_out("asia 1 materials", "asia 2 materials", unlocked=["education"])
    match = after(match, "move materials asia", "solve asia 1 materials", "wrong", "decline")
    assert unlocked(match) == {"education"}
    assert match.legal_moves(1) == ["solve asia 2 materials", "stop"]


@pytest.mark.parametrize(
    ("challenge", "steps"),
    [
        ("oceania 1 economic", ["power economic economic materials", "solve oceania 1 economic"]),
        (
            "asia 1 professionals",
            ["power professionals professionals asia", "solve asia 1 professionals"],
        ),
        ("europe 1 education", ["solve europe 1 education", "wrong", "power education"]),
    ],
)
def test_a_power_locks_before_its_effect_so_a_challenge_can_unlock_it_again(challenge, steps):
    power = challenge.split()[-1]
    match = after(laid_out(challenge, unlocked=[power]), *steps)
    assert unlocked(match) == set()
    assert unlocked(after(match, "right")) == {power}
