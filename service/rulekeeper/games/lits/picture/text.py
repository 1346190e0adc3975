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
from rulekeeper.games.lits.picture.legend import (
    COLUMNS,
    SHAPE_COLOURS,
    SYMBOL_COLOURS,
    LitsScene,
    last_cells,
    last_move,
    letter_of,
    sides,
)

_ON_PIECE = "#10141c"


def draw_text(scene: LitsScene) -> list[Line]:
    board = flowed([_board(scene), [(), *_supply(scene)]])
    players = table(
        (
            [
                Span(symbol, SYMBOL_COLOURS[symbol], bold=True),
                scene.name_and_seat(seat),
                Span(str(scene.total(seat)), bold=True),
                scene.standing(seat),
            ]
            for seat, symbol in sides(scene)
        ),
        right={2},
    )
    notes = paragraph(last_move(scene), "[ ] " if last_cells(scene) else "")
    if scene.view.can_swap and not scene.status.over:
        notes += paragraph(scene.say("may_swap", name=scene.name(2)))
    return sections(board, players, notes)


def _board(scene: LitsScene) -> list[Line]:
    latest = last_cells(scene)
    rows = [line(Span("   " + "".join(f" {column} " for column in COLUMNS), dim=True))]
    for number, marks in enumerate(scene.view.rows, 1):
        cells = (
            _cell(mark, f"{column}{number}" in latest)
            for column, mark in zip(COLUMNS, marks, strict=True)
        )
        rows.append(line(Span(f"{number:>2} ", dim=True), *cells))
    return rows


def _cell(mark: str, latest: bool) -> Span:
    """Symbols are small and pieces are capitals, so that the pieces stand out with no colour."""
    if mark == ".":
        return Span(" . ", dim=True)
    if mark in SYMBOL_COLOURS:
        return Span(f" {mark.lower()} ", SYMBOL_COLOURS[mark], bold=True)
    shape = mark.upper()
    return Span(f"[{shape}]" if latest else f" {shape} ", _ON_PIECE, SHAPE_COLOURS[shape], latest)


def _supply(scene: LitsScene) -> list[Line]:
    return [
        line(Span(shorten(scene.say("supply"), 40), dim=True)),
        *(
            line(_cell(letter_of(stock.shape).lower(), latest=False), f" {stock.count}")
            for stock in scene.view.supply
        ),
    ]
