"""What each game's pictures show."""

import pytest

from rulekeeper.conformance.pictures import check_text
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.outlines import outline
from rulekeeper.engine.pictures import PictureContext, draw_text
from tests.engine.drawing.gallery import (
    HOSTILE,
    SVG,
    continued,
    spotlights_in,
    svg_of,
    text_of,
    whole_game,
    words_in,
)
from tests.support.playing import installed, play, start, view_of

TABLES = [("lits", 2), ("tenpenny", 3), ("injawara", 3)]


def first(game, players, wanted):
    return next(match for match in whole_game(game, players) if wanted(view_of(match)))


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_long_hostile_names_stay_text_and_on_the_page(game, players, language):
    matches = whole_game(game, players)
    names = {1: HOSTILE, 2: "W" * 128, 3: "鬱" * 128, 4: "\x00"}
    for match in (*matches[:: len(matches) // 3], matches[-1]):
        assert "<b>&amp;\"'${seat}]]>" in text_of(match, 1, language, names=names)
        words = words_in(svg_of(match, 1, language, names=names))
        assert any(each.startswith("<b>&amp;") for each in words)


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_an_svg_has_a_title_a_description_and_a_language(game, players):
    svg = svg_of(whole_game(game, players)[-1], language="ja-JP")
    assert svg.find(f"{SVG}title").text == installed().catalogue.voice("ja").say(f"{game}.name")
    assert svg.find(f"{SVG}desc").text.startswith("ゲーム終了")
    assert svg.get("{http://www.w3.org/XML/1998/namespace}lang") == "ja"


def test_lits_has_coordinates_and_marks_the_last_piece():
    match = play(start("lits", layout="XO" + "." * 96 + "OX"), "L b1 c1 d1 b2", "I e1 f1 g1 h1")
    assert text_of(match) == (
        "Battle of LITS\n"
        "To move: Seat 1\n"
        "\n"
        "    a  b  c  d  e  f  g  h  i  j\n"
        " 1  x  L  L  L [I][I][I][I] .  .    Pieces left\n"
        " 2  .  L  .  .  .  .  .  .  .  .     L  4\n"
        " 3  .  .  .  .  .  .  .  .  .  .     I  4\n"
        " 4  .  .  .  .  .  .  .  .  .  .     T  5\n"
        " 5  .  .  .  .  .  .  .  .  .  .     S  5\n"
        " 6  .  .  .  .  .  .  .  .  .  .\n"
        " 7  .  .  .  .  .  .  .  .  .  .\n"
        " 8  .  .  .  .  .  .  .  .  .  .\n"
        " 9  .  .  .  .  .  .  .  .  .  .\n"
        "10  .  .  .  .  .  .  .  .  o  x\n"
        "\n"
        "X  Seat 1  2  to move\n"
        "O  Seat 2  1\n"
        "\n"
        "[ ] Last move: I e1 f1 g1 h1 (Seat 2)\n"
    )
    svg = svg_of(match)
    assert spotlights_in(svg) == [outline({(4, 0), (5, 0), (6, 0), (7, 0)}, 46, 1, 10)]
    assert {*"abcdefghij", *map(str, range(1, 11))} <= set(words_in(svg))


def test_lits_offers_the_swap_and_then_shows_it_as_the_last_move():
    match = play(start("lits"), "I a1 b1 c1 d1")
    assert "Seat 2 may swap" in text_of(match)
    swapped = play(match, "swap")
    assert "Last move: swap (Seat 2)" in text_of(swapped)
    assert "[I]" not in text_of(swapped)
    assert not spotlights_in(svg_of(swapped))


def test_a_terminal_gets_a_colour_for_each_shape():
    picture = draw_text(whole_game("lits", 2)[-1], 0, installed().catalogue.voice())
    painted = {
        (s.text.strip(" []"), s.background) for row in picture.lines for s in row if s.background
    }
    assert len(painted) == len({colour for _, colour in painted}) == 4


def test_tenpenny_shows_a_seat_its_own_goals_and_everyones_at_the_end():
    matches = whole_game("tenpenny", 4)
    for match, viewer, shown in (
        (matches[40], 2, {2}),
        (matches[40], 0, set()),
        (matches[-1], 0, {1, 2, 3, 4}),
    ):
        text, words = text_of(match, viewer), words_in(svg_of(match, viewer))
        for seat in match.seats:
            for goal in match.position.player(seat).goals:
                assert (f"({goal})" in text) == (goal in words) == (seat in shown)


@pytest.mark.parametrize(
    "verb",
    ["property", "build", "contract", "clear", "expand", "bank", "bonus", "advertise", "carousel"],
)
def test_tenpenny_names_and_marks_every_kind_of_move(verb):
    match = first("tenpenny", 4, lambda view: view.last_move.startswith(verb))
    view, svg = view_of(match), svg_of(match)
    caption = f"Last move: {view.last_move} (Seat {view.last_move_seat})"
    assert caption in text_of(match)
    assert caption in words_in(svg)
    assert spotlights_in(svg)


def test_tenpenny_brackets_exactly_the_cells_of_the_tile_just_built():
    match = first("tenpenny", 4, lambda view: view.last_move.startswith("build"))
    rows = text_of(match).splitlines()
    bracketed = {
        f"{place // 3},{int(row[:2])}"
        for row in rows
        if row[:2].strip().isdigit()
        for place in range(3, 30, 3)
        if row[place : place + 1] == "["
    }
    assert bracketed == set(view_of(match).last_move.split()[2:])


def test_tenpenny_never_shows_a_keep_as_the_last_move():
    assert not any(view_of(match).last_move for match in whole_game("tenpenny", 4)[:5])


def test_injawara_shows_the_open_question_and_the_votes_on_it():
    match = first("injawara", 3, lambda view: view.HasField("question") and not view.ballot.votes)
    match = play(match, "answer b", seat=2)
    text, words = text_of(match), words_in(svg_of(match))
    for option in view_of(match).question.options:
        assert f"{option.letter}) {option.text}" in text
        assert option.text in words
    assert "1  answer b: Seat 2\nYet to vote: Seat 1, Seat 3\n" in text
    assert "answer b" in words


def test_injawara_says_whether_the_last_answer_was_right_and_marks_the_goal():
    asked = first("injawara", 1, lambda view: view.HasField("question"))
    question, mdg = asked.position.question, asked.position.attempted.mdg
    right = play(asked, f"answer {question.right}")
    wrong = play(asked, f"answer {next(x for x in question.letters if x != question.right)}")
    assert "which was right" in text_of(right)
    [marked] = [row for row in text_of(right).splitlines() if row.endswith("<<")]
    assert marked.startswith(f"[x] MDG {mdg}")
    assert len(spotlights_in(svg_of(right))) == 1
    assert "which was wrong" in text_of(wrong)
    assert not spotlights_in(svg_of(wrong))


def test_injawara_marks_the_resource_that_moved():
    match = play(start("injawara"), "move economic europe")
    [marked] = [row for row in text_of(match).splitlines() if "<<" in row[2:]]
    assert marked.split()[:4] == ["Economic", "economic", "Europe", "<<"]
    assert len(spotlights_in(svg_of(match))) == 1


def test_a_team_of_99_fits_with_names_or_without():
    match = continued(start("injawara", 99), 60)[-1]
    assert "Yet to vote: Seats 61 to 99" in text_of(match)
    assert set(map(str, match.seats)) <= set(words_in(svg_of(match)))
    names = {seat: f"player-{seat}" for seat in match.seats}
    assert set(names.values()) <= set(text_of(match, names=names).replace(",", " ").split())
    assert set(names.values()) <= set(words_in(svg_of(match, names=names)))


def test_a_scattered_vote_lists_its_leading_moves_and_sums_up_the_rest():
    match = start("injawara", 99, decision="majority")
    for seat, move in enumerate(match.legal_moves(1)[:9], 1):
        match = play(match, move, seat=seat)
    assert "4  Other moves: Seats 6 to 9" in text_of(match)


def test_tenpenny_text_gives_the_words_for_its_tracks_in_any_language():
    picture = text_of(whole_game("tenpenny", 4)[-1], language="ja")
    assert {"thrill", "awe", "joy"} <= set(picture.split())


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_long_winded_translation_stays_on_the_page(game, players):
    def rambling(texts):
        return {
            key: {"en": versions["en"] + " und so weiter" * 8} for key, versions in texts.items()
        }

    voice = Voice(("en",), rambling(installed().catalogue.texts), {}, rambling)
    matches = whole_game(game, players)
    for match in (matches[len(matches) // 2], matches[-1]):
        check_text(draw_text(match, 1, voice, PictureContext({1: "W" * 30})).plain)
