"""Keeps a secret move out of the log, even if its game forgot `turn.conceal()`."""

from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.match import Match, Played
from rulekeeper.engine.randomness import KEY_BYTES
from rulekeeper.engine.secrecy.audit import is_trusted
from rulekeeper.engine.secrecy.pairs import pairs_by_choice, similar_moves

_KEY = bytes(KEY_BYTES)


def concealed_if_secret(before: Match, played: Played) -> Played:
    """Conceal a move that another seat's view does not give away, and any event that does."""
    if is_trusted(before.game):
        return played
    seat, notation, after = played.seat, played.notation, played.match
    rivals = [other for other in (*after.to_move, *after.seats) if other != seat]
    others = similar_moves(before.legal_moves(seat), notation)
    for pair in pairs_by_choice(before, seat, notation, others, before.generator):
        for viewer in SPECTATOR, *rivals[:1]:
            if not pair.is_secret_choice(viewer, _KEY):
                continue
            played = played._replace(concealed=True)
            # A result is appended to the game's own events, and is public.
            for event, plain in zip(played.events, pair.one.turn.events, strict=False):
                if not event.visible_to and plain not in pair.other.turn.events:
                    event.visible_to.append(seat)
    return played
