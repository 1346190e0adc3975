"""Rules 1 to 5 of docs/games/tenpenny.md."""

import pytest

from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.tenpenny.v1.components_pb2 import DECK_SOUVENIR
from tests.games.tenpenny.positions import dealt, discs, drafted, legality, player
from tests.support.playing import play, start, view_of


def test_1_each_deck_is_shuffled_and_shows_its_top_card():
    views = [view_of(start("tenpenny", seed=seed)) for seed in range(10)]
    assert [space.cards_left for space in views[0].builder_spaces] == [5, 6, 6, 6, 6, 6]
    for spaces in zip(*(view.builder_spaces for view in views), strict=True):
        assert len({space.top.id for space in spaces}) > 1
        assert all(space.top.deck == space.deck for space in spaces)


def test_1_the_carousel_starts_with_2_dollars_facing_the_souvenir_shops():
    first = view_of(start("tenpenny")).builder_spaces[0]
    assert (first.deck, first.price_change, first.price) == (DECK_SOUVENIR, 2, first.top.cost + 2)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_2_expansions_lie_in_two_piles_and_two_concessions_show_per_player(players):
    view = view_of(start("tenpenny", players))
    assert [pile.boards_left for pile in view.piles] == [6, 6]
    assert (len(view.concessions), view.concessions_left) == (2 * players, 40 - 2 * players)


def test_3_the_first_player_takes_the_shovel():
    assert view_of(dealt(3)).shovel_seat == 1
    assert view_of(dealt(3, first_seat="3")).shovel_seat == 3


def test_3_the_first_player_must_be_at_the_table():
    with pytest.raises(Refusal, match=r"BAD_OPTION.*'1, 2'"):
        dealt(2, first_seat="3")


def test_4_each_player_keeps_two_of_three_goals_all_at_the_same_time():
    match = dealt(3)
    assert match.to_move == (1, 2, 3)
    first, second, third = (held.goal.id for held in player(match, 2).goals)
    assert len(match.legal_moves(2)) == 3

    match = play(match, f"keep {third} {first}", seat=2)
    assert match.to_move == (1, 3)
    assert [held.goal.id for held in player(match, 2).goals] == [first, third]
    assert player(match, 2).discarded_goal.id == second
    assert legality(match, f"keep {first} {third}", seat=1) == f"GOAL_NOT_IN_HAND goal={first}"


def test_5_boards_are_picked_clockwise_from_the_first_player_and_only_once():
    match = drafted(dealt(3, first_seat="2"))
    assert match.to_move == (2,)
    match = play(match, "property north a")
    assert match.to_move == (3,)
    assert [board.id for board in view_of(match).free_properties] == ["east", "south", "west"]
    assert legality(match, "property north b") == (
        "PROPERTY_NOT_FREE board=north free=east, south, west"
    )
    assert play(match, "property east b").to_move == (1,)


def test_5_a_player_starts_with_trees_three_workers_and_7_dollars():
    first = player(play(drafted(dealt()), "property north b"), 1)
    assert first.park.rows == ["^....", ".....", ".....", "....3"]
    assert [(tree.x, tree.y) for tree in first.park.trees] == [(1, 1)]
    assert (first.workers_left, first.money) == (3, 7)


def test_5_each_disc_goes_on_top_of_those_already_on_the_first_space():
    match = drafted(dealt(3, first_seat="2"))
    match = play(match, "property north a", "property east a", "property south a")
    for track in ("thrill", "awe", "joy"):
        assert discs(match, track) == [(1, 1), (3, 1), (2, 1)]
    assert [disc.height for disc in view_of(match).tracks[0].discs] == [2, 1, 0]
