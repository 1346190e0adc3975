"""Builds the View message: what a frontend needs to draw the game."""

from rulekeeper.engine.catalogue import Voice
from rulekeeper.games.lits.board import PIECES_PER_SHAPE
from rulekeeper.games.lits.layouts import PRESETS
from rulekeeper.games.lits.notation import PIECE_MESSAGES, SHAPE_NUMBERS
from rulekeeper.games.lits.placements import SHAPES, SIZE
from rulekeeper.games.lits.rules import Position
from rulekeeper.games.lits.v1 import lits_pb2


def view(position: Position, seat: int, voice: Voice) -> lits_pb2.View:
    board = position.board
    return lits_pb2.View(
        rows=_rows(position),
        layout=position.layout.text,
        pieces=[PIECE_MESSAGES[piece] for piece in board.pieces],
        placed_by=[position.placer_of(index) for index in range(len(board.pieces))],
        supply=[
            lits_pb2.Stock(shape=SHAPE_NUMBERS[shape], count=board.left_of(shape))
            for shape in SHAPES
        ],
        x_seat=position.x_seat,
        o_seat=3 - position.x_seat,
        can_swap=position.can_swap,
    )


def components() -> lits_pb2.Components:
    return lits_pb2.Components(
        board_size=SIZE,
        tetrominoes=[
            lits_pb2.Tetromino(shape=SHAPE_NUMBERS[shape], count=PIECES_PER_SHAPE, rows=rows)
            for shape, rows in SHAPES.items()
        ],
        presets=PRESETS,
    )


def _rows(position: Position) -> list[str]:
    """The layout's symbols, with each covered cell showing its piece's letter in lower case."""
    marks = list(position.layout.text)
    for piece in position.board.pieces:
        for cell in piece.cell_indexes:
            marks[cell] = piece.shape.lower()
    return ["".join(marks[start : start + SIZE]) for start in range(0, len(marks), SIZE)]
