"""Bitboards: sets of a park's cells, as the bits of an int. Every bit trick of the game is here.

Bits run down each column and then rightwards. A spare bit above and below each column
keeps a shape from wrapping round, and there is room for the widest park on either side.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat

from rulekeeper.engine.grid import Cell, Cells, in_reading_order, orientations, set_bits

Area = int

MAX_ROWS = 14
MAX_PROPERTY_WIDTH = 20
MAX_EXPANSION_WIDTH = 8
MAX_EXPANSIONS = 19  # one for every worker that a player can ever place

_STRIDE = MAX_ROWS + 2
_REACH = MAX_EXPANSIONS * MAX_EXPANSION_WIDTH
_COLUMNS = range(-_REACH, MAX_PROPERTY_WIDTH + _REACH + 1)
_CELLS = [(x, y) for x in _COLUMNS for y in range(_STRIDE)]
_NAMES = [f"{x},{y}" for x, y in _CELLS]
_INDEXES = {cell: index for index, cell in enumerate(_CELLS) if 1 <= cell[1] <= MAX_ROWS}
_AREAS_BY_NAME = {_NAMES[index]: 1 << index for index in _INDEXES.values()}


def area_of(cells: Iterable[Cell]) -> Area:
    """The area of some cells. Those that no park could ever have are left out."""
    return sum({1 << _INDEXES[cell] for cell in cells if cell in _INDEXES})


def area_named(names: str) -> Area | None:
    """Read cells as `spell` writes them. None means that one is malformed or repeated."""
    words = names.split()
    try:
        area = sum(map(_AREAS_BY_NAME.__getitem__, words))
    except KeyError:
        return None
    return area if area.bit_count() == len(words) else None


@lru_cache(maxsize=4096)
def cells_in(area: Area) -> tuple[Cell, ...]:
    """In reading order. A game asks about the same tiles and trees at every move."""
    return tuple(in_reading_order([_CELLS[index] for index in _indexes_in(area)]))


def spell(cells: Iterable[Cell]) -> str:
    return " ".join([f"{x},{y}" for x, y in cells])


def names_of(area: Area) -> str:
    return spell(cells_in(area))


def moved_to(area: Area, corner: Cell) -> Area:
    """Slide an area that was laid out from 1,1 so that it starts at another corner."""
    distance = (corner[0] - 1) * _STRIDE + corner[1] - 1
    return area << distance if distance >= 0 else area >> -distance


def with_neighbours(area: Area) -> Area:
    """An area and every cell that shares an edge with it."""
    return area | area << 1 | area >> 1 | area << _STRIDE | area >> _STRIDE


def in_squares(area: Area) -> Area:
    """The cells that belong to some 2×2 square within an area."""
    pairs = area & area >> 1
    corners = pairs & pairs >> _STRIDE
    pairs = corners | corners << _STRIDE
    return pairs | pairs << 1


class Shape:
    """A polyomino in each of its distinct rotations and reflections."""

    __slots__ = ("_offsets", "size")

    def __init__(self, cells: Cells) -> None:
        self.size = len(cells)
        self._offsets: dict[int, list[int]] = {}
        """For each orientation's mask, its cells' offsets from the lowest bit, in reading order."""
        for turned in orientations(cells):
            indexes = [x * _STRIDE + y for x, y in in_reading_order(turned)]
            offsets = [index - min(indexes) for index in indexes]
            self._offsets[sum(1 << offset for offset in offsets)] = offsets

    def matches(self, area: Area) -> bool:
        return bool(area) and area >> _lowest(area) in self._offsets

    def fits(self, room: Area) -> bool:
        return any(_anchors(room, offsets) for offsets in self._offsets.values())

    def placements(self, room: Area) -> Iterator[Area]:
        """Each distinct way to lie wholly within an area."""
        for bits, offsets in self._offsets.items():
            for anchor in _indexes_in(_anchors(room, offsets)):
                yield bits << anchor

    def spell_placements(self, room: Area, prefix: str) -> list[str]:
        """The same placements, each as the prefix and then its cells."""
        moves: list[str] = []
        for offsets in self._offsets.values():
            if anchors := _indexes_in(_anchors(room, offsets)):
                words = [[_NAMES[anchor + offset] for anchor in anchors] for offset in offsets]
                moves += map(" ".join, zip(repeat(prefix), *words))
        return moves


def _anchors(room: Area, offsets: list[int]) -> Area:
    """Where an orientation's lowest bit may lie."""
    fitting = room
    for offset in offsets:
        fitting &= room >> offset
    return fitting


def _indexes_in(area: Area) -> list[int]:
    if not area:
        return []
    start = _lowest(area)  # dropping the empty columns on the left keeps the ints short
    return [start + index for index in set_bits(area >> start)]


def _lowest(area: Area) -> int:
    return (area & -area).bit_length() - 1
