"""The `search` bot: samples deals (determinization), and runs a beam search in each."""

from collections import Counter
from contextlib import suppress
from heapq import nlargest
from operator import itemgetter

from rulekeeper.engine.budget import Meter, OutOfBudgetError
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import SilentTurn
from rulekeeper.games.tenpenny import goals, rules, scoring, setup
from rulekeeper.games.tenpenny.bots.evaluation import Evaluator
from rulekeeper.games.tenpenny.bots.greedy import promising_actions
from rulekeeper.games.tenpenny.bots.rollout import STEPS_PER_MOVE, has_finished, roll_out
from rulekeeper.games.tenpenny.moves import Keep, Move
from rulekeeper.games.tenpenny.position import ROUNDS, Position
from rulekeeper.games.tenpenny.state.redeal import redeal
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb

_CANDIDATE_MOVES = 6
_FINALISTS = 3
_BEAM_WIDTH = 2
_MAX_DEALS = 40
_WEIGHT_OF_THE_RIVAL = 0.5
"""Less than the seat's own, because rivals' moves are only roughly foreseen."""


def search(position: Position, seat: int, random: Random, meter: Meter) -> Move:
    if position.phase == pb.PHASE_GOALS:
        return _likeliest_goals(position, seat, random, meter)

    totals = _one_ply_values(position, seat, random)
    moves = nlargest(_CANDIDATE_MOVES, totals, key=totals.__getitem__)
    last_round = _horizon(position, seat)
    with suppress(OutOfBudgetError):
        for deals in range(1, _MAX_DEALS + 1 if len(moves) > 1 else 0):
            deal, key = redeal(position, seat, random), random.fork().key
            # A deal counts only once every move has been tried in it, with the same draws.
            ends = {
                move: _beam_search(
                    rules.play(deal, seat, move, SilentTurn(random)), seat, last_round, key, meter
                )
                for move in moves
            }
            for move, end in ends.items():
                totals[move] += _value_against_rivals(end, seat)
            moves.sort(key=totals.__getitem__, reverse=True)
            if deals % 2 == 0 and len(moves) > _FINALISTS:
                moves.pop()
    return moves[0]


def _one_ply_values(position: Position, seat: int, random: Random) -> dict[Move, float]:
    moves: list[Move]
    if position.phase == pb.PHASE_ACTIONS:
        moves = list(promising_actions(position, seat, random))
    else:
        choices = rules.PHASES[position.phase].choices(position, seat)
        moves = random.shuffled(move for move in choices if isinstance(move, Move))
    evaluator, turn = Evaluator(position, seat), SilentTurn(random)
    return {move: evaluator.worth(rules.play(position, seat, move, turn)) for move in moves}


def _horizon(position: Position, seat: int) -> int:
    """Plan to the end of this round, or of the next once the seat has no other worker to place."""
    to_come = position.worker_order[len(position.workers) + 1 :]
    return position.round + (position.phase == pb.PHASE_CAROUSEL or seat not in to_come)


def _beam_search(
    position: Position, seat: int, last_round: int, key: bytes, meter: Meter
) -> Position:
    """Beam search: place the seat's workers one by one, keeping the best few plans."""
    random = Random(key)
    turn = SilentTurn(random)
    plans, ends = [position], []
    while plans:
        longer = []
        for plan in plans:
            reached = roll_out(plan, seat, last_round, random, meter)
            if has_finished(reached, last_round):
                ends.append(reached)
                continue
            evaluator = Evaluator(reached, seat)
            for move in promising_actions(reached, seat, random):
                meter.spend(STEPS_PER_MOVE)
                after = rules.play(reached, seat, move, turn)
                longer.append((evaluator.worth(after), after))
        plans = [plan for _, plan in nlargest(_BEAM_WIDTH, longer, key=itemgetter(0))]
    return max(ends, key=lambda end: _value_against_rivals(end, seat))


def _value_against_rivals(position: Position, seat: int) -> float:
    def worth(of: int) -> float:
        if position.over:
            return scoring.total(position, of)
        return Evaluator(position, of).worth(position)

    best_rival = max(worth(other) for other in position.seats if other != seat)
    return worth(seat) - _WEIGHT_OF_THE_RIVAL * best_rival


def _likeliest_goals(position: Position, seat: int, random: Random, meter: Meter) -> Keep:
    """Play whole games that pursue all three goals, and keep the two that are met most often."""
    hand = position.player(seat).goals
    choices = random.shuffled(setup.goal_choices(position, seat))
    met: Counter[str] = Counter()
    with suppress(OutOfBudgetError):
        for _ in range(_MAX_DEALS):
            deal = rules.play(redeal(position, seat, random), seat, choices[0], SilentTurn(random))
            deal = deal.with_player(seat, goals=hand)
            end = _beam_search(deal, seat, ROUNDS, random.fork().key, meter)
            met.update(goal for goal in hand if goals.is_met(end, seat, goal))
    return max(choices, key=lambda keep: sum(met[goal] for goal in keep.goals))
