"""The tokens and counters, as figures."""

from rulekeeper.engine.drawing.figure import Figure
from rulekeeper.engine.drawing.furniture import box, spotlight
from rulekeeper.engine.drawing.theme import CARD, GOLD, INK, NIGHT, WHITE, blend
from rulekeeper.games.injawara.picture.legend import WITHIN_REACH, mdg_colour

TOKEN_WIDTH, TOKEN_HEIGHT = 38, 54

SKULL = (
    "M12 2a9 8.5 0 0 0-5 15.5V21h3v-2h1v2h2v-2h1v2h3v-3.5A9 8.5 0 0 0 12 2z"
    "M8.3 9a2.2 2.2 0 1 0 .01 0zM15.7 9a2.2 2.2 0 1 0 .01 0zM12 13.5l-1.2 2.5h2.4z"
)
_STAR = "M12 3l2.6 6 6.4.6-4.8 4.3 1.4 6.4L12 17l-5.6 3.3 1.4-6.4L3 9.6 9.4 9z"
_EMBLEMS = {
    "economic": "M5 7c0-3.5 14-3.5 14 0S5 10.5 5 7v10c0 3.5 14 3.5 14 0V7M5 12c0 3.5 14 3.5 14 0",
    "professionals": "M12 3.5a3.7 3.7 0 1 0 .01 0zM4.5 20c0-8 15-8 15 0z",
    "materials": "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
    "politics": "M3.5 9L12 3.5 20.5 9zM6.5 12v5M12 12v5M17.5 12v5M4 20h16",
    "justice": "M12 4v16M8 20h8M5 7h14M5 7l-3 7c1 2 5 2 6 0zM19 7l-3 7c1 2 5 2 6 0z",
    "education": "M12 7C10 5 6 5 3 6v12c3-1 7-1 9 1 2-2 6-2 9-1V6c-3-1-7-1-9 1v12",
}


def resource_counter(
    figure: Figure, resource: str, x: float, y: float, *, lit: bool = False
) -> None:
    radius = 17
    figure.circle(x, y + 2, radius, fill="#121a28")
    figure.circle(x, y, radius, fill=NIGHT)
    _emblem(figure, resource, x, y, WHITE)
    if lit:
        reach = radius + 3
        spotlight(figure, box(x - reach, y - reach + 1, 2 * reach, 2 * reach, reach))


def challenge_token(
    mdg: int, resource: str, mark: str = "", *, coming: bool = False, lit: bool = False
) -> Figure:
    """The MDG's number over the resource that it needs. Next round's token is dashed."""
    token = Figure(TOKEN_WIDTH, TOKEN_HEIGHT)
    colour, middle = mdg_colour(mdg), TOKEN_WIDTH / 2
    if coming:
        token.rect(
            0,
            0,
            TOKEN_WIDTH,
            TOKEN_HEIGHT,
            8,
            fill=WHITE,
            fill_opacity=0.4,
            stroke=INK,
            stroke_width=1.5,
            stroke_dasharray="4 4",
        )
    else:
        token.rect(0, 2, TOKEN_WIDTH, TOKEN_HEIGHT, 8, fill=blend(colour, INK, 0.5))
        token.rect(0, 0, TOKEN_WIDTH, TOKEN_HEIGHT, 8, fill=colour)
        token.rect(2.5, 23, TOKEN_WIDTH - 5, TOKEN_HEIGHT - 25.5, 6, fill=CARD)
    ink = blend(colour, INK, 0.3) if coming else WHITE
    token.text(str(mdg), middle, 12, 17, anchor="middle", fill=ink, bold=True)
    _emblem(token, resource, middle, 37, INK)
    if lit:
        spotlight(token, box(-2, -2, TOKEN_WIDTH + 4, TOKEN_HEIGHT + 5, 10))
    if mark:
        mark_badge(token, mark, TOKEN_WIDTH - 3, 1)
    return token


def minus_one_token() -> Figure:
    token = Figure(TOKEN_WIDTH, TOKEN_HEIGHT)
    token.rect(0, 0, TOKEN_WIDTH, TOKEN_HEIGHT, 8, fill=INK)
    token.text("−1", TOKEN_WIDTH / 2, TOKEN_HEIGHT / 2, 21, anchor="middle", fill=WHITE, bold=True)
    return token


def mark_badge(figure: Figure, mark: str, x: float, y: float) -> None:
    figure.circle(x, y, 9, fill=GOLD, stroke=INK, stroke_width=1.2)
    if mark == WITHIN_REACH:
        figure.icon(_STAR, x, y, 15, fill=INK)
    else:
        figure.text(mark, x, y, 14, anchor="middle", bold=True)


def _emblem(figure: Figure, resource: str, x: float, y: float, colour: str) -> None:
    figure.icon(_EMBLEMS[resource], x, y, 22, fill="none", stroke=colour, stroke_width=1.9)
