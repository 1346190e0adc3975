"""The text picture."""

from rulekeeper.engine.drawing.styled import (
    Line,
    Span,
    flowed,
    line,
    paragraph,
    sections,
    table,
)
from rulekeeper.engine.drawing.text_layout import shorten
from rulekeeper.games.lits.picture import legend
from rulekeeper.games.lits.picture.legend import LitsScene

_ON_PIECE = "#10141c"


def draw_text(scene: LitsScene) -> list[Line]:
    board = flowed([_board(scene), [(), *_supply(scene)]])
    players = table(
        (
            [
                Span(symbol, legend.SYMBOL_COLOURS[symbol], bold=True),
                scene.name_and_seat(seat),
                Span(str(scene.total(seat)), bold=True),
                scene.standing(seat),
            ]
            for seat, symbol in legend.sides(scene)
        ),
        right={2},
    )
    notes = paragraph(legend.last_move(scene), "[ ] " if legend.last_cells(scene) else "")
    if scene.view.can_swap and not scene.status.over:
        notes += paragraph(scene.say("may_swap", name=scene.name(2)))
    return sections(board, players, notes)


def _board(scene: LitsScene) -> list[Line]:
    latest = legend.last_cells(scene)
    rows = [line(Span("   " + "".join(f" {column} " for column in legend.COLUMNS), dim=True))]
    for number, marks in enumerate(scene.view.rows, 1):
        cells = (
            _cell(mark, f"{column}{number}" in latest)
            for column, mark in zip(legend.COLUMNS, marks, strict=True)
        )
        rows.append(line(Span(f"{number:>2} ", dim=True), *cells))
    return rows


def _cell(mark: str, latest: bool) -> Span:
    """Symbols are small and pieces are capitals, so that the pieces stand out with no colour."""
    if mark == ".":
        return Span(" . ", dim=True)
    if mark in legend.SYMBOL_COLOURS:
        return Span(f" {mark.lower()} ", legend.SYMBOL_COLOURS[mark], bold=True)
    shape = mark.upper()
    return Span(
        f"[{shape}]" if latest else f" {shape} ", _ON_PIECE, legend.SHAPE_COLOURS[shape], latest
    )


def _supply(scene: LitsScene) -> list[Line]:
    return [
        line(Span(shorten(scene.say("supply"), 40), dim=True)),
        *(
            line(_cell(legend.letter_of(stock.shape).lower(), latest=False), f" {stock.count}")
            for stock in scene.view.supply
        ),
    ]
