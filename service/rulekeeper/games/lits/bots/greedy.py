"""The `greedy` bot: plays the move that leaves the mover furthest ahead."""

from rulekeeper.engine.randomness import Random
from rulekeeper.games.lits.bots.evaluation import gains_by_side, lead_of
from rulekeeper.games.lits.placements import members
from rulekeeper.games.lits.rules import SWAP, Move, Position


def greedy_move(position: Position, random: Random) -> Move:
    ours, _ = gains_by_side(position)
    legal = position.board.legal_placements
    gain, best = next((gain, legal & mask) for gain, mask in ours if legal & mask)
    lead = lead_of(position)
    if position.can_swap and -lead > lead + gain:
        return SWAP
    return random.choice(list(members(best)))
