"""Which moves are legal. Listing and checking moves both call `refusal_for`."""

from collections.abc import Iterator
from itertools import combinations

from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.injawara import reasons
from rulekeeper.games.injawara.components import LETTERS, RESOURCES, Challenge, Resource
from rulekeeper.games.injawara.moves import (
    BOOSTED_MDGS,
    Answer,
    Boost,
    Decline,
    Dismiss,
    Dispatch,
    Exchange,
    Move,
    Retry,
    Solve,
    Stop,
    Travel,
)
from rulekeeper.games.injawara.position import Position, Stage
from rulekeeper.games.injawara.terms import MDG_TERMS, RESOURCE_TERMS

_KINDS_OF_MOVE: dict[Stage, tuple[type[Move], ...]] = {
    Stage.ACTION: (Solve, Travel, Exchange, Dispatch, Boost, Dismiss),
    Stage.FREE_ATTEMPTS: (Solve, Stop),
    Stage.QUESTION: (Answer,),
    Stage.SECOND_CHANCE: (Retry, Decline),
    Stage.WON: (),
    Stage.LOST: (),
}
_REASON_BY_OPEN_STAGE = {
    Stage.FREE_ATTEMPTS: reasons.FREE_ATTEMPTS_OPEN,
    Stage.QUESTION: reasons.QUESTION_OPEN,
    Stage.SECOND_CHANCE: reasons.SECOND_CHANCE_OPEN,
}
_REASON_BY_MOVE = {
    Answer: reasons.NO_QUESTION,
    Retry: reasons.NO_SECOND_CHANCE,
    Decline: reasons.NO_SECOND_CHANCE,
    Stop: reasons.NO_FREE_ATTEMPTS,
}


def legal_moves(position: Position) -> list[Move]:
    return [move for move in _candidates(position) if not refusal_for(position, move)]


def refusal_for(position: Position, move: Move) -> Refusal | None:
    """The first rule that a move breaks in a game that is not over, if it breaks any."""
    if not isinstance(move, _KINDS_OF_MOVE[position.stage]):
        return (_REASON_BY_OPEN_STAGE.get(position.stage) or _REASON_BY_MOVE[type(move)])()
    match move:
        case Travel(resource, region):
            return _destination_refusal(position, resource, region) or _route_refusal(
                position, move
            )
        case Solve(challenge):
            return _challenge_refusal(position, challenge) or _attempt_refusal(position, challenge)
        case Answer(letter) if position.question and letter not in position.question.letters:
            return reasons.NO_SUCH_OPTION(letter=letter, last=position.question.letters[-1])
        case Exchange() | Dispatch() | Boost() | Dismiss():
            return _power_refusal(position, move)
        case _:
            return None


def _power_refusal(
    position: Position, move: Exchange | Dispatch | Boost | Dismiss
) -> Refusal | None:
    if move.power not in position.unlocked:
        return reasons.POWER_LOCKED(power=RESOURCE_TERMS[move.power])
    match move:
        case Exchange(first, second) if position.places[first] == position.places[second]:
            return reasons.SAME_REGION(
                first=RESOURCE_TERMS[first],
                second=RESOURCE_TERMS[second],
                region=position.terms.region(position.places[first]),
            )
        case Dispatch(resource, region):
            return _destination_refusal(position, resource, region)
        case Boost(power, mdg) if mdg not in BOOSTED_MDGS[power]:
            return reasons.WRONG_MDG_FOR_POWER(
                power=RESOURCE_TERMS[power],
                mdg=MDG_TERMS[mdg],
                mdgs=", ".join(map(str, BOOSTED_MDGS[power])),
            )
        case Dismiss(challenge):
            return _challenge_refusal(position, challenge)
        case _:
            return None


def _region_refusal(position: Position, region: str) -> Refusal | None:
    if region in position.box.regions:
        return None
    return reasons.UNKNOWN_REGION(region=region, regions=", ".join(position.box.regions))


def _destination_refusal(position: Position, resource: Resource, region: str) -> Refusal | None:
    if position.places[resource] == region:
        return reasons.ALREADY_THERE(
            resource=RESOURCE_TERMS[resource], region=position.terms.region(region)
        )
    return _region_refusal(position, region)


def _route_refusal(position: Position, move: Travel) -> Refusal | None:
    origin = position.places[move.resource]
    if move.region in position.box.regions[origin].links:
        return None
    return reasons.NOT_LINKED(
        resource=RESOURCE_TERMS[move.resource],
        origin=position.terms.region(origin),
        region=position.terms.region(move.region),
    )


def _challenge_refusal(position: Position, challenge: Challenge) -> Refusal | None:
    if challenge in position.challenges:
        return None
    return _region_refusal(position, challenge.region) or reasons.NO_SUCH_CHALLENGE(
        **position.terms.challenge(challenge)
    )


def _attempt_refusal(position: Position, challenge: Challenge) -> Refusal | None:
    if not position.within_reach(challenge):
        return reasons.RESOURCE_ELSEWHERE(
            **position.terms.challenge(challenge),
            place=position.terms.region(position.places[challenge.resource]),
        )
    if position.stage is Stage.FREE_ATTEMPTS and challenge not in position.free_attempts:
        return reasons.NOT_A_FREE_ATTEMPT(**position.terms.challenge(challenge))
    return None


def _candidates(position: Position) -> Iterator[Move]:
    """Pseudo-legal moves: every legal move once, and a few others for the caller to drop."""
    match position.stage:
        case Stage.QUESTION:
            yield from map(Answer, LETTERS)
        case Stage.SECOND_CHANCE:
            yield from (Retry(), Decline())
        case Stage.FREE_ATTEMPTS:
            yield from map(Solve, dict.fromkeys(position.free_attempts))
            yield Stop()
        case Stage.ACTION:
            yield from map(Solve, filter(position.within_reach, dict.fromkeys(position.challenges)))
            for resource, origin in position.places.items():
                for region in position.box.regions[origin].links:
                    yield Travel(resource, region)
            yield from _powers(position)


def _powers(position: Position) -> Iterator[Move]:
    if Exchange.power in position.unlocked:
        yield from (Exchange(*pair) for pair in combinations(RESOURCES, 2))
    if Dispatch.power in position.unlocked:
        yield from (Dispatch(each, region) for each in RESOURCES for region in position.box.regions)
    for power, mdgs in BOOSTED_MDGS.items():
        if power in position.unlocked:
            yield from (Boost(power, mdg) for mdg in mdgs)
    if Dismiss.power in position.unlocked:
        yield from map(Dismiss, dict.fromkeys(position.challenges))
