"""Plays games to draw, and reads the pictures back."""

from functools import cache
from xml.etree import ElementTree

from rulekeeper.bots import choose_move
from rulekeeper.conformance.pictures import check_svg, check_text
from rulekeeper.engine.drawing.figure import text_width
from rulekeeper.engine.pictures import PictureContext, draw_svg, draw_text
from rulekeeper.engine.randomness import Random
from tests.support.playing import installed, play, start

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "<b>&amp;\"'${seat}]]>\x1b[31m\x07\x9b\u202e\u2066\r\n\ufffe"
"""Markup, a placeholder, terminal escapes, direction overrides, and what XML forbids."""


def continued(match, moves=10_000):
    """The match, and what it becomes after each greedy move."""
    random = Random.seeded(1)
    matches = [match]
    while not match.over and len(matches) <= moves:
        seat = match.to_move[0]
        match = play(match, choose_move(match, seat, "greedy", random), seat=seat)
        matches.append(match)
    return matches


@cache
def whole_game(game, players=0):
    return continued(start(game, players))


def text_of(match, seat=0, language="en", **context):
    voice = installed().catalogue.voice(language)
    picture = draw_text(match, seat, voice, PictureContext(**context)).plain
    check_text(picture)
    assert all(row.replace("\u200e", "").isprintable() for row in picture.split("\n"))
    return picture


def svg_of(match, seat=0, language="en", **context):
    picture = draw_svg(
        match, seat, installed().catalogue.voice(language), PictureContext(**context)
    )
    check_svg(picture)
    root = ElementTree.fromstring(picture)
    for words, left, right, y in _placed_words(root, 0, 0, 1):
        assert 0 <= left <= right <= float(root.get("width")), words
        assert 0 <= y <= float(root.get("height")), words
    return root


def words_in(svg):
    return [text.text for text in svg.iter(f"{SVG}text")]


def spotlights_in(svg):
    """The paths that mark the last move, without the sample beside its caption."""
    marks = [path for path in svg.iter(f"{SVG}path") if path.get("stroke-width") == "6"]
    return [path.get("d") for path in marks if path.get("stroke") == "#232a38"][:-1]


def _placed_words(element, x, y, scale):
    for child in element:
        if child.tag == f"{SVG}text":
            size, bold = float(child.get("font-size")), child.get("font-weight") == "bold"
            width = text_width(child.text, size, bold=bold, font=child.get("font-family"))
            before = {None: 0, "middle": 0.5, "end": 1}[child.get("text-anchor")] * width
            left = x + scale * (float(child.get("x")) - before)
            yield child.text, left, left + scale * width, y + scale * float(child.get("y"))
        elif child.tag == f"{SVG}g":
            numbers = child.get("transform").replace("translate(", "").replace("scale(", "")
            across, down, factor = map(float, [*numbers.replace(")", "").split(), "1"][:3])
            yield from _placed_words(child, x + scale * across, y + scale * down, scale * factor)
        elif child.tag == f"{SVG}svg":
            yield from _placed_words(child, x, y, scale)
