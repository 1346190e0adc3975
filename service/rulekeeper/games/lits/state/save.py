"""Writes a position as a State message."""

from rulekeeper.games.lits.notation import PIECE_MESSAGES
from rulekeeper.games.lits.rules import Position
from rulekeeper.games.lits.v1 import lits_pb2


def save(position: Position) -> lits_pb2.State:
    return lits_pb2.State(
        layout=position.layout.text,
        pieces=[PIECE_MESSAGES[piece] for piece in position.board.pieces],
        swapped=position.swapped,
        turn=position.moves_made + 1,
    )
