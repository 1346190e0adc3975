"""A move as words, `L a1 b1 c1 a2` or `swap`, and as a message."""

import re
from collections.abc import Sequence

from rulekeeper.engine.notation import Notation
from rulekeeper.engine.reasons import BAD_NOTATION, BAD_TYPED_MOVE
from rulekeeper.games.lits import placements, reasons
from rulekeeper.games.lits.placements import Placement
from rulekeeper.games.lits.rules import SWAP, Move
from rulekeeper.games.lits.v1 import lits_pb2

SHAPE_NUMBERS: dict[str, lits_pb2.Shape] = {
    shape: getattr(lits_pb2, f"SHAPE_{shape}") for shape in placements.SHAPES
}
PIECE_MESSAGES = {
    piece: lits_pb2.Piece(shape=SHAPE_NUMBERS[piece.shape], cells=piece.cell_names)
    for piece in placements.PLACEMENTS
}

_SHAPE_LETTERS = {number: shape for shape, number in SHAPE_NUMBERS.items()}
_BY_NOTATION: dict[str, Move] = {piece.notation.lower(): piece for piece in placements.PLACEMENTS}
_BY_NOTATION[SWAP.value] = SWAP
_CELL_BITS = {name: 1 << index for index, name in enumerate(placements.CELL_NAMES)}
_CELL = re.compile(r"[a-z][0-9]+")
_PLACEMENT = re.compile(r"(?:(?P<shape>[a-z])[ ,]?)?(?P<cells>(?:[a-z][0-9]+[ ,]?)+)")


class LitsNotation(Notation[Move]):
    examples = ("L a1 b1 c1 a2", "I e3 e4 e5 e6", "swap")

    def parse(self, words: Sequence[str]) -> Move:
        text = " ".join(words)
        if move := _BY_NOTATION.get(text):
            return move
        written = _PLACEMENT.fullmatch(text)
        if not written:
            raise BAD_NOTATION(notation=text, example=self.examples[0])
        return _placement((written["shape"] or "").upper(), _CELL.findall(written["cells"]))

    def spell(self, move: Move) -> str:
        return SWAP.value if move is SWAP else move.notation

    def from_typed(self, message: lits_pb2.Move) -> Move:
        if message.HasField("swap"):
            return SWAP
        if not message.HasField("place"):
            raise BAD_TYPED_MOVE(field="action")
        piece = message.place
        if piece.shape and piece.shape not in _SHAPE_LETTERS:
            raise BAD_TYPED_MOVE(field="place.shape")
        return _placement(_SHAPE_LETTERS.get(piece.shape, ""), piece.cells)

    def to_typed(self, move: Move) -> lits_pb2.Move:
        if move is SWAP:
            return lits_pb2.Move(swap=lits_pb2.Swap())
        return lits_pb2.Move(place=PIECE_MESSAGES[move])


def _placement(shape: str, names: Sequence[str]) -> Placement:
    """Find the piece on some cells, given in any order. The shape may be left out."""
    if len(names) != 4:
        raise reasons.NOT_FOUR_CELLS(cells=" ".join(names[:20]))
    if outside := [name for name in names if name.lower() not in _CELL_BITS]:
        raise reasons.OFF_BOARD(cells=" ".join(outside))
    cells = placements.union([_CELL_BITS[name.lower()] for name in names])
    if cells.bit_count() != 4:
        raise reasons.NOT_FOUR_CELLS(cells=" ".join(names))
    piece = placements.PLACEMENT_ON.get(cells)
    if piece is None:
        raise reasons.NOT_A_PIECE(cells=placements.names_of(cells))
    if shape and shape != piece.shape:
        raise reasons.WRONG_SHAPE(cells=placements.names_of(cells), shape=piece.shape, named=shape)
    return piece
