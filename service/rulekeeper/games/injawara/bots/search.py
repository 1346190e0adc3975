"""The `search` bot: Monte Carlo rollouts, a few rounds deep, of the most promising moves."""

from contextlib import suppress

from rulekeeper.engine.budget import Meter, OutOfBudgetError
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import SilentTurn
from rulekeeper.games.injawara import rules
from rulekeeper.games.injawara.ballots import Ballot
from rulekeeper.games.injawara.bots.greedy import best_first, greedy_move
from rulekeeper.games.injawara.moves import Answer, Move
from rulekeeper.games.injawara.position import Position, Question, Stage

_CANDIDATE_MOVES = 4
_ROUNDS_AHEAD = 5
_STEPS_PER_MOVE = 100
_PERCENT_RIGHT = 50
"""How often a rollout expects the team to answer right."""
_RANK_BONUS = 4.0
"""The bonus for each rank by which `greedy` prefers a move. It outweighs sampling noise."""

_FOR_WINNING = 5.0
_FOR_LOSING = -40.0
_FOR_A_TICK = 2.0
_FOR_A_POWER = 0.5
_FOR_A_CHALLENGE_LEFT = -0.5
_FOR_A_MARKER_AT_THE_SKULL = -12.0
_DANGER_DIVISOR_PER_BOX = 2.0


def search(position: Position, random: Random, meter: Meter) -> Move | None:
    """With nothing to plan, as when a question has to be guessed, return None."""
    if position.stage in (Stage.QUESTION, Stage.SECOND_CHANCE):
        return None
    alone = position._replace(ballot=Ballot(position.ballot.decision, seats=1))
    moves = best_first(alone, random)[:_CANDIDATE_MOVES]
    totals = [-_RANK_BONUS * place for place in range(len(moves))]
    with suppress(OutOfBudgetError):
        while len(moves) > 1:
            key = random.fork().key
            outcomes = [_roll_out(alone, move, key, meter) for move in moves]
            totals = [total + outcome for total, outcome in zip(totals, outcomes, strict=True)]
    return moves[totals.index(max(totals))]


def _roll_out(position: Position, move: Move, key: bytes, meter: Meter) -> float:
    """Every move meets the same draws in each round (common random numbers), for fairness."""
    first_round = position.round
    turn = SilentTurn(Random(key))
    answering, choosing = Random(key, 1 << 20), Random(key, 1 << 21)
    while True:
        meter.spend(_STEPS_PER_MOVE)
        turn.random.draws = (position.round - first_round) << 10
        position = rules.vote(position, 1, move, turn)
        if position.over or position.round >= first_round + _ROUNDS_AHEAD:
            return _evaluate(position)
        if position.question:
            move = _simulated_answer(position.question, answering)
        else:
            move = greedy_move(position, choosing)


def _simulated_answer(question: Question, random: Random) -> Answer:
    """The position has been redealt, so `right` is random and not the real answer."""
    if random.below(100) < _PERCENT_RIGHT:
        return Answer(question.right)
    return Answer(next(letter for letter in question.letters if letter != question.right))


def _evaluate(position: Position) -> float:
    ticks = _FOR_A_TICK * (len(position.ticked_mdgs) + len(position.ticked_regions))
    if position.over:
        return ticks + (_FOR_WINNING if position.stage is Stage.WON else _FOR_LOSING)
    return (
        ticks
        + _FOR_A_POWER * len(position.unlocked)
        + _FOR_A_CHALLENGE_LEFT * len(position.challenges)
        + sum(
            _FOR_A_MARKER_AT_THE_SKULL / _DANGER_DIVISOR_PER_BOX**box
            for box in position.markers.values()
        )
    )
