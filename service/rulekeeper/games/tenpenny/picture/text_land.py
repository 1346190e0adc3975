"""Land in plain characters: a park with its tiles, one face of a board, or a tile's shape."""

from collections.abc import Sequence

from rulekeeper.engine.drawing.styled import PAGE_COLUMNS, Line, Span, line, padded, sections
from rulekeeper.engine.grid import Cell
from rulekeeper.games.tenpenny.components import MONEY_ICONS, TRACK_ICONS, TREE
from rulekeeper.games.tenpenny.picture import legend
from rulekeeper.games.tenpenny.picture.legend import COLOURS, TRACK_COLOURS, Highlight, Piece
from rulekeeper.games.tenpenny.v1 import view_pb2 as pb

_ON_TILE = "#10141c"
_TREE = "#3a9a4c"
_MONEY = "#b5850f"
_ROW_LABEL = 3


def park_lines(park: pb.Park, highlight: Highlight) -> list[Line]:
    """A park too wide for the page goes on in a second band."""
    marks = legend.marks_of(park)
    cells = {cell: _printed(mark, cell in highlight.cleared) for cell, mark in marks.items()}
    for place, (letter, tile) in enumerate(legend.lettered(park)):
        shown = tile_letter(letter, legend.piece_of(tile), latest=place == highlight.tile)
        cells |= dict.fromkeys(legend.cells_of(tile.cells), shown)

    columns = range(park.left, park.left + park.width)
    size = 3 if columns[0] > -10 and columns[-1] < 100 else 4
    most = (PAGE_COLUMNS - _ROW_LABEL) // size
    bands = (columns[start : start + most] for start in range(0, len(columns), most))
    return sections(*(_band(cells, band, park.height, size) for band in bands))


def _band(cells: dict[Cell, Span], columns: range, height: int, size: int) -> list[Line]:
    heading = "".join(f"{x:>2}".ljust(size) for x in columns)
    rows = [line(" " * _ROW_LABEL, Span(heading, dim=True))]
    for y in range(1, height + 1):
        row = (padded(cells.get((x, y), ""), size) for x in columns)
        rows.append(line(Span(f"{y:>2} ", dim=True), *row))
    return rows


def tile_letter(letter: str, piece: Piece, *, latest: bool = False) -> Span:
    text = f"[{letter}]" if latest else f" {letter} "
    return Span(text, _ON_TILE, COLOURS[legend.kind_of(piece)], bold=latest)


def face_lines(rows: Sequence[str]) -> list[Line]:
    return [line(*map(_printed, row)) for row in rows]


def shape_lines(piece: Piece) -> list[Line]:
    filled = Span("[]", _ON_TILE, COLOURS[legend.kind_of(piece)])
    return [line(*(filled if mark == "#" else "  " for mark in row)) for row in piece.shape]


def _printed(mark: str, cleared: bool = False) -> Span:
    if mark == TREE:
        return Span(" ^ ", _TREE, bold=True)
    if mark in MONEY_ICONS:
        return Span(f"${MONEY_ICONS[mark]} ", _MONEY, bold=True)
    if mark in TRACK_ICONS:
        return Span(f"+{mark} ", TRACK_COLOURS[TRACK_ICONS[mark]], bold=True)
    return Span("[.]", bold=True) if cleared else Span(" . ", dim=True)
