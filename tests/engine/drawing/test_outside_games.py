"""A game that draws nothing still has pictures, and one that draws badly is caught."""

import pytest

from rulekeeper.conformance import ConformanceError, check_game
from rulekeeper.engine.drawing.figure import Figure
from rulekeeper.engine.drawing.styled import line
from rulekeeper.engine.game import Game
from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from tests.engine.drawing.gallery import svg_of, text_of, whole_game, words_in
from tests.engine.sealed_bids.game import SealedBids
from tests.support.plugins import changed


def undrawn(match):
    game = changed(type(match.game), draw_text=Game.draw_text, draw_figure=Game.draw_figure)
    return Match(game, match.setup, match.position, Random.seeded(0))


def test_a_game_that_draws_nothing_has_its_view_listed():
    match = undrawn(whole_game("lits", 2)[1])
    text, view = text_of(match), match.game.view(match.position, 0, None)
    assert "rows:\n" + "".join(f"  {row}\n" for row in view.rows) in text
    assert f"    cells: {', '.join(view.pieces[0].cells)}\n" in text
    assert "can swap: yes\n" in text
    assert {"rows:", "yes", view.rows[0]} <= set(words_in(svg_of(match)))


@pytest.mark.parametrize("game", ["tenpenny", "injawara"])
def test_a_deeply_nested_view_is_listed_within_the_page(game):
    assert "round: 1\n" in text_of(undrawn(whole_game(game)[0]), language="ja")


def peeking_view(self, position, seat, voice):
    self.peeked = position
    return SealedBids.view(self, position, seat, voice)


def styled_figure(self, scene):
    figure = Figure(600, 100)
    figure.rect(0, 0, 10, 10, style="fill: red")
    return figure


FAULTS = {
    "depends on more than that seat may know": {
        "view": peeking_view,
        "draw_text": lambda self, scene: [line(self.peeked)],
    },
    "over 78 columns": {"draw_text": lambda self, scene: [line("幅" * 40)]},
    "no words for bids.picture.oops": {"draw_text": lambda self, scene: [line(scene.say("oops"))]},
    "has the attribute style": {"draw_figure": styled_figure},
}


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_faulty_picture_fails_the_conformance_suite(complaint):
    registry = Registry([changed(SealedBids, **FAULTS[complaint])])
    with pytest.raises(ConformanceError, match=complaint):
        check_game("bids", registry=registry, playouts=10)
