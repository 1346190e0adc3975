"""Land as a figure: a park with its tiles, or one face of a board."""

from collections.abc import Mapping, Sequence

from rulekeeper.engine.drawing.figure import Figure
from rulekeeper.engine.drawing.furniture import spotlight, tile
from rulekeeper.engine.drawing.outlines import outline
from rulekeeper.engine.drawing.theme import INK, MUTED, WHITE, blend
from rulekeeper.engine.grid import Cell, Cells, cells_marked, extent, in_reading_order
from rulekeeper.games.tenpenny.components import MONEY_ICONS, TRACK_ICONS, TREE
from rulekeeper.games.tenpenny.picture import emblems, legend
from rulekeeper.games.tenpenny.picture.legend import COLOURS, Highlight, Piece
from rulekeeper.games.tenpenny.v1 import view_pb2 as pb

CELL = 34
MARGIN = 22
"""The room for the coordinates."""

_GRASS = ("#c3dfa0", "#b5d690")
_HEDGE = "#6f9a55"


def park_figure(park: pb.Park, highlight: Highlight) -> Figure:
    def shifted(cells: Cells) -> Cells:
        return frozenset((x - park.left, y - 1) for x, y in cells)

    land = Figure(park.width * CELL, park.height * CELL)
    _lawn(land, _marks(park.rows), [shifted(legend.area_of(each)) for each in park.boards], CELL)
    for x, y in sorted(shifted(highlight.cleared)):
        emblems.stump(land, (x + 0.5) * CELL, (y + 0.5) * CELL, CELL)
    touched = highlight.cleared | highlight.board
    for place, (letter, placed) in enumerate(legend.lettered(park)):
        cells = legend.cells_of(placed.cells)
        _building(land, shifted(cells), legend.kind_of(legend.piece_of(placed)), letter)
        if place == highlight.tile:
            touched = cells
    if touched:
        spotlight(land, outline(shifted(touched), CELL, 0, 7))

    whole = Figure(land.width + MARGIN + 3, land.height + MARGIN + 3)
    for column in range(park.width):
        across = MARGIN + (column + 0.5) * CELL
        whole.text(str(park.left + column), across, 9, 13, anchor="middle", fill=MUTED, bold=True)
    for row in range(park.height):
        down = MARGIN + (row + 0.5) * CELL
        whole.text(str(row + 1), MARGIN - 7, down, 13, anchor="end", fill=MUTED, bold=True)
    whole.place(land, MARGIN, MARGIN)
    return whole


def face_figure(rows: Sequence[str], size: float) -> Figure:
    face = Figure(len(rows[0]) * size, len(rows) * size)
    marks = _marks(rows)
    _lawn(face, marks, [frozenset(marks)], size)
    return face


def shape_figure(piece: Piece, size: float) -> Figure:
    """A tile that is still to be placed, with its cells marked so that they can be counted."""
    cells, colour = cells_marked(piece.shape), COLOURS[legend.kind_of(piece)]
    width, height = extent(cells)
    shape = Figure(width * size, height * size + 1)
    tile(shape, cells, size, colour)
    _studs(shape, in_reading_order(cells), size, colour)
    return shape


def _marks(rows: Sequence[str]) -> dict[Cell, str]:
    return {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != " "}


def _lawn(figure: Figure, marks: Mapping[Cell, str], boards: list[Cells], size: float) -> None:
    edges = "".join(outline(board, size) for board in boards)
    darker = (f"M{x * size} {y * size}h{size}v{size}h-{size}z" for x, y in marks if (x + y) % 2)
    figure.path(edges, fill=_GRASS[0])
    figure.path("".join(darker), fill=_GRASS[1])
    figure.path(edges, fill="none", stroke=_HEDGE, stroke_width=size / 16)
    for (column, row), mark in marks.items():
        x, y = (column + 0.5) * size, (row + 0.5) * size
        if mark == TREE:
            emblems.tree(figure, x, y, size * 0.85)
        elif mark in MONEY_ICONS:
            emblems.coin(figure, f"${MONEY_ICONS[mark]}", x, y, max(size * 0.68, 14))
        elif mark in TRACK_ICONS:
            emblems.track_emblem(figure, TRACK_ICONS[mark], x, y, max(size * 0.68, 14))


def _building(land: Figure, cells: Cells, kind: str, letter: str) -> None:
    """A tile shows its letter on its first cell, and its deck's emblem on the others."""
    tile(land, cells, CELL, COLOURS[kind])
    (x, y), *others = [((x + 0.5) * CELL, (y + 0.5) * CELL) for x, y in in_reading_order(cells)]
    land.circle(x, y, 11, fill=WHITE, fill_opacity=0.85)
    land.text(letter, x, y, 15, anchor="middle", bold=True)
    for x, y in others:
        emblems.kind_emblem(land, kind, x, y, 19)


def _studs(figure: Figure, cells: list[Cell], size: float, colour: str) -> None:
    dots = "".join(f"M{(x + 0.5) * size:g} {(y + 0.5) * size:g}h.1" for x, y in cells)
    figure.path(dots, stroke=blend(colour, INK, 0.3), stroke_width=size * 0.28)
