"""The pieces on the board, and the rules for placing one more."""

from typing import NamedTuple

from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.lits import reasons
from rulekeeper.games.lits.placements import (
    EVERY_PLACEMENT,
    CellSet,
    Placement,
    PlacementSet,
    names_of,
    union,
)

PIECES_PER_SHAPE = 5


class Board(NamedTuple):
    """The rules are kept as two sets: the placements that touch a piece, and those allowed.

    Listing and checking moves both read those sets, so they cannot disagree.
    """

    pieces: tuple[Placement, ...] = ()
    shapes: str = ""
    covered: CellSet = 0
    legal_placements: PlacementSet = EVERY_PLACEMENT
    touching: PlacementSet = 0
    allowed: PlacementSet = EVERY_PLACEMENT
    """Those that break no rule, unless it is the one about touching."""

    def left_of(self, shape: str) -> int:
        return PIECES_PER_SHAPE - self.shapes.count(shape)

    def place(self, *pieces: Placement) -> "Board":
        """Lay pieces in order. Loading a state lays them all, so this makes only one new board."""
        placed, shapes, covered, legal, touching, allowed = self
        for piece in pieces:
            if not piece.bit & legal:
                raise Board(placed, shapes, covered)._objection_to(piece)

            placed += (piece,)
            shapes += piece.shape
            if shapes.count(piece.shape) == PIECES_PER_SHAPE:
                allowed &= piece.other_shapes
            touching |= piece.touching
            allowed &= piece.compatible
            before, covered = covered, covered | piece.cells
            for block, leaving_a_gap in piece.blocks:
                if before & block:
                    allowed &= leaving_a_gap[covered & block]
            legal = touching & allowed
        return Board(placed, shapes, covered, legal, touching, allowed)

    def _objection_to(self, piece: Placement) -> Refusal:
        """The first rule that an illegal placement breaks, with the cells at fault."""
        if overlap := piece.cells & self.covered:
            return reasons.OVERLAP(cells=names_of(overlap))
        if not self.left_of(piece.shape):
            return reasons.SHAPE_USED_UP(shape=piece.shape, cells=names_of(piece.cells))
        if not piece.border & self.covered:
            return reasons.NOT_TOUCHING(cells=names_of(piece.cells))
        for block, _ in piece.blocks:
            if not block & ~(self.covered | piece.cells):
                return reasons.COVERS_BLOCK(cells=names_of(block))
        same_shape = union(other.cells for other in self.pieces if other.shape == piece.shape)
        return reasons.SAME_SHAPE_TOUCHING(
            shape=piece.shape, cells=names_of(piece.border & same_shape)
        )
