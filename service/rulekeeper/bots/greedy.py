"""The move that looks best at once, for any game."""

from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.v1.game_pb2 import Move

_MAX_MOVES_WEIGHED = 200


def greedy_move(imagined: Match, seat: int, random: Random) -> str:
    """The game's own quick choice, or else a move that wins or leaves the seat furthest ahead."""
    if chosen := imagined.game.sensible_move(imagined.position, seat, random):
        return chosen
    rivals = [] if imagined.game.cooperative else [s for s in imagined.seats if s != seat]

    def merit(notation: str) -> tuple[int, int]:
        after = imagined.play(Move(seat=seat, notation=notation)).match
        result = (1 if seat in after.winners() else -1) if after.over else 0
        return result, after.total(seat) - max(map(after.total, rivals), default=0)

    moves = random.shuffled(imagined.legal_moves(seat))
    return max(moves[:_MAX_MOVES_WEIGHED], key=merit)
