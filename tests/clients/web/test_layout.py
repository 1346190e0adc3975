"""What another player does moves no button, and turns no click into another move."""

import random

import pytest
from playwright.sync_api import expect

from tests.clients.web.site import DEVICES, PHONE, button, layout, region, see_moves

pytestmark = pytest.mark.integration

# The page keeps an element for as long as it is shown, so each can remember where it was.
MOVED_BUTTONS = """() => [...document.querySelectorAll("main button, .own .grid, .mat .grid")]
    .filter(each => {
        const {x, y, width} = each.getBoundingClientRect(), was = each.was
        each.was = width && `${Math.round(x + scrollX)} ${Math.round(y + scrollY)}`
        return was && each.was && was !== each.was
    })
    .map(each => each.textContent)"""
# A click in the very frame that first shows the element, at its middle.
CLICK_ON_ARRIVAL = """selector => new MutationObserver((_, observer) => {
    const found = document.querySelector(selector)
    if (!found) return
    observer.disconnect()
    const {x, y, width, height} = found.getBoundingClientRect()
    const hit = document.elementFromPoint(x + width / 2, y + height / 2)
    hit.dispatchEvent(new MouseEvent("click", {bubbles: true}))
    document.body.dataset.clicked = true
}).observe(document.body, {childList: true, subtree: true})"""


@pytest.mark.parametrize(("game", "players"), [("lits", 2), ("tenpenny", 3)])
def test_no_rivals_move_shifts_a_button_in_a_whole_game(keyless, visit, game, players):
    table, chance = keyless.table(game, players=players, seed=3), random.Random(1)
    pages = [visit(table.link(2)), visit(table.link(2), **PHONE)]
    mover = move = None
    while True:
        now = table.now()
        for page in pages:
            see_moves(page, now["moveCount"])
            moved = page.evaluate(MOVED_BUTTONS)
            assert mover == 2 or moved == [], move
        if now["status"]["over"]:
            break
        mover = now["status"]["toMove"][0]
        verb = chance.choice(["build", "contract", "expand", "bank"]) if game == "tenpenny" else ""
        move = chance.choice(table.moves(mover, verb) or table.moves(mover))
        table.play(move, mover)


def test_a_concession_keeps_its_place_when_the_one_before_it_is_taken(keyless, visit):
    table = keyless.table("tenpenny", seed=1)
    table.play_first(1, 2, 1, 2)
    page = visit(table.link(2))
    see_moves(page, 4)
    first, *_, last = table.now()["view"]["concessions"]
    kept = button(region(page, "Other actions"), last["name"])
    before = kept.bounding_box()
    table.play(table.moves(1, f"contract {first['id']}")[0], 1)
    expect(button(region(page, "Other actions"), first["name"])).to_have_count(0)
    assert kept.bounding_box() == before


@DEVICES
def test_a_resignation_and_a_rematch_offer_move_nothing(keyless, visit, device):
    table = keyless.table("lits")
    first, second = visit(table.link(1), **device), visit(table.link(2))
    see_moves(first, 0)
    before = layout(first)
    keyless.post(f"tables/{table.id}:resign", seat=2)
    expect(region(first, "Final score")).to_be_in_viewport(ratio=1)
    assert layout(first, "main button:not(.ending *, .log *)") == before

    before = layout(first)
    button(second, "Rematch").click()
    expect(button(first, "Accept the rematch")).to_be_in_viewport(ratio=1)
    assert layout(first, "main button:not(.rematch-offer *)") == before


def test_a_click_under_way_does_not_land_on_a_decision_that_has_just_come(keyless, visit):
    table = keyless.table("tenpenny", seed=1)
    table.play_first(1, 2)
    page = visit(table.link(2))
    see_moves(page, 2)
    page.evaluate(CLICK_ON_ARRIVAL, "button.property")
    table.play_first(1)
    expect(page.locator("body")).to_have_attribute("data-clicked", "true")
    button(page, "face A").first.click()
    see_moves(page, 4)
    assert table.played()[-1].endswith(" a")


def test_a_click_under_way_does_not_answer_a_question_that_has_just_come(keyless, visit):
    table = keyless.table("injawara", players=3, seed=3, options={"decision": "majority"})
    page = visit(table.link(1))
    see_moves(page, 0)
    page.evaluate(CLICK_ON_ARRIVAL, "button.option")
    solve = table.moves(1, "solve")[0]
    for seat in (2, 3):
        table.play(solve, seat)
    expect(page.locator(".notice")).to_contain_text("The team had already decided")
    see_moves(page, 2)
    page.locator("button.option").nth(2).click()
    see_moves(page, 3)
    assert table.played()[-1] == "answer c"


def test_a_phone_switches_between_the_board_and_the_players_and_log(keyless, visit):
    table = keyless.table("lits")
    table.play_to_the_end()
    page = visit(table.link(1), **PHONE)
    region(page, "Final score").get_by_role("heading").click()
    button(page, "Players and game log").click()
    expect(region(page, "Players")).to_be_in_viewport()
    expect(page.locator(".mat")).to_be_hidden()
    button(region(page, "Game log"), table.played()[0].split()[1]).last.click()
    see_moves(page, 1)
    expect(page.locator(".mat")).to_be_in_viewport(ratio=1)
