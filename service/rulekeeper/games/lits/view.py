"""Builds the View message: what a frontend needs to draw the game."""

from functools import cache

from rulekeeper.engine.catalogue import Voice
from rulekeeper.games.lits.board import PIECES_PER_SHAPE
from rulekeeper.games.lits.layouts import PRESETS
from rulekeeper.games.lits.notation import PIECE_MESSAGES, SHAPE_NUMBERS
from rulekeeper.games.lits.placements import SHAPES, SIZE
from rulekeeper.games.lits.rules import Position
from rulekeeper.games.lits.v1 import lits_pb2


def view(position: Position, seat: int, voice: Voice) -> lits_pb2.View:
    board = position.board
    out = lits_pb2.View(
        rows=_rows(position),
        layout=position.layout.text,
        pieces=[PIECE_MESSAGES[piece] for piece in board.pieces],
        placed_by=[position.placer_of(index) for index in range(len(board.pieces))],
        x_seat=position.x_seat,
        o_seat=3 - position.x_seat,
        can_swap=position.can_swap,
    )
    out.MergeFrom(_supply(*map(board.left_of, SHAPES)))
    return out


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
    marks = bytearray(position.layout.text, "ascii")
    for piece in position.board.pieces:
        a, b, c, d = piece.cell_indexes
        marks[a] = marks[b] = marks[c] = marks[d] = ord(piece.shape.lower())
    text = marks.decode()
    return [text[start : start + SIZE] for start in range(0, len(text), SIZE)]


@cache
def _supply(*counts: int) -> lits_pb2.View:
    """A View with only the stock of each shape."""
    stocks = zip(map(SHAPE_NUMBERS.get, SHAPES), counts, strict=True)
    return lits_pb2.View(supply=[lits_pb2.Stock(shape=shape, count=left) for shape, left in stocks])
