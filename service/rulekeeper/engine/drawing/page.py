"""The SVG document around a game's figure."""

from html import escape
from typing import NamedTuple

from rulekeeper.engine.drawing.figure import Figure, element, number
from rulekeeper.engine.drawing.text_layout import sanitize
from rulekeeper.engine.drawing.theme import GOLD, NIGHT, PAPER, SANS, SERIF, WHITE

_MARGIN = 20
_CORNER = 16
_BANNER = 60


class Captions(NamedTuple):
    title: str
    headline: str
    remark: str
    description: str
    """What a screen reader says in place of the picture."""
    language: str


def svg_document(figure: Figure, captions: Captions) -> str:
    """Frame a figure. The result has no script, style, id or reference to anything outside it."""
    banner = _banner(captions, figure.width)
    page = Figure(figure.width + 2 * _MARGIN, round(banner.height + figure.height + 2 * _MARGIN))
    width, height, r = page.width, page.height, _CORNER
    page.rect(0, 0, width, height, r, fill=PAPER)
    page.path(
        f"M0 {number(banner.height)}V{r}a{r} {r} 0 0 1 {r} -{r}H{number(width - r)}"
        f"a{r} {r} 0 0 1 {r} {r}V{number(banner.height)}z",
        fill=NIGHT,
    )
    page.rect(0, banner.height, width, 3, fill=GOLD)
    # A grey border keeps the picture's edge visible on both dark and light pages.
    page.rect(0.5, 0.5, width - 1, height - 1, r, fill="none", stroke="#8b8f98", opacity=0.6)
    page.place(banner, _MARGIN)
    page.place(figure, _MARGIN, banner.height + _MARGIN + 1)
    return element(
        "svg",
        element("title", escape(sanitize(captions.title)))
        + element("desc", escape(sanitize(captions.description)))
        + page.markup,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {number(width)} {number(height)}",
        role="img",
        font_family=SANS,
        stroke_linecap="round",
        stroke_linejoin="round",
        **{"xml:lang": captions.language},
    )


def _banner(captions: Captions, width: float) -> Figure:
    banner = Figure(width, _BANNER)
    middle = _BANNER / 2 + 1
    banner.text(captions.title, 0, middle, 26, fit=width * 0.4, fill=WHITE, bold=True, font=SERIF)
    banner.text(
        captions.headline, width, middle, 18, fit=width * 0.56, anchor="end", fill=GOLD, bold=True
    )
    if captions.remark:
        banner.text(captions.remark, width, _BANNER - 2, 15, fit=width, anchor="end", fill=WHITE)
        banner.height += 20
    return banner
