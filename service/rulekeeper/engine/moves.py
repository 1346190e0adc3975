"""Parses a caller's move, from notation or from the game's typed Move message."""

from typing import Any

from rulekeeper.engine import reasons
from rulekeeper.engine.game import Game
from rulekeeper.engine.notation import MoveT, words_of
from rulekeeper.engine.payloads import unwrap, wrap
from rulekeeper.v1.game_pb2 import Move


def read_move(game: Game[Any, MoveT], move: Move) -> MoveT:
    """Return the game's own form of a move, or refuse one that cannot be read."""
    words = words_of(move.notation)
    if not move.HasField("typed"):
        if not words:
            raise reasons.EMPTY_MOVE()
        return game.notation.parse(words)

    typed = _read_typed(game, move)
    if words:
        written = game.notation.spell(game.notation.parse(words))
        if written != game.notation.spell(typed):
            raise reasons.MOVE_FORMS_DISAGREE(notation=written, typed=game.notation.spell(typed))
    return typed


def write_typed(game: Game[Any, Any], move: Move) -> None:
    """Fill in a move's typed form from its notation."""
    wrap(game.notation.to_typed(game.notation.parse(words_of(move.notation))), move.typed)


def _read_typed(game: Game[Any, MoveT], move: Move) -> MoveT:
    expected = game.move_type.DESCRIPTOR.full_name
    if move.typed.TypeName() != expected:
        raise reasons.WRONG_MOVE_TYPE(expected=expected, found=move.typed.TypeName())
    message = unwrap(move.typed, game.move_type)
    if message is None:
        raise reasons.BAD_TYPED_MOVE(field="typed")
    return game.notation.from_typed(message)
