"""One player's park, and the rules for what may go where in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from rulekeeper.engine.grid import Cell
from rulekeeper.games.tenpenny import bitboard, reasons
from rulekeeper.games.tenpenny.bitboard import Area
from rulekeeper.games.tenpenny.components import Layout, Piece
from rulekeeper.games.tenpenny.v1.move_pb2 import SIDE_LEFT, Side

MAX_TREES_CLEARED = 2


class Plot(NamedTuple):
    """A board as it lies in a park."""

    board: str
    layout: Layout
    corner: Cell


class Tile(NamedTuple):
    piece: Piece
    area: Area
    names: str
    """The same cells, as notation."""


class Park(NamedTuple):
    plots: tuple[Plot, ...] = ()
    """The property board and then the expansions. Empty until a property board is picked."""
    tiles: tuple[Tile, ...] = ()
    land: Area = 0
    trees: Area = 0
    cleared: Area = 0
    covered: Area = 0
    icons: Area = 0
    """Every printed icon, covered or not."""
    left: int = 1
    right: int = 0

    @classmethod
    def on(cls, board: str, layout: Layout) -> Self:
        return cls(
            (Plot(board, layout, (1, 1)),),
            (),
            layout.land,
            layout.trees,
            icons=layout.icons,
            right=layout.width,
        )

    @property
    def height(self) -> int:
        return self.plots[0].layout.height

    @property
    def attractions(self) -> list[Piece]:
        return [tile.piece for tile in self.tiles if tile.piece.deck]

    @property
    def room(self) -> Area:
        """The cells that a new tile may cover: no tree, no tile, and no edge shared with one."""
        return self.land & ~(self.trees | bitboard.with_neighbours(self.covered))

    def icons_in(self, area: Area) -> Iterator[tuple[Cell, str]]:
        """Each icon within an area, with its mark."""
        if not self.icons & area:
            return
        for _, layout, (left, top) in self.plots:
            for x, y in bitboard.cells_in(bitboard.moved_to(layout.icons, (left, top)) & area):
                yield (x, y), layout.rows[y - top][x - left]

    def with_tile(self, piece: Piece, cells: Sequence[Cell]) -> Self:
        area = self._area_on_park(cells)
        if not piece.shape.matches(area):
            raise reasons.WRONG_SHAPE(cells=bitboard.spell(cells), size=piece.shape.size)
        if area & ~self.room:
            if overlap := area & self.covered:
                raise reasons.COVERS_TILE(cells=bitboard.names_of(overlap))
            if trees := area & self.trees:
                raise reasons.COVERS_TREE(cells=bitboard.names_of(trees))
            raise reasons.TOUCHES_TILE(
                cells=bitboard.names_of(area & ~self.room),
                touched=bitboard.names_of(bitboard.with_neighbours(area) & self.covered),
            )
        tile = Tile(piece, area, bitboard.spell(cells))
        return self._replace(tiles=(*self.tiles, tile), covered=self.covered | area)

    def without_trees(self, cells: Sequence[Cell]) -> Self:
        if len(cells) > MAX_TREES_CLEARED:
            raise reasons.TOO_MANY_TREES(count=len(cells), most=MAX_TREES_CLEARED)
        area = self._area_on_park(cells)
        if bare := area & ~self.trees:
            raise reasons.NO_TREE(cells=bitboard.names_of(bare))
        return self._replace(trees=self.trees & ~area, cleared=self.cleared | area)

    def rows_for(self, layout: Layout, side: Side) -> list[int]:
        """The rows in which an expansion's top row may lie."""
        return [
            row
            for row in self._top_rows(layout)
            if self._adjoins(layout, self._corner_for(layout, side, row))
        ]

    def with_expansion(self, board: str, layout: Layout, side: Side, row: int) -> Self:
        if row not in self._top_rows(layout):
            raise reasons.OUTSIDE_ROWS(top=row, bottom=row + layout.height - 1, rows=self.height)
        corner = self._corner_for(layout, side, row)
        if not self._adjoins(layout, corner):
            raise reasons.NOT_ATTACHED(top=row, bottom=row + layout.height - 1)
        return self._replace(
            plots=(*self.plots, Plot(board, layout, corner)),
            land=self.land | bitboard.moved_to(layout.land, corner),
            trees=self.trees | bitboard.moved_to(layout.trees, corner),
            icons=self.icons | bitboard.moved_to(layout.icons, corner),
            left=min(self.left, corner[0]),
            right=max(self.right, corner[0] + layout.width - 1),
        )

    def _top_rows(self, layout: Layout) -> range:
        return range(1, self.height - layout.height + 2)

    def _corner_for(self, layout: Layout, side: Side, row: int) -> Cell:
        return self.left - layout.width if side == SIDE_LEFT else self.right + 1, row

    def _adjoins(self, layout: Layout, corner: Cell) -> bool:
        return bool(bitboard.with_neighbours(bitboard.moved_to(layout.land, corner)) & self.land)

    def _area_on_park(self, cells: Sequence[Cell]) -> Area:
        area = bitboard.area_of(cells)
        if (area & self.land).bit_count() != len(cells):
            outside = [cell for cell in cells if not bitboard.area_of([cell]) & self.land]
            raise reasons.OFF_PARK(cells=bitboard.spell(outside))
        return area
