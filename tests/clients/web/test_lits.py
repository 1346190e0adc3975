import pytest
from playwright.sync_api import expect

from tests.clients.web.site import (
    PHONE,
    button,
    cell,
    choose_seat,
    news,
    only_chromium,
    place,
    place_somewhere,
    region,
    see_moves,
    travel_and_click,
)

pytestmark = pytest.mark.integration


def pick(page, shape):
    button(page, f"{shape} piece").click()
    expect(page.locator('.placing[aria-busy="false"]')).to_be_visible()


def test_two_people_at_one_screen_click_through_a_whole_game(keyless, visit):
    page = visit(keyless.url)
    choose_seat(page, 2, "here")
    button(page, "Start the game").click()
    see_moves(page, 0)
    table = keyless.table_in(page)

    count = 0
    while moves := table.moves(seat=count % 2 + 1):
        pick(page, next(move for move in moves if move != "swap")[0])
        button(page, "Next fit").click()
        page.locator(".cell.cursor").click()
        count += 1
        see_moves(page, count)

    ending = table.now()["status"]
    assert ending["over"]
    result = region(page, "Final score")
    expect(result.get_by_role("heading")).to_contain_text(f"Player {ending['winners'][0]} won")
    totals = [str(score["total"]) for score in ending["scores"]]
    line = result.get_by_role("row", name="Symbols left uncovered")
    expect(line.get_by_role("cell")).to_have_text(totals)


def test_the_result_and_the_news_say_how_a_tie_was_broken(keyless, visit):
    table = keyless.table("lits", seed=6, seats=[{"playerId": "tia"}, {"playerId": "tom"}])
    page = visit(table.link(1))
    table.play_to_the_end()
    reason = "The scores are equal, and tom placed the last piece."
    expect(region(page, "Final score")).to_contain_text(reason)
    expect(news(page).locator("mark")).to_contain_text(reason)


def test_a_piece_turns_flips_and_says_why_it_does_not_fit(keyless, visit):
    table = keyless.table("lits")
    table.play("I a1 b1 c1 d1")
    page = visit(table.link(2))
    pick(page, "L")
    expect(page.locator(".verdict")).to_contain_text(f"place it: {len(table.moves(prefix='L'))}.")

    cell(page, "board", "g7").hover()
    expect(page.locator(".verdict")).to_contain_text("would not share an edge")
    expect(button(page, "Place", exact=True)).to_be_disabled()
    spots = set()
    for key in "rrrfrrrf":
        spots.add(said := page.locator(".verdict").inner_text())
        page.keyboard.press(key)
        expect(page.locator(".verdict.bad")).not_to_have_text(said, use_inner_text=True)
        expect(page.locator(".verdict.bad")).to_be_visible()
    assert len(spots) == 8

    cell(page, "board", "a1").hover()
    expect(page.locator(".verdict")).to_contain_text("Another piece already covers")
    button(page, "Swap sides").click()
    see_moves(page, 2)
    assert table.played()[-1] == "swap"


def test_the_keyboard_alone_places_a_piece(keyless, visit):
    table = keyless.table("lits")
    page = visit(table.link(1))
    button(page, "I piece").press("Enter")
    expect(page.get_by_role("grid")).to_be_focused()
    for key in ["ArrowUp"] * 10 + ["ArrowLeft"] * 10:
        page.keyboard.press(key)
    expect(page.get_by_role("grid")).to_have_attribute("aria-activedescendant", "board-a1")
    page.keyboard.press("Enter")
    see_moves(page, 1)
    assert table.played() in (["I a1 b1 c1 d1"], ["I a1 a2 a3 a4"])


@only_chromium
def test_one_tap_previews_and_a_second_places(keyless, visit):
    table = keyless.table("lits")
    page = visit(table.link(1), **PHONE)
    button(page, "T piece").tap()
    cell(page, "board", "e5").tap()
    expect(page.locator(".verdict")).to_contain_text("It fits here")
    assert table.played() == []
    cell(page, "board", "e5").tap()
    see_moves(page, 1)
    assert "e5" in table.played()[0].split()


def test_a_bot_answers(keyless, visit):
    page = visit(keyless.url)
    button(page, "Start the game").click()
    pick(page, "S")
    place_somewhere(page)
    see_moves(page, 2)
    expect(region(page, "Players")).to_contain_text("Bot (medium)")


def test_any_game_can_be_played_from_its_picture_word_by_word(keyless, visit):
    table = keyless.table("lits")
    page = visit(f"{table.link(1)}&board=plain")
    picture = page.get_by_role("img", name="The game as it stands")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    before = picture.get_attribute("src")
    for word in ("I", "a1", "b1", "c1", "d1"):
        expect(button(page, "Play the move")).to_be_disabled()
        button(page, word, exact=True).click()
    button(page, "Play the move").click()
    expect(picture).not_to_have_attribute("src", before)
    assert table.played() == ["I a1 b1 c1 d1"]


def test_a_click_pins_a_piece_while_the_pointer_travels_to_place(keyless, visit):
    table = keyless.table("lits")
    page = visit(table.link(1))
    pick(page, "I")
    travel_and_click(page, cell(page, "board", "b9"))
    expect(page.locator(".verdict")).to_contain_text("Press Place")
    assert table.played() == []
    travel_and_click(page, button(page, "Place", exact=True))
    see_moves(page, 1)
    assert "b9" in table.played()[0].split()


@only_chromium
def test_a_double_click_only_pins(keyless, visit):
    table = keyless.table("lits")
    page = visit(table.link(1))
    pick(page, "I")
    cell(page, "board", "e5").dblclick()
    expect(page.locator(".verdict")).to_contain_text("Press Place")
    see_moves(page, 0)
    assert table.played() == []


def test_keys_work_wherever_the_focus_is(keyless, visit):
    table = keyless.table("lits")
    page = visit(table.link(1))
    page.get_by_role("heading", name="Players").click()
    page.keyboard.press("t")
    expect(page.locator('.placing[aria-busy="false"]')).to_be_visible()
    page.get_by_role("heading", name="Players").click()
    page.keyboard.press("n")
    page.keyboard.press("Enter")
    see_moves(page, 1)
    assert table.played()[0].startswith("T ")


def test_the_board_fits_the_window(keyless, visit):
    page = visit(keyless.table("lits").link(1))
    expect(page.locator(".mat")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0


def test_a_swap_and_a_rivals_piece_are_shown_at_the_board_and_announced(keyless, visit):
    table = keyless.table("lits")
    page = visit(table.link(1), **PHONE)
    place(page, "I")
    see_moves(page, 1)
    expect(page.locator(".sides")).to_contain_text("You are X")
    table.play("swap")
    expect(news(page).locator("mark")).to_contain_text("swapped sides")
    expect(news(page).locator("mark")).to_be_in_viewport()
    expect(page.locator("[aria-live]")).to_contain_text("swapped sides")
    expect(page.locator(".sides .changed").last).to_contain_text("You are O")

    place(page, "L")
    see_moves(page, 3)
    table.play_first(2)
    see_moves(page, 4)
    expect(page.locator(".tile.changed")).to_have_text(table.played()[-1][0])

    table.play_first(1, 2)
    see_moves(page, 6)
    expect(page.locator(".tile.changed")).to_have_text(table.played()[-1][0])
