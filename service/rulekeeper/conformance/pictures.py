"""Checks that a game's pictures are well formed, safe to show, and keep its secrets."""

import re
from xml.etree import ElementTree

from rulekeeper.conformance.assertions import ConformanceError, expect, expect_same
from rulekeeper.engine.catalogue import PLACEHOLDER, Voice
from rulekeeper.engine.drawing.styled import PAGE_COLUMNS
from rulekeeper.engine.drawing.text_layout import columns
from rulekeeper.engine.match import Match
from rulekeeper.engine.pictures import PictureContext, draw_svg, draw_text
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry

_SVG = "{http://www.w3.org/2000/svg}"
_ELEMENTS = {"svg", "title", "desc", "g", "rect", "circle", "line", "path", "text"}
_ACTIVE_ATTRIBUTE = re.compile(r"style|class|id|on.*|.*href", re.IGNORECASE)
_HOSTILE_NAME = "</text><script>&\"'\x00\x1b[2J\u202e\n名前" * 8


def check_position(registry: Registry, match: Match, random: Random) -> None:
    """Draw for one viewer, in one of the game's languages, with names or without."""
    seat = random.below(len(match.seats) + 1)
    languages = sorted(registry.catalogue.texts[f"{match.game.id}.name"])
    voice = registry.catalogue.voice(random.choice(languages))
    context = PictureContext(dict.fromkeys(match.seats, _HOSTILE_NAME) if random.below(2) else {})

    text, svg = pictures = pictures_of(match, seat, voice, context)
    check_text(text)
    check_svg(svg)
    for picture in pictures:
        missing = re.search(rf"\b{re.escape(match.game.id)}\.picture\.[\w.]+", picture)
        missing = missing or PLACEHOLDER.search(picture)
        expect(not missing, f"a picture has no words for {missing and missing[0]}")
    expect_same(
        pictures,
        pictures_of(match.redealt(seat, random), seat, voice, context),
        f"a picture for seat {seat} depends on more than that seat may know",
    )


def pictures_of(match: Match, seat: int, voice: Voice, context: PictureContext) -> tuple[str, str]:
    return draw_text(match, seat, voice, context).plain, draw_svg(match, seat, voice, context)


def check_text(picture: str) -> None:
    for row in picture.splitlines():
        expect(columns(row) <= PAGE_COLUMNS, f"a line is over {PAGE_COLUMNS} columns wide: {row}")


def check_svg(picture: str) -> None:
    try:
        root = ElementTree.fromstring(picture)
    except ElementTree.ParseError as error:
        raise ConformanceError(f"an SVG is not well formed: {error}") from None
    for element in root.iter():
        tag = element.tag.removeprefix(_SVG)
        expect(tag in _ELEMENTS, f"an SVG has a {tag} element")
        for name, value in element.attrib.items():
            inert = not _ACTIVE_ATTRIBUTE.fullmatch(name) and "url(" not in value.lower()
            expect(inert, f"an SVG has the attribute {name}={value!r}")
