"""Packs that people make can hold any names, and push every size to its limit."""

import json
import re
from importlib import resources

import pytest

from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.registry import Registry
from tests.engine.drawing.gallery import SVG, continued, svg_of, text_of, words_in
from tests.support.playing import play, view_of

NAME = "<i>&\u202e" + "W" * 150 + "鬱" * 150


def retyped(folder, game, pack, players, *edits):
    """Start a game with a bundled pack that has had some patterns replaced."""
    bundled = resources.files(f"rulekeeper.games.{game}") / "packs"
    toml = (bundled / f"{pack}.toml").read_text("utf-8").replace(f'id = "{pack}"', 'id = "odd"')
    for pattern, replacement in edits:
        toml, count = re.subn(pattern, replacement, toml, flags=re.DOTALL)
        assert count, pattern
    (folder / "odd.toml").write_text(toml, "utf-8")
    if (sheet := bundled / f"{pack}.csv").is_file():
        (folder / sheet.name).write_bytes(sheet.read_bytes())
    return new_match(Registry.installed(folder), game, players, 1, {"pack": "odd"}).match


@pytest.mark.parametrize(
    ("game", "pack"), [("tenpenny", "fairground"), ("injawara", "six-continents")]
)
def test_long_hostile_names_stay_text_and_on_the_page(tmp_path, game, pack):
    rename = (r"name = \{.*?\}", lambda _: f"name = {json.dumps(NAME)}")
    matches = continued(retyped(tmp_path, game, pack, 2, rename), 40)
    for match in matches[::8]:
        assert "<i>&WWW" in text_of(match, 1)
        assert any(words.startswith("<i>&WWW") for words in words_in(svg_of(match, 1)))


def test_a_park_wider_than_the_page_keeps_every_coordinate(tmp_path):
    wide = (r'property_face_a = """.*?"""', 'property_face_a = """\n' + f"{'.' * 20}\n" * 7 + '"""')
    match = continued(retyped(tmp_path, "tenpenny", "fairground", 2, wide), 2)[-1]
    match = play(match, "property meadow a", "property orchard a")
    for _ in range(3):
        match = play(
            match,
            next(m for m in match.legal_moves(1) if m.startswith("expand 1 left a 0")),
            "bank",
        )
    park = view_of(match).players[0].park
    columns = set(map(str, range(park.left, 21)))
    assert len(columns) > 26
    assert columns <= set(re.findall(r"-?\d+", text_of(match)))
    assert columns <= set(words_in(svg_of(match)))


def test_regions_that_a_pack_piles_up_are_moved_apart(tmp_path):
    match = retyped(
        tmp_path, "injawara", "six-continents", 1, (r"x = \d+, y = \d+", "x = 5, y = 5")
    )
    names = {region.name for region in view_of(match).regions}
    islands = [
        group
        for group in svg_of(match).iter(f"{SVG}g")
        if any(text.text in names for text in group.findall(f"{SVG}text"))
    ]
    assert len({island.get("transform") for island in islands}) == 6


def test_two_hundred_challenges_and_a_hundred_boxes_fit(tmp_path):
    more = '{ region = "asia", mdg = 1, resource = "justice" },\n' * 176
    match = retyped(
        tmp_path,
        "injawara",
        "six-continents",
        1,
        (r"challenges = \[", f"challenges = [{more}"),
        (r"opening_challenges = 10", "opening_challenges = 200"),
        (r"track = \[.*?\]", f"track = {list(range(101))}"),
    )
    assert text_of(match).count("(1 Justice)") == 177
    assert words_in(svg_of(match)).count("1") >= 177
