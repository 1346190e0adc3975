"""The default figure, for a game without `draw_figure`: its text picture in a monospace font."""

from collections.abc import Sequence

from rulekeeper.engine.drawing.figure import Figure
from rulekeeper.engine.drawing.furniture import panel
from rulekeeper.engine.drawing.styled import Line, Span, width_of
from rulekeeper.engine.drawing.text_layout import columns
from rulekeeper.engine.drawing.theme import INK, MONOSPACE, MUTED

_FONT_SIZE = 15
_COLUMN_WIDTH = 9.2
_ROW_HEIGHT = 21
_MIN_COLUMNS = 60


def text_figure(lines: Sequence[Line]) -> Figure:
    figure = Figure(
        _COLUMN_WIDTH * max([_MIN_COLUMNS, *map(width_of, lines)]), _ROW_HEIGHT * len(lines)
    )
    for row, spans in enumerate(lines):
        column = 0
        for span in spans:
            _draw_span(figure, span, column, row * _ROW_HEIGHT)
            column += span.width
    return panel(figure)


def _draw_span(figure: Figure, span: Span, column: int, top: float) -> None:
    """Each word is placed by itself, since SVG would collapse the spaces between them."""
    if span.background:
        figure.rect(
            column * _COLUMN_WIDTH,
            top,
            span.width * _COLUMN_WIDTH,
            _ROW_HEIGHT,
            fill=span.background,
        )
    fill = span.colour or (MUTED if span.dim else INK)
    for word in span.text.split(" "):
        x, room = column * _COLUMN_WIDTH, columns(word) * _COLUMN_WIDTH
        figure.text(
            word,
            x,
            top + _ROW_HEIGHT / 2,
            _FONT_SIZE,
            fit=room,
            fill=fill,
            bold=span.bold,
            font=MONOSPACE,
        )
        column += columns(word) + 1
