"""The mover's lead, and what each placement adds to it.

Pieces never overlap, so what a placement gains is fixed by the layout, and one mask holds
all the placements of equal gain.
"""

from functools import lru_cache

from rulekeeper.games.lits.placements import PLACEMENTS, CellSet, PlacementSet
from rulekeeper.games.lits.rules import Position

Gains = list[tuple[int, PlacementSet]]
"""What placements add to one side's lead, in points, from the most to the least."""


def lead_of(position: Position) -> int:
    seat = position.next_seat
    return position.uncovered_symbols(seat) - position.uncovered_symbols(3 - seat)


def gains_by_side(position: Position) -> tuple[Gains, Gains]:
    """The gains of the side to move, and of its rival."""
    for_x, for_o = _gains(position.layout.x_cells, position.layout.o_cells)
    return (for_x, for_o) if position.next_seat == position.x_seat else (for_o, for_x)


@lru_cache(maxsize=256)
def _gains(x_cells: CellSet, o_cells: CellSet) -> tuple[Gains, Gains]:
    masks: dict[int, PlacementSet] = {}
    for piece in PLACEMENTS:
        gain = (piece.cells & o_cells).bit_count() - (piece.cells & x_cells).bit_count()
        masks[gain] = masks.get(gain, 0) | piece.bit
    for_x = sorted(masks.items(), reverse=True)
    return for_x, [(-gain, mask) for gain, mask in reversed(for_x)]
