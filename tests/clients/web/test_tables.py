import json
import subprocess

import pytest
from playwright.sync_api import expect

from harness.programs import free_port, program
from tests.clients.web.site import PHONE, Site, button, place_somewhere, region, see_moves
from tests.support.replicas import Replica, environment

pytestmark = pytest.mark.integration

MARKUP = "<img src=x onerror=alert(1)>'$(id)"


def choose_seat(page, seat, kind):
    page.get_by_role("combobox", name=f"Seat {seat}").select_option(kind)


def place(page, shape):
    button(page, f"{shape} piece").click()
    place_somewhere(page)


def test_a_move_appears_in_a_friends_tab_and_survives_a_reload(keyed, visit):
    host = visit(keyed.link_for("ann"))
    choose_seat(host, 2, "friend")
    button(host, "Start the game").click()
    link = host.get_by_label("Link for seat 2").input_value()
    friend, asked = visit("about:blank"), []
    friend.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    friend.goto(link)
    expect(friend.locator(".status-line")).to_have_text("Waiting for ann")

    place(host, "L")
    expect(region(friend, "Game log")).to_contain_text("ann placed L")
    friend.reload()
    expect(friend.locator(".log").get_by_text("ann placed L")).to_have_count(1)
    place(friend, "T")
    see_moves(host, 2)

    token = link.partition("token=")[2]
    assert all(url.startswith(keyed.url) for url in asked)
    assert token not in "".join([*asked, friend.url, keyed.replica.output])

    button(host, "link for spectators").click()
    spectator = visit(host.get_by_label("Link for spectators").input_value())
    see_moves(spectator, 2)
    expect(button(spectator, "L piece")).to_be_disabled()


def test_on_a_phone_a_friends_link_is_in_sight_at_the_start(keyless, visit):
    page = visit(keyless.url, **PHONE)
    choose_seat(page, 2, "friend")
    button(page, "Start the game").tap()
    expect(page.get_by_label("Link for seat 2")).to_be_in_viewport()


def test_undo_and_resign(keyed, visit):
    table = keyed.table("lits")
    table.play("I a1 b1 c1 d1")
    first, second = visit(table.link(1)), visit(table.link(2))
    button(first, "Undo").click()
    button(second, "Allow").click()
    see_moves(first, 0)

    first.once("dialog", lambda dialog: dialog.accept())
    button(first, "Resign").click()
    expect(region(second, "Final score")).to_contain_text("Seat 2 won")


def test_a_clock_runs_out_and_its_player_is_expelled(keyed, visit):
    page = visit(keyed.table("lits", clock={"bank": "2s"}).link(2))
    expect(page.get_by_role("timer")).to_have_text(["0:00", "0:02"])
    button(page, "Expel").click()
    expect(region(page, "Final score")).to_contain_text("A player was expelled")


def test_the_lobby_thumbs_and_names_that_look_like_markup(keyed, visit):
    host, guest = visit(keyed.link_for(MARKUP)), visit(keyed.link_for("bob"))
    choose_seat(host, 2, "open")
    button(host, "Start the game").click()
    expect(region(host, "Lobby")).to_contain_text("Open seats: 1")
    button(
        region(guest, "Open tables").get_by_role("listitem").filter(has_text=MARKUP), "Join"
    ).click()
    see_moves(host, 0)
    expect(guest.locator(".status-line")).to_have_text(f"Waiting for {MARKUP}")
    expect(guest.locator("main img")).to_have_count(0)

    button(host, "Thumbs up: 0").click()
    expect(button(host, "Thumbs up: 1")).to_have_attribute("aria-pressed", "true")
    assert keyed.get("players/bob/reputation")["reputation"]["thumbsUp"] == 1


def test_a_table_catches_up_after_the_server_restarts(visit, tmp_path):
    settings = {"http_port": free_port(), "data_dir": tmp_path / "data"}
    with Replica(tmp_path, **settings) as replica:
        table = Site(replica).table("lits")
        table.play("I a1 b1 c1 d1")
        page = visit(table.link(1))
        expect(region(page, "Game log")).to_contain_text("Seat 1 placed I")
    expect(page.locator(".status-line")).to_contain_text("Not connected")
    with Replica(tmp_path, **settings):
        table.play("swap")
        expect(page.locator(".log p")).to_contain_text(["swapped sides", "placed I", "created"])
        expect(page.locator(".log li")).to_have_count(3)
        expect(page.locator(".status-line")).to_contain_text("Your turn")


def test_a_hidden_tab_gives_its_connection_back(keyless, visit):
    table = keyless.table("lits")
    page = visit(table.link(1))
    expect(region(page, "Game log")).to_contain_text("created")
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with page.expect_event("requestfailed", lambda request: ":watch" in request.url):
        page.evaluate(hide, True)
    table.play("I a1 b1 c1 d1")
    page.evaluate(hide, False)
    see_moves(page, 1)


def test_the_last_call_runs_in_a_shell_and_holds_no_token(keyed, visit):
    table = keyed.table("lits")
    page = visit(table.link(1))
    place(page, "S")
    see_moves(page, 1)
    page.get_by_text("Last API call").click()
    for name in ("curl", "grpcurl"):
        line = page.get_by_role("textbox", name=name, exact=True).input_value()
        assert table.tokens[1] not in line
        variables = environment() | {"TOKEN": table.tokens[1], "GRPC": keyed.replica.grpc}
        output = subprocess.check_output(
            line.replace(name, program(name), 1), shell=True, env=variables
        )
        assert [json.loads(output)["move"]["notation"]] == table.played()


def test_without_a_link_a_server_with_keys_asks_for_one(keyed, visit):
    page = visit(keyed.url, locale="ja-JP")
    expect(page.get_by_role("heading", name="リンクが必要です")).to_be_visible()
    expect(page.locator("main input")).to_have_count(0)

    page = visit(keyed.table("lits").link(1)[:-4])
    expect(region(page, "This table cannot be opened")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("not valid")


@pytest.mark.parametrize("game", ["lits", "tenpenny", "injawara"])
def test_a_game_fits_a_phone_and_changes_language(keyed, visit, game):
    table = keyed.table(game, players=2, seed=1)
    for seat in (1, 2, 1, 2):
        table.play(table.moves(seat)[0], seat)
    page = visit(table.link(1), **PHONE)
    see_moves(page, 4)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.get_by_label("Language").select_option("ja")
    expect(region(page, "ログ").first).to_contain_text("ゲームが始まった。")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_a_phone_has_room_for_the_players_name(keyed, visit):
    name = visit(keyed.link_for("annabel"), **PHONE).locator(".who")
    expect(name).to_have_text("annabel")
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
