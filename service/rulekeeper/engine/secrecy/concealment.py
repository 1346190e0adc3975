"""Keeps a secret move out of the log, even if its game forgot `turn.conceal()`."""

from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.match import Match, Played
from rulekeeper.engine.secrecy.audit import is_trusted
from rulekeeper.engine.secrecy.outcomes import seen_by
from rulekeeper.engine.secrecy.pairs import similar_moves
from rulekeeper.v1.game_pb2 import Move

_MOVES_COMPARED = 3


def concealed_if_secret(before: Match, played: Played) -> Played:
    """Conceal a move if another seat's view would be the same after a different one.

    While others are still choosing, an event that depends on the move becomes private too.
    """
    game, seat, after = before.game, played.seat, played.match
    is_sealed = not (played.closed_decision or game.cooperative)
    if is_trusted(game) or (played.concealed and not is_sealed):
        return played

    rivals = [other for other in (*after.to_move, *after.seats) if other != seat]
    viewers, state = [SPECTATOR, *rivals[:1]], game.save(after.position)
    for notation in similar_moves(before.legal_moves(seat), played.notation, _MOVES_COMPARED):
        other = before.play(Move(seat=seat, notation=notation))
        if game.save(other.match.position) != state and any(
            seen_by(viewer, other.match) == seen_by(viewer, after) for viewer in viewers
        ):
            played = played._replace(concealed=True)
            for event in played.events if is_sealed else ():
                if not event.visible_to and event not in other.events:
                    event.visible_to.append(seat)
    return played
