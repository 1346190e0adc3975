"""Tells a difference that affects a game from mere bookkeeping, such as a list of past moves."""

from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.secrecy.outcomes import outcome_of_move, seen_by

_PLAYOUTS = 2
_MAX_MOVES = 1000


def play_differently(one: Match, other: Match) -> bool:
    """Whether anybody can tell two matches apart, now or after the same moves and luck."""
    random = Random.seeded(0)
    return _look_different(one, other) or any(
        _diverge(one, other, random) for _ in range(_PLAYOUTS)
    )


def _look_different(one: Match, other: Match) -> bool:
    return any(seen_by(seat, one) != seen_by(seat, other) for seat in (*one.seats, SPECTATOR))


def _diverge(one: Match, other: Match, random: Random) -> bool:
    game = one.game
    for _ in range(_MAX_MOVES):
        if game.save(one.position) == game.save(other.position):
            return False
        if one.over or one.to_move != other.to_move:
            break
        seat = one.to_move[0]
        legal = one.legal_moves(seat)
        if set(legal) != set(other.legal_moves(seat)):
            return True
        move, luck = random.choice(legal), random.fork().key
        first, second = (outcome_of_move(each, seat, move, Random(luck)) for each in (one, other))
        if first.turn.events != second.turn.events:
            return True
        one, other = first.match, second.match
    return _look_different(one, other) or one.winners() != other.winners()
