"""What a frontend needs to draw the table."""

from struct import Struct

from rulekeeper.engine.grid import set_bits
from rulekeeper.engine.wire import framer
from rulekeeper.games.lits.board import PIECES_PER_SHAPE
from rulekeeper.games.lits.layouts import PRESETS
from rulekeeper.games.lits.notation import PIECE_MESSAGES, SHAPE_NUMBERS
from rulekeeper.games.lits.placements import PLACEMENTS, SHAPES, SIZE
from rulekeeper.games.lits.rules import Position
from rulekeeper.games.lits.v1 import lits_pb2

_MARKS = {piece: (ord(piece.shape.lower()), *set_bits(piece.cells)) for piece in PLACEMENTS}
_split_into_rows = Struct(f"{SIZE}s" * SIZE).unpack

_ROW_START = lits_pb2.View(rows=["." * SIZE]).SerializeToString()[:-SIZE]
_LAYOUT = framer(lits_pb2.View, "layout")
_PIECES = {
    piece: lits_pb2.View(pieces=[message]).SerializeToString()
    for piece, message in PIECE_MESSAGES.items()
}
_tallies: dict[tuple[int, ...], bytes] = {}


def encode_view(position: Position) -> bytes:
    board, layout = position.board, position.layout.text.encode()
    marks = bytearray(layout)
    for piece in board.pieces:
        mark, a, b, c, d = _MARKS[piece]
        marks[a] = marks[b] = marks[c] = marks[d] = mark
    return b"".join(
        [
            _ROW_START + _ROW_START.join(_split_into_rows(marks)),
            _LAYOUT(layout),
            *map(_PIECES.__getitem__, board.pieces),
            _tally(position),
        ]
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


def _tally(position: Position) -> bytes:
    """The fields that depend only on the swap and on how many of each shape are down."""
    board = position.board
    key = (position.swapped, *map(board.shapes.count, SHAPES))
    if key not in _tallies:
        _tallies[key] = lits_pb2.View(
            placed_by=[position.placer_of(index) for index in range(len(board.pieces))],
            supply=[
                lits_pb2.Stock(shape=SHAPE_NUMBERS[shape], count=board.left_of(shape))
                for shape in SHAPES
            ],
            x_seat=position.x_seat,
            o_seat=3 - position.x_seat,
            can_swap=position.can_swap,
        ).SerializeToString()
    return _tallies[key]
