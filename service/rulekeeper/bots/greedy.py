"""The `greedy` bot for any game: looks one move ahead."""

from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.v1.game_pb2 import Move

_MAX_MOVES_EVALUATED = 200


def greedy_move(redealt: Match, seat: int, random: Random) -> str:
    """The game's own quick choice, or else a move that wins or leaves the seat furthest ahead."""
    if chosen := redealt.game.sensible_move(redealt.position, seat, random):
        return chosen
    rivals = [] if redealt.game.cooperative else [s for s in redealt.seats if s != seat]

    def value(notation: str) -> tuple[int, int]:
        after = redealt.play(Move(seat=seat, notation=notation)).match
        result = (1 if seat in after.winners() else -1) if after.over else 0
        return result, after.total(seat) - max(map(after.total, rivals), default=0)

    moves = random.shuffled(redealt.legal_moves(seat))
    return max(moves[:_MAX_MOVES_EVALUATED], key=value)
