"""Every way to lay a piece on the empty board, precomputed.

Two kinds of bitboard appear here. A `CellSet` has a bit for each of the 100 cells, in
reading order. A `PlacementSet` has a bit for each of the 1,292 placements, so that one
operation applies a rule to every move at once.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from operator import and_, or_

from rulekeeper.engine import grid

CellSet = int
PlacementSet = int

SIZE = 10
SHAPES = {
    "L": ("###", "#.."),
    "I": ("####",),
    "T": ("###", ".#."),
    "S": (".##", "##."),
}
CELL_NAMES = tuple(f"{column}{row}" for row in range(1, SIZE + 1) for column in "abcdefghij")


@dataclass(frozen=True, slots=True, eq=False)
class Placement:
    """One shape on four particular cells, with masks of the placements that it affects."""

    shape: str
    cells: CellSet
    cell_indexes: tuple[int, ...]
    cell_names: tuple[str, ...]
    notation: str
    bit: PlacementSet
    border: CellSet
    """The cells that share an edge with it."""
    touching: PlacementSet
    other_shapes: PlacementSet
    compatible: PlacementSet
    """Those that do not overlap it, touch it with the same shape, or fill a 2×2 block with it."""
    blocks: tuple[tuple[CellSet, Mapping[CellSet, PlacementSet]], ...]
    """Each 2×2 block that it reaches into, with the placements that would leave a gap in
    that block, by the part that is covered."""


def names_of(cells: CellSet) -> str:
    return " ".join(CELL_NAMES[cell] for cell in grid.set_bits(cells))


def members(placements: PlacementSet) -> Iterator[Placement]:
    return (PLACEMENTS[index] for index in grid.set_bits(placements))


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _cell_set(cells: Iterable[grid.Cell]) -> CellSet:
    return union(1 << (y * SIZE + x) for x, y in cells if 0 <= x < SIZE and 0 <= y < SIZE)


def _positions(shape: grid.Cells) -> Iterator[list[grid.Cell]]:
    width, height = grid.extent(shape)
    for left, top in product(range(SIZE - width + 1), range(SIZE - height + 1)):
        yield grid.in_reading_order((left + x, top + y) for x, y in shape)


def _compute_placements() -> Iterator[Placement]:
    pieces = [
        (shape, cells)
        for shape, drawing in SHAPES.items()
        for cells in sorted(
            (cells for way in grid.orientations(grid.cells_marked(drawing))
             for cells in _positions(way)),
            key=lambda cells: [(y, x) for x, y in cells],
        )
    ]  # fmt: skip

    every = (1 << len(pieces)) - 1
    covering = [0] * SIZE * SIZE
    of_shape = dict.fromkeys(SHAPES, 0)
    for index, (shape, cells) in enumerate(pieces):
        of_shape[shape] |= 1 << index
        for cell in grid.set_bits(_cell_set(cells)):
            covering[cell] |= 1 << index

    def leaving_a_gap(block: CellSet) -> dict[CellSet, PlacementSet]:
        return {
            block - union(1 << c for c in gap): every ^ reduce(and_, (covering[c] for c in gap))
            for size in (1, 2, 3)
            for gap in combinations(grid.set_bits(block), size)
        }

    squares = [_cell_set(cells) for cells in _positions(grid.cells_marked(("##", "##")))]
    blocks = [(block, leaving_a_gap(block)) for block in squares]

    for index, (shape, cells) in enumerate(pieces):
        covered = _cell_set(cells)
        border = _cell_set(n for cell in cells for n in grid.edge_neighbours(cell)) & ~covered
        touching = union(covering[cell] for cell in grid.set_bits(border))
        reached = tuple(entry for entry in blocks if entry[0] & covered)
        overlapping = union(covering[cell] for cell in grid.set_bits(covered))
        filling_no_block = reduce(and_, (gaps[block & covered] for block, gaps in reached))
        yield Placement(
            shape=shape,
            cells=covered,
            cell_indexes=tuple(grid.set_bits(covered)),
            cell_names=tuple(names_of(covered).split()),
            notation=f"{shape} {names_of(covered)}",
            bit=1 << index,
            border=border,
            touching=touching,
            other_shapes=every ^ of_shape[shape],
            compatible=filling_no_block & ~overlapping & ~(touching & of_shape[shape]),
            blocks=reached,
        )


PLACEMENTS = tuple(_compute_placements())
PLACEMENT_ON = {placement.cells: placement for placement in PLACEMENTS}
EVERY_PLACEMENT: PlacementSet = union(placement.bit for placement in PLACEMENTS)
