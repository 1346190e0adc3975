"""SVG figures: shapes and text in a box, which can be placed inside one another."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from html import escape
from typing import Literal

from rulekeeper.engine.drawing.text_layout import ems, sanitize, shorten, wrap
from rulekeeper.engine.drawing.theme import INK, MONOSPACE

Anchor = Literal["start", "middle", "end"]
Value = str | float | None

_LEADING = 1.4
_MIDDLE_TO_BASELINE = 0.35
_MIN_FONT_SCALE = 0.8
_BOLD_WIDTH_FACTOR = 1.07
_MONOSPACE_EMS = 0.61


class Figure:
    """A builder for an SVG fragment, with its origin at the top left.

    Keyword arguments become SVG attributes, with `stroke_width` for `stroke-width`.
    All text and every attribute is escaped here, so a game never handles markup.
    """

    def __init__(self, width: float, height: float = 0) -> None:
        self.width = width
        self.height = height
        self._parts: list[str] = []

    @property
    def markup(self) -> str:
        return "".join(self._parts)

    def rect(
        self, x: float, y: float, width: float, height: float, radius: float = 0, **paint: Value
    ) -> None:
        self._add("rect", x=x, y=y, width=width, height=height, rx=radius or None, **paint)

    def circle(self, x: float, y: float, radius: float, **paint: Value) -> None:
        self._add("circle", cx=x, cy=y, r=radius, **paint)

    def line(self, x1: float, y1: float, x2: float, y2: float, **paint: Value) -> None:
        self._add("line", x1=x1, y1=y1, x2=x2, y2=y2, **paint)

    def path(self, outline: str, **paint: Value) -> None:
        self._add("path", d=outline, **paint)

    def icon(self, outline: str, x: float, y: float, size: float, **paint: Value) -> None:
        """Draw a path that was designed on a 24 by 24 square, centred on a point."""
        corner = f"{number(x - size / 2)} {number(y - size / 2)}"
        self.path(outline, transform=f"translate({corner}) scale({size / 24:.3g})", **paint)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 14,
        *,
        fit: float | None = None,
        anchor: Anchor = "start",
        fill: str = INK,
        bold: bool = False,
        font: str | None = None,
    ) -> float:
        """Write one line whose middle is at height `y`, and return its width.

        Text wider than `fit` shrinks a little, and then is cut short. Give a `fit` for
        any text that comes from a pack, a player or a translator.
        """
        text = sanitize(text)
        measure = partial(text_width, bold=bold, font=font)
        if fit is not None and measure(text, size) > max(fit, 0):
            size = max(size * _MIN_FONT_SCALE, size * fit / measure(text, size) - 0.05)
            text = shorten(text, fit, partial(measure, size=size))
        if not text:
            return 0
        markup = element(
            "text",
            escape(text),
            x=x,
            y=y + size * _MIDDLE_TO_BASELINE,
            font_size=size,
            font_weight="bold" if bold else None,
            font_family=font,
            text_anchor=None if anchor == "start" else anchor,
            fill=fill,
        )
        if fit is not None and not text.isascii():
            # A few characters are ten times as wide as any estimate. An inner svg clips them.
            left = x - fit * {"start": 0, "middle": 0.5, "end": 1}[anchor]
            box = {"x": left - 2, "y": y - size, "width": fit + 4, "height": size * 2}
            markup = element("svg", markup, viewBox=" ".join(map(number, box.values())), **box)
        self._parts.append(markup)
        return measure(text, size)

    def paragraph(
        self,
        text: str,
        x: float,
        top: float,
        width: float,
        size: float = 14,
        *,
        fill: str = INK,
        bold: bool = False,
    ) -> float:
        """Wrap a text below `top`, and return the height at which it ends."""
        for row in wrap(text, width, partial(text_width, size=size, bold=bold)):
            self.text(row, x, top + size * _LEADING / 2, size, fit=width, fill=fill, bold=bold)
            top += size * _LEADING
        return top

    def place(self, other: "Figure", x: float = 0, y: float = 0, scale: float = 1) -> None:
        transform = f"translate({number(x)} {number(y)})"
        if scale != 1:
            transform += f" scale({scale:.3g})"
        self._parts.append(element("g", other.markup, transform=transform))

    def _add(self, tag: str, **attributes: Value) -> None:
        self._parts.append(element(tag, "", **attributes))


def stack(figures: Iterable[Figure | None], gap: float) -> Figure:
    """Place figures one below another. None takes no room."""
    whole = Figure(0, -gap)
    for figure in filter(None, figures):
        whole.place(figure, 0, whole.height + gap)
        whole.width = max(whole.width, figure.width)
        whole.height += gap + figure.height
    whole.height = max(whole.height, 0)
    return whole


def beside(figures: Sequence[Figure], gap: float) -> Figure:
    """Place figures from left to right, with their tops level."""
    whole = Figure(-gap, max(figure.height for figure in figures))
    for figure in figures:
        whole.place(figure, whole.width + gap)
        whole.width += gap + figure.width
    return whole


def flow(figures: Iterable[Figure], width: float, gap: float, row_gap: float) -> Figure:
    """Place figures from left to right, starting a new row whenever one is full."""
    rows: list[list[Figure]] = []
    used = width
    for figure in figures:
        used += gap + figure.width
        if used > width + 0.01:
            rows.append([])
            used = figure.width
        rows[-1].append(figure)
    whole = stack((beside(row, gap) for row in rows), row_gap)
    whole.width = width
    return whole


def shrunk(figure: Figure, width: float, height: float = float("inf")) -> Figure:
    """A figure scaled down, if need be, to fit a box."""
    scale = min(1, width / figure.width, height / figure.height)
    whole = Figure(figure.width * scale, figure.height * scale)
    whole.place(figure, scale=scale)
    return whole


def text_width(text: str, size: float, *, bold: bool = False, font: str | None = None) -> float:
    if font == MONOSPACE:
        return size * ems(text, narrow=_MONOSPACE_EMS)
    return size * ems(text) * (_BOLD_WIDTH_FACTOR if bold else 1)


def element(tag: str, markup: str, **attributes: Value) -> str:
    """Wrap markup that is already escaped."""
    written = "".join(
        [_attribute(name, value) for name, value in attributes.items() if value is not None]
    )
    return f"<{tag}{written}>{markup}</{tag}>" if markup else f"<{tag}{written}/>"


@lru_cache(maxsize=8192)
def _attribute(name: str, value: str | float) -> str:
    text = escape(value) if isinstance(value, str) else number(value)
    return f' {name.replace("_", "-")}="{text}"'


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
