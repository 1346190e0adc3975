"""The course of a round, from the team's action to the next challenge, and the end."""

from collections.abc import Mapping

from rulekeeper.engine.turn import Turn
from rulekeeper.games.injawara import moves, quiz
from rulekeeper.games.injawara.ballots import Ballot, Vote, cast
from rulekeeper.games.injawara.components import (
    MDGS,
    MINUS_ONE,
    SKULL,
    Challenge,
    Components,
    Resource,
)
from rulekeeper.games.injawara.legality import refusal_for
from rulekeeper.games.injawara.moves import Move
from rulekeeper.games.injawara.position import Position, Stage, without
from rulekeeper.games.injawara.terms import MDG_TERMS, RESOURCE_TERMS, PackTerms

BOXES_FOR_SOLVING = 3
BOXES_FOR_LOSING = 3


def set_up(components: Components, terms: PackTerms, ballot: Ballot, turn: Turn) -> Position:
    box = components.box
    bag = list(box.challenges)
    dealt = tuple(bag.pop(turn.random.below(len(bag))) for _ in range(box.opening_challenges))
    for challenge in dealt:
        turn.tell("challenge_appeared", **terms.challenge(challenge))
    markers = dict.fromkeys(MDGS, box.starting_box)
    position = Position(
        box, terms, components.answers, ballot, markers, box.starting_regions, dealt
    )
    return _show_next_token(position, turn)


def vote(position: Position, seat: int, move: Move, turn: Turn) -> Position:
    if refusal := refusal_for(position, move):
        raise refusal
    ballot, decided = cast(position.ballot, Vote(seat, move), turn)
    if not decided:
        return position._replace(ballot=ballot)
    position = position._replace(ballot=ballot, last_move=decided, just_solved=None)
    return _carry_out(position, decided, turn)


# Phase 1: exactly one action


def _carry_out(position: Position, move: Move, turn: Turn) -> Position:
    match move:
        case moves.Solve(challenge):
            if position.stage is Stage.FREE_ATTEMPTS:
                left = without(position.free_attempts, challenge)
                position = position._replace(free_attempts=left)
            return quiz.ask(position, challenge, turn)
        case moves.Answer(letter):
            return _answer(position, letter, turn)
        case moves.Travel(resource, region):
            return _relocate(position, {resource: region}, turn)
        case moves.Stop():
            turn.tell("stopped")
            return _go_on(position._replace(free_attempts=()), turn)
        case moves.Decline():
            turn.tell("declined")
            return _go_on(position, turn)
        case _:
            return _use_power(position, move, turn)


def _use_power(position: Position, move: moves.Power, turn: Turn) -> Position:
    turn.tell("power_used", power=RESOURCE_TERMS[move.power])
    position = position._replace(unlocked=position.unlocked - {move.power})
    match move:
        case moves.Exchange(first, second):
            places = position.places
            return _relocate(position, {first: places[second], second: places[first]}, turn)
        case moves.Dispatch(resource, region):
            return _relocate(position, {resource: region}, turn)
        case moves.Boost(_, mdg):
            return _go_on(_shift_marker(position, mdg, 1, turn), turn)
        case moves.Dismiss(challenge):
            turn.tell("challenge_dismissed", **position.terms.challenge(challenge))
            return _go_on(_discard(position, challenge), turn)
        case moves.Retry():
            assert position.attempted
            return quiz.ask(position, position.attempted, turn)


def _relocate(position: Position, destinations: Mapping[Resource, str], turn: Turn) -> Position:
    for resource, region in destinations.items():
        turn.tell(
            "moved",
            resource=RESOURCE_TERMS[resource],
            origin=position.terms.region(position.places[resource]),
            region=position.terms.region(region),
        )
    free = tuple(c for c in position.challenges if destinations.get(c.resource) == c.region)
    places = {**position.places, **destinations}
    return _go_on(position._replace(places=places, free_attempts=free), turn)


def _answer(position: Position, letter: str, turn: Turn) -> Position:
    question, challenge = position.question, position.attempted
    assert question
    assert challenge
    position = quiz.disclose(position, question, letter, turn)
    if letter == question.right:
        return _go_on(_reward(position, challenge, turn), turn)
    if Resource.EDUCATION in position.unlocked:
        return position._replace(stage=Stage.SECOND_CHANCE)
    return _go_on(position, turn)


def _reward(position: Position, challenge: Challenge, turn: Turn) -> Position:
    region, mdg, resource = challenge
    turn.tell("challenge_solved", **position.terms.challenge(challenge))
    before = _shift_marker(position, mdg, BOXES_FOR_SOLVING, turn)
    after = _discard(before, challenge)._replace(
        ticked_mdgs=before.ticked_mdgs | {mdg},
        ticked_regions=before.ticked_regions | {region},
        unlocked=before.unlocked | {resource},
        just_solved=challenge,
    )
    if mdg not in before.ticked_mdgs:
        turn.tell("mdg_ticked", mdg=MDG_TERMS[mdg])
    if region not in before.ticked_regions:
        turn.tell("region_ticked", region=position.terms.region(region))
    if resource not in before.unlocked:
        turn.tell("power_unlocked", power=RESOURCE_TERMS[resource])
    if after.all_ticked and not before.all_ticked:
        turn.tell("all_ticked")
    return after


def _go_on(position: Position, turn: Turn) -> Position:
    """Offer the free attempts that are left. With none, the action is over."""
    position = position._replace(attempted=None)
    if position.free_attempts:
        return position._replace(stage=Stage.FREE_ATTEMPTS)
    if position.all_ticked:
        return position._replace(stage=Stage.WON)
    return _bring_next_token(position, turn)


# Phase 2: a new challenge


def _bring_next_token(position: Position, turn: Turn) -> Position:
    token, threatened = position.next_token, position.threatened()
    assert token
    position = position._replace(next_token=None)
    if token is MINUS_ONE:
        turn.tell("minus_one_appeared")
    else:
        turn.tell("challenge_appeared", **position.terms.challenge(token))
        position = position._replace(challenges=(*position.challenges, token))

    for mdg in threatened:
        position = _shift_marker(position, mdg, -1, turn)
    if SKULL in position.markers.values():
        return _lose(position, turn)

    if token is MINUS_ONE:
        turn.tell("bag_refilled", challenges=len(position.discarded))
        position = position._replace(discarded=())
    return _show_next_token(position._replace(stage=Stage.ACTION, round=position.round + 1), turn)


def _show_next_token(position: Position, turn: Turn) -> Position:
    turn.reveal()
    token = turn.random.choice(position.bag())
    if token is MINUS_ONE:
        turn.tell("minus_one_shown")
    else:
        turn.tell("challenge_shown", **position.terms.challenge(token))
    return position._replace(next_token=token)


def _lose(position: Position, turn: Turn) -> Position:
    for mdg in MDGS:
        if position.markers[mdg] == SKULL:
            turn.tell("skull_reached", mdg=MDG_TERMS[mdg])
    for mdg in MDGS:
        position = _shift_marker(position, mdg, -BOXES_FOR_LOSING, turn)
    return position._replace(stage=Stage.LOST)


# The pieces


def _shift_marker(position: Position, mdg: int, boxes: int, turn: Turn) -> Position:
    """Move a marker up or down, but never off the track."""
    old = position.markers[mdg]
    new = max(SKULL, min(old + boxes, position.box.top_box))
    if new == old:
        return position
    track = position.box.track
    name = "marker_rose" if new > old else "marker_fell"
    turn.tell(name, mdg=MDG_TERMS[mdg], before=track[old], after=track[new])
    return position._replace(markers={**position.markers, mdg: new})


def _discard(position: Position, challenge: Challenge) -> Position:
    return position._replace(
        challenges=without(position.challenges, challenge),
        discarded=(*position.discarded, challenge),
    )
