"""Plans a move by playing each promising one some rounds on, with many draws from the bag."""

from contextlib import suppress

from rulekeeper.engine.budget import Meter, OutOfBudgetError
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import Rehearsal
from rulekeeper.games.injawara import rules
from rulekeeper.games.injawara.ballots import Ballot
from rulekeeper.games.injawara.bots.greedy import best_first, greedy_move
from rulekeeper.games.injawara.moves import Answer, Move
from rulekeeper.games.injawara.position import Position, Question, Stage

_MOVES_WEIGHED = 4
_ROUNDS_AHEAD = 5
_STEPS_A_MOVE = 100
_PERCENT_RIGHT = 50
"""How often the plan expects the team to answer right."""
_HEAD_START = 4.0
"""For each place by which the quick judgement prefers a move. It outweighs a little luck."""

_FOR_WINNING = 5.0
_FOR_LOSING = -40.0
_FOR_A_TICK = 2.0
_FOR_A_POWER = 0.5
_FOR_A_CHALLENGE_LEFT = -0.5
_FOR_A_MARKER_AT_THE_SKULL = -12.0
_RELIEF_PER_BOX = 2.0


def search(position: Position, random: Random, meter: Meter) -> Move | None:
    """With nothing to plan, as when a question has to be guessed, return None."""
    if position.stage in (Stage.QUESTION, Stage.SECOND_CHANCE):
        return None
    alone = position._replace(ballot=Ballot(position.ballot.decision, seats=1))
    moves = best_first(alone, random)[:_MOVES_WEIGHED]
    totals = [-_HEAD_START * place for place in range(len(moves))]
    with suppress(OutOfBudgetError):
        while len(moves) > 1:
            luck = random.fork().key
            outcomes = [_play_on(alone, move, luck, meter) for move in moves]
            totals = [total + outcome for total, outcome in zip(totals, outcomes, strict=True)]
    return moves[totals.index(max(totals))]


def _play_on(position: Position, move: Move, luck: bytes, meter: Meter) -> float:
    """Each round's luck is the same whichever move came first, so that moves compare fairly."""
    first_round = position.round
    turn = Rehearsal(Random(luck))
    answering, choosing = Random(luck, 1 << 20), Random(luck, 1 << 21)
    while True:
        meter.spend(_STEPS_A_MOVE)
        turn.random.draws = (position.round - first_round) << 10
        position = rules.vote(position, 1, move, turn)
        if position.over or position.round >= first_round + _ROUNDS_AHEAD:
            return _worth(position)
        if position.question:
            move = _imagined_answer(position.question, answering)
        else:
            move = greedy_move(position, choosing)


def _imagined_answer(question: Question, random: Random) -> Answer:
    """The position has been redealt, so `right` is only a stand-in for the real answer."""
    if random.below(100) < _PERCENT_RIGHT:
        return Answer(question.right)
    return Answer(next(letter for letter in question.letters if letter != question.right))


def _worth(position: Position) -> float:
    ticks = _FOR_A_TICK * (len(position.ticked_mdgs) + len(position.ticked_regions))
    if position.over:
        return ticks + (_FOR_WINNING if position.stage is Stage.WON else _FOR_LOSING)
    return (
        ticks
        + _FOR_A_POWER * len(position.unlocked)
        + _FOR_A_CHALLENGE_LEFT * len(position.challenges)
        + sum(
            _FOR_A_MARKER_AT_THE_SKULL / _RELIEF_PER_BOX**box for box in position.markers.values()
        )
    )
