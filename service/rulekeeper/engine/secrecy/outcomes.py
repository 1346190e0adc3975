"""What a set-up or a move leads to, and how much of that each seat can observe."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from google.protobuf.message import Message

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import Game, Setup
from rulekeeper.engine.languages import SOURCE_LANGUAGE
from rulekeeper.engine.match import Match
from rulekeeper.engine.notation import words_of
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import Turn, told_to
from rulekeeper.v1.game_pb2 import Event

_KEYS_AS_TEXTS = Voice((SOURCE_LANGUAGE,), {}, {})


class Outcome(NamedTuple):
    match: Match
    turn: Turn
    mover: int = 0
    """0 for the set-up."""
    notation: str = ""
    others_still_choosing: bool = False

    @property
    def state(self) -> Message:
        return self.match.game.save(self.match.position)

    def redealt(self, viewer: int, key: bytes) -> "Outcome":
        """What a bot in the viewer's seat is given. It should hold only what that seat knows."""
        return self._replace(match=self.match.redealt(viewer, Random(key)))

    def events_for(self, viewer: int) -> list[Event]:
        return told_to(viewer, self.turn.events)


def seen_by(viewer: int, match: Match) -> tuple[object, ...]:
    """All that a seat or a spectator is shown of a position."""
    scores = [list(match.game.score(match.position, seat)) for seat in match.seats]
    view = match.view(viewer, _KEYS_AS_TEXTS)
    return view, scores, match.to_move, list(match.legal_moves(viewer))


def outcome_of_set_up(
    game: Game[Any, Any], setup: Setup, options: Mapping[str, str], random: Random
) -> Outcome:
    turn = Turn(game.id, random)
    return Outcome(Match(game, setup, game.start(setup, options, turn), random), turn)


def outcome_of_move(match: Match, seat: int, notation: str, random: Random) -> Outcome:
    """Play a legal move with a generator of the caller's choice."""
    game, turn = match.game, Turn(match.game.id, random)
    position = game.play(match.position, seat, game.notation.parse(words_of(notation)), turn)
    after = Match(game, match.setup, position, random)
    others = tuple(other for other in match.to_move if other != seat)
    return Outcome(after, turn, seat, notation, bool(others) and after.to_move == others)
