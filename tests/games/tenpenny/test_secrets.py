"""Goals and the order of the decks stay out of all that a player can see."""

import re

import pytest

from rulekeeper.conformance.observing import attempt
from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import told_to
from rulekeeper.games.tenpenny.v1.state_pb2 import State
from rulekeeper.v1.game_pb2 import Move
from tests.games.tenpenny.positions import changed, idle_until, ready, sensible_game
from tests.support.playing import installed, play, refusal_of, start, status_of, view_of


def hidden_from(seat, match):
    """The ids that a seat must not meet, taken from the state and not from `redeal`."""
    state = State.FromString(match.state().data.value)
    hidden = {card for stack in (*state.decks, *state.piles) for card in stack.ids[1:]}
    for other, player in enumerate(state.players, 1):
        if other != seat:
            hidden.update([player.discarded_goal], () if match.over else player.goals)
    return hidden - {""}


def words_in(*answers):
    return set(re.findall(r"[a-z-]+", " ".join(map(str, answers))))


def test_no_view_event_score_or_move_list_names_a_hidden_goal_card_or_board():
    match, events, _ = new_match(installed(), "tenpenny", 3, 5)
    random = Random.seeded(5)
    while True:
        for seat in range(4):
            seen = view_of(match, seat), status_of(match), told_to(seat, events)
            assert not words_in(*seen, match.legal_moves(seat)[:50]) & hidden_from(seat, match)
        if match.over:
            break
        seat = match.to_move[-1]
        played = attempt(match, seat, random.choice(match.legal_moves(seat)))
        match, events = played.match, played.events


def test_a_refusal_does_not_tell_a_rivals_goal_from_one_in_the_box():
    match = start("tenpenny")
    own, rivals = (player.goals for player in match.position.players)
    for goal in [*match.position.box.goals.keys() - own, "no-such-goal"]:
        refusal = refusal_of(match, f"keep {own[0]} {goal}", seat=1)
        assert (refusal.reason.name, refusal.params) == ("GOAL_NOT_IN_HAND", {"goal": goal})
    assert not words_in(refusal_of(match, "bank", seat=1)) & set(rivals)


def test_a_redeal_changes_every_secret_and_leaves_a_possible_state():
    match = list(sensible_game(3, seed=1))[20]
    twins = [match.redealt(1, Random.seeded(seed)) for seed in range(8)]
    for secret in [
        lambda position: position.player(2).goals,
        lambda position: position.player(3).discarded_goal,
        lambda position: position.concession_stack,
        lambda position: frozenset(position.piles[1]),
        lambda position: tuple(position.decks.values()),
    ]:
        assert len({secret(twin.position) for twin in twins}) > 1
    for twin in twins:
        assert view_of(open_state(installed(), twin.state()), 1) == view_of(match, 1)


def test_the_end_shows_the_goals_that_were_kept_but_never_the_discards():
    for shown in view_of(idle_until(ready(), "the end")).players:
        assert len(shown.goals) == 2
        assert not shown.HasField("discarded_goal")


def test_built_attractions_and_both_faces_of_each_top_board_are_public():
    view = view_of(play(ready(), "build undersea 2,2"))
    assert view.players[0].park.tiles[0].attraction.name == "Reef"
    assert all(pile.top.face_a and pile.top.face_b for pile in view.piles)


def test_only_keeping_goals_is_concealed_and_only_turning_something_up_is_final():
    match = start("tenpenny")
    for _ in range(2):
        seat = match.to_move[0]
        played = match.play(Move(seat=seat, notation=match.legal_moves(seat)[0]))
        assert (played.concealed, played.reversible) == (True, True)
        match = played.match
    match = play(match, "property meadow a", "property orchard a")

    by_verb = {move.split()[0]: match.play(Move(notation=move)) for move in match.legal_moves(1)}
    assert not any(played.concealed for played in by_verb.values())
    assert {verb for verb, played in by_verb.items() if not played.reversible} == {
        "build",
        "expand",
    }


@pytest.mark.parametrize("round_number", [1, 5])
def test_the_last_done_of_a_round_shows_concessions_or_goals_and_so_is_final(round_number):
    first = idle_until(changed(ready(), round=round_number), "done").play(Move(notation="done"))
    assert first.reversible
    assert not first.match.play(Move(notation="done")).reversible


def test_taking_a_decks_last_card_turns_nothing_up():
    assert ready().play(Move(notation="build undersea 2,2")).reversible
