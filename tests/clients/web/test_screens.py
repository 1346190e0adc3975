"""Every screen passes axe-core and fits its window, on a desktop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.clients.web.site import DEVICES, audit, button, region, see_moves

pytestmark = pytest.mark.integration


@DEVICES
def test_the_first_screen_and_each_games_rules(keyless, visit, device):
    page = visit(keyless.url, **device)
    for game in ("Battle of LITS", "Tenpenny Parks", "Injawara"):
        page.get_by_text(game, exact=True).click()
        setup = region(page, f"New table: {game}")
        expect(setup).to_be_visible()
        assert not {"random", "unanimous", "majority"} & set(
            setup.locator("option").all_inner_texts()
        )
        audit(page)
        button(page, "How to play").click()
        expect(page.get_by_role("dialog")).to_contain_text("The aim")
        audit(page)
        page.keyboard.press("Escape")


@DEVICES
@pytest.mark.parametrize("game", ["lits", "tenpenny", "injawara"])
def test_a_game_from_its_start_to_its_result_in_two_languages(keyed, visit, game, device):
    table = keyed.table(game, players=2, seed=3)
    page = visit(table.link(1), **device)
    for count in (0, 2, 4):
        see_moves(page, count)
        audit(page)
        table.play_first(1, 2)
    page.get_by_label("Language").select_option("ja")
    expect(page.locator(".log")).to_contain_text("ゲームが始まった。")
    audit(page)
    keyed.post(f"tables/{table.id}:resign", seat=2)
    keyed.http.post(f"v1/tables/{table.id}:cancel", json={})
    expect(page.locator(".replay")).to_be_visible()
    audit(page)
    if device:
        button(page, "プレイヤーとログ").click()
        audit(page)


@DEVICES
def test_the_plain_board_a_guests_lobby_and_the_workbench(keyless, visit, device):
    page = visit(f"{keyless.table('lits').link(1)}&board=plain", **device)
    expect(page.get_by_role("img", name="The game as it stands")).to_be_visible()
    page.get_by_text("Last API call").click()
    audit(page)

    created = keyless.post("tables", game="tenpenny", seats=[{"invited": True}] * 2)
    page.goto(f"{keyless.url}#table={created['table']['id']}&invitation={created['invitation']}")
    expect(region(page, "How to play")).to_be_visible()
    audit(page)

    page.goto(f"{keyless.url}#translate=ja")
    page.get_by_role("textbox", name="Name", exact=True).fill("ann")
    button(page, "Use this name").click()
    button(page, "Comments and history").first.click()
    expect(page.locator(".talk").first).to_be_visible()
    audit(page)
