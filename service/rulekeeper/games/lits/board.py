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
    """An immutable board. Two bitboards hold the rules: placements touching, and allowed.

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

    def place(self, piece: Placement) -> "Board":
        if not piece.bit & self.legal_placements:
            raise self._refusal_for(piece)
        shapes = self.shapes + piece.shape
        covered = self.covered | piece.cells
        touching = self.touching | piece.touching
        allowed = self.allowed & piece.compatible
        if shapes.count(piece.shape) == PIECES_PER_SHAPE:
            allowed &= piece.other_shapes
        for block, leaving_a_gap in piece.blocks:
            if self.covered & block:
                allowed &= leaving_a_gap[covered & block]
        return Board((*self.pieces, piece), shapes, covered, touching & allowed, touching, allowed)

    def _refusal_for(self, piece: Placement) -> Refusal:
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
