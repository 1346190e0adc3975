"""Reads and validates a State message, which may hold anything."""

from rulekeeper.engine.reasons import IMPOSSIBLE_STATE, require
from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.lits.board import Board
from rulekeeper.games.lits.layouts import read_layout
from rulekeeper.games.lits.notation import PIECE_MESSAGES
from rulekeeper.games.lits.rules import Position
from rulekeeper.games.lits.v1 import lits_pb2

_PIECES_BY_ENCODING = {
    message.SerializeToString(): piece for piece, message in PIECE_MESSAGES.items()
}


def load(state: lits_pb2.State) -> Position:
    """Place the pieces again, so that a state is accepted exactly when play could reach it."""
    try:
        layout = read_layout(state.layout)
    except Refusal:
        raise IMPOSSIBLE_STATE(
            field="layout", detail="must be 100 cells of X, O and '.', with as many X as O"
        ) from None

    board = Board()
    for piece in state.pieces[:]:
        board = _place(board, piece)
    position = Position(layout, board, state.swapped)
    require(board.pieces or not state.swapped, "swapped", "must wait for the first piece")
    # `turn` is encoded last and is never 0, so this also catches a state that was cut short.
    require(state.turn == position.moves_made + 1, "turn", "must be one more than the moves made")
    return position


def _place(board: Board, message: lits_pb2.Piece) -> Board:
    try:
        return board.place(_PIECES_BY_ENCODING[message.SerializeToString()])
    except KeyError:
        detail = "must be a shape with its four cells in reading order"
    except Refusal as refusal:
        detail = f"breaks the rule {refusal.reason.name} at {refusal.params['cells']}"
    raise IMPOSSIBLE_STATE(field=f"pieces[{len(board.pieces)}]", detail=detail)
