"""The SVG picture: the board, the two players and the supply."""

from collections.abc import Sequence

from rulekeeper.engine.drawing import furniture
from rulekeeper.engine.drawing.figure import Figure, beside, stack
from rulekeeper.engine.drawing.furniture import GAP, PADDING
from rulekeeper.engine.drawing.outlines import outline
from rulekeeper.engine.drawing.theme import CARD, EDGE, INK, MUTED, WHITE, blend
from rulekeeper.engine.grid import Cells, cells_marked, extent
from rulekeeper.games.lits.picture import legend
from rulekeeper.games.lits.picture.legend import LitsScene

_CELL = 46
_RIM = 30
_SIDEBAR = 232 - 2 * PADDING
_WOOD = "#5b4636"
_SQUARES = ("#fbf5e6", "#f3ead4")
_SYMBOLS = {"X": "M6 6l12 12M18 6L6 18", "O": "M12 5a7 7 0 0 1 0 14a7 7 0 0 1 0-14z"}


def draw_figure(scene: LitsScene) -> Figure:
    board = _board(scene)
    players = stack((_player(scene, seat, symbol) for seat, symbol in legend.sides(scene)), GAP)
    supply = furniture.panel(
        _supply(scene), scene.say("supply"), height=board.height - players.height - GAP
    )
    body = beside([board, stack([players, supply], GAP)], GAP + 4)
    offer = None
    if scene.view.can_swap and not scene.status.over:
        offer = Figure(body.width)
        text = scene.say("may_swap", name=scene.name(2))
        offer.height = offer.paragraph(text, 34, 0, body.width - 34, 15, bold=True)
    return stack([body, furniture.last_move_note(legend.last_move(scene), body.width), offer], GAP)


def _board(scene: LitsScene) -> Figure:
    side = len(legend.COLUMNS) * _CELL + 2 * _RIM
    board = Figure(side, side)
    board.rect(0, 0, side, side, 14, fill=_WOOD)
    for index, column in enumerate(legend.COLUMNS):
        along = _RIM + (index + 0.5) * _CELL
        for across in (_RIM / 2, side - _RIM / 2):
            board.text(column, along, across - 1, 15, anchor="middle", fill=_SQUARES[1], bold=True)
            board.text(
                str(index + 1), across, along, 14, anchor="middle", fill=_SQUARES[1], bold=True
            )
    board.place(_squares(scene.view.rows), _RIM, _RIM)
    board.place(_pieces(scene), _RIM, _RIM)
    return board


def _squares(rows: Sequence[str]) -> Figure:
    side = len(legend.COLUMNS) * _CELL
    squares = Figure(side, side)
    squares.rect(0, 0, side, side, fill=_SQUARES[0])
    darker = "".join(
        f"M{x * _CELL} {y * _CELL}h{_CELL}v{_CELL}h-{_CELL}z"
        for y in range(len(rows))
        for x in range(y % 2, len(legend.COLUMNS), 2)
    )
    squares.path(darker, fill=_SQUARES[1], stroke=EDGE, stroke_width=0.7)
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            if mark in _SYMBOLS:
                colour = legend.SYMBOL_COLOURS[mark] or INK
                _symbol(squares, mark, (x + 0.5) * _CELL, (y + 0.5) * _CELL, colour)
    return squares


def _pieces(scene: LitsScene) -> Figure:
    pieces = Figure(0)
    for piece in scene.view.pieces:
        shape, cells = legend.letter_of(piece.shape), _cells(piece.cells)
        colour = legend.SHAPE_COLOURS[shape]
        furniture.tile(pieces, cells, _CELL, colour)
        for x, y in sorted(cells):
            across, down = (x + 0.5) * _CELL, (y + 0.5) * _CELL
            pieces.rect(across - 14, down - 14, 28, 28, 7, fill=blend(colour, WHITE, 0.25))
            ink = blend(colour, INK, 0.65)
            pieces.text(shape, across, down, 16, anchor="middle", fill=ink, bold=True)
    if latest := legend.last_cells(scene):
        furniture.spotlight(pieces, outline(_cells(latest), _CELL, 1, 10))
    return pieces


def _player(scene: LitsScene, seat: int, symbol: str) -> Figure:
    card = Figure(_SIDEBAR, 74)
    card.text(scene.name(seat), 0, 9, 17, fit=_SIDEBAR, bold=True)
    card.circle(22, 51, 22, fill=legend.SYMBOL_COLOURS[symbol] or INK)
    _symbol(card, symbol, 22, 51, WHITE)
    card.text(str(scene.total(seat)), 54, 51, 36, bold=True)
    standing = furniture.standing_pill(scene, seat)
    card.place(standing, _SIDEBAR - standing.width, 52)
    if seat in scene.names:
        label = scene.stock("seat", seat=seat)
        card.text(label, _SIDEBAR, 38, 12, fit=90, anchor="end", fill=MUTED)
    return furniture.panel(card, lit=seat in (*scene.status.to_move, *scene.status.winners))


def _supply(scene: LitsScene) -> Figure:
    size, pitch = 17, 58
    supply = Figure(_SIDEBAR, pitch * len(scene.view.supply))
    kinds = {kind.shape: kind for kind in scene.components.tetrominoes}
    for index, stock in enumerate(scene.view.supply):
        shape, middle = legend.letter_of(stock.shape), (index + 0.5) * pitch
        cells = cells_marked(kinds[stock.shape].rows)
        width, height = extent(cells)
        sample = Figure(width * size, height * size)
        furniture.tile(sample, cells, size, legend.SHAPE_COLOURS[shape] if stock.count else EDGE)
        supply.text(shape, 8, middle, 17, anchor="middle", bold=True)
        supply.place(sample, 60 - sample.width / 2, middle - sample.height / 2)
        for pip in range(kinds[stock.shape].count):
            fill, stroke = (INK, INK) if pip < stock.count else (CARD, "#b5aa92")
            supply.circle(114 + pip * 14, middle, 4.5, fill=fill, stroke=stroke)
        supply.text(str(stock.count), _SIDEBAR, middle, 20, anchor="end", bold=True)
    return supply


def _symbol(figure: Figure, symbol: str, x: float, y: float, colour: str) -> None:
    figure.icon(_SYMBOLS[symbol], x, y, 34, fill="none", stroke=colour, stroke_width=3)


def _cells(names: Sequence[str]) -> Cells:
    return frozenset((legend.COLUMNS.index(name[0]), int(name[1:]) - 1) for name in names)
