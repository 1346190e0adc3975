"""The `greedy` bot: looks one action ahead, and guesses answers."""

from collections.abc import Mapping

from rulekeeper.engine.randomness import Random
from rulekeeper.games.injawara import moves
from rulekeeper.games.injawara.components import MDGS, Challenge, Resource
from rulekeeper.games.injawara.legality import legal_moves
from rulekeeper.games.injawara.moves import Move
from rulekeeper.games.injawara.position import Position, Stage, without

_FOR_ANY_CHALLENGE = 1.0
_FOR_A_TICK = 2.0
_FOR_A_RESCUE = 12.0
"""What it is worth to save a marker that would reach the skull this round."""
_DANGER_DIVISOR_PER_BOX = 3.0
_DISCOUNT_PER_MOVE = 0.35
_COST_OF_A_POWER = 0.5


def greedy_move(position: Position, random: Random) -> Move:
    if position.stage is Stage.SECOND_CHANCE:
        return moves.Retry()
    choices = legal_moves(position)
    if position.stage is not Stage.QUESTION:
        values = list(map(_Evaluator(position).value, choices))
        best = max(values)
        choices = [move for move, value in zip(choices, values, strict=True) if value == best]
    return random.choice(choices)


def best_first(position: Position, random: Random) -> list[Move]:
    choices = random.shuffled(legal_moves(position))
    return sorted(choices, key=_Evaluator(position).value, reverse=True)


class _Evaluator:
    """A heuristic evaluation of moves, from one position's challenges and markers."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._threatened = position.threatened()
        self._danger = {
            mdg: _FOR_A_RESCUE
            / _DANGER_DIVISOR_PER_BOX ** (position.markers[mdg] - (mdg in self._threatened))
            for mdg in MDGS
        }
        self._worth = {challenge: self._worth_of(challenge) for challenge in position.challenges}

    def value(self, move: Move) -> float:
        places = self._position.places
        match move:
            case moves.Solve(challenge):
                return self._worth[challenge]
            case moves.Travel(resource, region):
                return self._gain({resource: region})
            case moves.Dispatch(resource, region):
                return self._gain({resource: region}) - _COST_OF_A_POWER
            case moves.Exchange(first, second):
                return self._gain({first: places[second], second: places[first]}) - _COST_OF_A_POWER
            case moves.Boost(_, mdg):
                return self._danger[mdg] - _COST_OF_A_POWER
            case moves.Dismiss(challenge) if self._is_the_only_threat(challenge):
                return self._danger[challenge.mdg] - _COST_OF_A_POWER
            case _:
                return -_COST_OF_A_POWER

    def _worth_of(self, challenge: Challenge) -> float:
        ticks = (challenge.mdg not in self._position.ticked_mdgs) + (
            challenge.region not in self._position.ticked_regions
        )
        return _FOR_ANY_CHALLENGE + ticks * _FOR_A_TICK + self._danger[challenge.mdg]

    def _gain(self, destinations: Mapping[Resource, str]) -> float:
        """The free attempts that a relocation earns, and how much nearer it brings the rest."""
        distances, places = self._position.box.distances, self._position.places
        gain = 0.0
        for challenge, worth in self._worth.items():
            if destination := destinations.get(challenge.resource):
                away = distances[challenge.region]
                origin = places[challenge.resource]
                gain += worth * (_discount(away[destination]) - _discount(max(1, away[origin])))
        return gain

    def _is_the_only_threat(self, challenge: Challenge) -> bool:
        left = without(self._position.challenges, challenge)
        still_threatened = self._position._replace(challenges=left).threatened()
        return challenge.mdg in self._threatened and challenge.mdg not in still_threatened


def _discount(moves_away: int) -> float:
    """The share of a challenge's worth that counts when its resource is this far away."""
    return _DISCOUNT_PER_MOVE**moves_away
