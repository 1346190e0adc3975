"""Ready-made panels, badges and tiles that give every game's picture the same style."""

from collections.abc import Collection, Sequence
from typing import Any

from rulekeeper.engine.drawing import theme
from rulekeeper.engine.drawing.figure import Figure, beside, text_width
from rulekeeper.engine.drawing.outlines import outline
from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.engine.grid import Cell

GAP = 14
PADDING = 14

_TICK = "M6.5 12.5l4 4 7-8.5"
_HEADING_HEIGHT = 26


def panel(content: Figure, heading: str = "", *, height: float = 0, lit: bool = False) -> Figure:
    """Put a figure on a card, PADDING wider on each side. `lit` highlights its border."""
    top = PADDING + (_HEADING_HEIGHT if heading else 0)
    card = Figure(content.width + 2 * PADDING, max(height, top + content.height + PADDING))
    stroke, weight = (theme.NIGHT, 2.5) if lit else (theme.EDGE, 1)
    card.rect(
        0, 0, card.width, card.height, 12, fill=theme.CARD, stroke=stroke, stroke_width=weight
    )
    card.text(heading, PADDING, PADDING + 7, 14, fit=content.width, fill=theme.MUTED, bold=True)
    card.place(content, PADDING, top)
    return card


def panels(contents: Sequence[tuple[Figure, str]]) -> Figure:
    """A row of panels of one height, from figures and their headings."""
    height = max(panel(content, heading).height for content, heading in contents)
    return beside([panel(content, heading, height=height) for content, heading in contents], GAP)


def pill(
    text: str, fill: str = theme.NIGHT, ink: str = theme.WHITE, *, widest: float = 110
) -> Figure:
    badge = Figure(min(widest, text_width(text, 12, bold=True) + 18), 20)
    badge.rect(0, 0, badge.width, 20, 10, fill=fill)
    badge.text(
        text, badge.width / 2, 10, 12, fit=badge.width - 12, anchor="middle", fill=ink, bold=True
    )
    return badge


def standing_pill(scene: Scene[Any, Any], seat: int) -> Figure:
    """A badge for a seat that is to move, has won or has left. Empty for any other seat."""
    if not (standing := scene.standing(seat)):
        return Figure(0)
    if seat in scene.status.winners:
        return pill(standing, theme.GOLD, theme.INK)
    return pill(standing, theme.MUTED if seat in scene.absences else theme.NIGHT)


def seat_disc(figure: Figure, seat: int, x: float, y: float, radius: float = 11) -> None:
    figure.circle(x, y, radius, fill=theme.seat_colour(seat), stroke=theme.WHITE, stroke_width=1.5)
    figure.text(str(seat), x, y, radius * 1.2, anchor="middle", fill=theme.WHITE, bold=True)


def tick_box(figure: Figure, x: float, y: float, ticked: bool, size: float = 20) -> None:
    if ticked:
        figure.circle(x, y, size / 2, fill=theme.GOOD)
        figure.icon(_TICK, x, y, size, fill="none", stroke=theme.WHITE, stroke_width=3)
    else:
        figure.circle(x, y, size / 2 - 1, fill=theme.CARD, stroke="#a89e88", stroke_width=1.5)


def tile(figure: Figure, cells: Collection[Cell], size: float, colour: str) -> None:
    """Draw a thick tile on a grid whose cell (0, 0) is at the figure's origin."""
    shape = outline(cells, size, size * 0.05, size * 0.2)
    side = theme.blend(colour, theme.INK, 0.45)
    figure.path(shape, fill=side, transform=f"translate(0 {size * 0.06:.1f})")
    figure.path(shape, fill=colour, stroke=side, stroke_width=min(1.2, size / 14))


def spotlight(figure: Figure, shape: str) -> None:
    """Highlight what the last move touched, with a heavy double line along a path."""
    figure.path(shape, fill="none", stroke=theme.INK, stroke_width=6)
    figure.path(shape, fill="none", stroke=theme.WHITE, stroke_width=2)


def box(x: float, y: float, width: float, height: float, radius: float) -> str:
    """A rounded rectangle as a path, for `spotlight`."""
    across, down, r = width - 2 * radius, height - 2 * radius, radius
    arc = f"a{r:g} {r:g} 0 0 1 "
    return (
        f"M{x + r:g} {y:g}h{across:g}{arc}{r:g} {r:g}v{down:g}{arc}{-r:g} {r:g}"
        f"h{-across:g}{arc}{-r:g} {-r:g}v{-down:g}{arc}{r:g} {-r:g}z"
    )


def last_move_note(text: str, width: float) -> Figure | None:
    """The caption of the last move, beside a sample of the mark that `spotlight` makes."""
    if not text:
        return None
    note = Figure(width)
    spotlight(note, box(4, 2, 17, 17, 4))
    note.height = note.paragraph(text, 34, 0, width - 34, 15)
    return note
