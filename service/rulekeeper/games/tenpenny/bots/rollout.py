"""The rollout policy: quickly simulates play between one seat's actions."""

from math import inf

from rulekeeper.engine.budget import Meter
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import SilentTurn
from rulekeeper.games.tenpenny import actions, rounds, rules
from rulekeeper.games.tenpenny.bitboard import cells_in
from rulekeeper.games.tenpenny.bots.evaluation import DOLLAR_BY_ROUND, Evaluator
from rulekeeper.games.tenpenny.bots.greedy import best_placement, greedy_move
from rulekeeper.games.tenpenny.moves import Advertise, Bank, Build, Contract, Done, Move
from rulekeeper.games.tenpenny.position import ROUNDS, Position
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb

STEPS_PER_MOVE = 140


def roll_out(
    position: Position, seat: int, last_round: int, random: Random, meter: Meter
) -> Position:
    """Go on until the seat has a worker to place, or the last round of interest is over."""
    turn = SilentTurn(random)
    while not has_finished(position, last_round):
        mover = position.to_move[0]
        if mover == seat and position.phase == pb.PHASE_ACTIONS:
            break
        meter.spend(STEPS_PER_MOVE)
        position = rules.play(position, mover, _likely_move(position, mover, random), turn)
    return position


def has_finished(position: Position, last_round: int) -> bool:
    return position.over or (position.phase == pb.PHASE_CAROUSEL and position.round >= last_round)


def _likely_move(position: Position, seat: int, random: Random) -> Move:
    match position.phase:
        case pb.PHASE_ACTIONS:
            return _likely_action(position, seat)
        case pb.PHASE_ADVERTISING:
            return _likely_advertisement(position, seat)
    return greedy_move(position, seat, random)


def _likely_action(position: Position, seat: int) -> Move:
    """The card of best net gain that fits, or else a concession, or else the bank."""
    park, evaluator = position.player(seat).park, Evaluator(position, seat)
    cards = actions.affordable_cards(position, seat)
    for card in sorted(cards, key=lambda card: -evaluator.net_gain(card, position.price_of(card))):
        if area := best_placement(park, card):
            return Build(card.deck, cells_in(area))
    for tile in actions.showing_concessions(position):
        if area := best_placement(park, tile):
            return Contract(tile.id, cells_in(area))
    return Bank()


def _likely_advertisement(position: Position, seat: int) -> Move:
    """The most VP for a dollar, if that beats keeping the dollar."""

    def vp_per_dollar(move: Advertise | Done) -> float:
        if isinstance(move, Done):
            return 0 if position.round == ROUNDS else DOLLAR_BY_ROUND[position.round - 1]
        card = position.box.attractions[move.attraction]
        return card.advertising_vp / card.advertising_cost if card.advertising_cost else inf

    return max(rounds.advertising_choices(position, seat), key=vp_per_dollar)
