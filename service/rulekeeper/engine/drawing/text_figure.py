"""Sets a text picture as a figure, for a game that draws no figure of its own."""

from collections.abc import Sequence

from rulekeeper.engine.drawing.figure import Figure
from rulekeeper.engine.drawing.furniture import panel
from rulekeeper.engine.drawing.styled import Line, Span, width_of
from rulekeeper.engine.drawing.text_layout import columns
from rulekeeper.engine.drawing.theme import INK, MONOSPACE, MUTED

_SIZE = 15
_COLUMN = 9.2
_ROW = 21
_MIN_COLUMNS = 60


def typewrite(lines: Sequence[Line]) -> Figure:
    sheet = Figure(_COLUMN * max([_MIN_COLUMNS, *map(width_of, lines)]), _ROW * len(lines))
    for row, spans in enumerate(lines):
        column = 0
        for span in spans:
            _type_span(sheet, span, column, row * _ROW)
            column += span.width
    return panel(sheet)


def _type_span(sheet: Figure, span: Span, column: int, top: float) -> None:
    """Each word is placed by itself, since SVG would collapse the spaces between them."""
    if span.background:
        sheet.rect(column * _COLUMN, top, span.width * _COLUMN, _ROW, fill=span.background)
    fill = span.colour or (MUTED if span.dim else INK)
    for word in span.text.split(" "):
        x, room = column * _COLUMN, columns(word) * _COLUMN
        sheet.text(
            word, x, top + _ROW / 2, _SIZE, fit=room, fill=fill, bold=span.bold, font=MONOSPACE
        )
        column += columns(word) + 1
