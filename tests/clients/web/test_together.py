"""Invitations, challenges, rematches and a teacher's table."""

import pytest
from playwright.sync_api import expect

from tests.clients.web.site import (
    PHONE,
    answer_dialog,
    audit_at_both_sizes,
    button,
    choose_seat,
    join_as,
    news,
    region,
    see_moves,
    status,
)

pytestmark = pytest.mark.integration

SHEET = "question,right,wrong 1,wrong 2\n" + "".join(
    f"What is {n} and {n}?,{2 * n},{2 * n + 1},{2 * n + 2}\n" for n in range(1, 17)
)


def invite(host):
    button(host, "Open the table").click()
    return host.get_by_role("textbox", name="Invitation link").input_value()


def upload(page, text):
    file = {"name": "sums.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)


def test_a_teacher_uploads_a_sheet_and_runs_a_class(keyed, visit):
    teacher = visit(keyed.link_for("teacher", "--upload-packs"))
    teacher.get_by_text("Injawara", exact=True).click()
    expect(teacher.get_by_text("Use your own questions")).to_be_visible()
    upload(teacher, f"{SHEET}Twice?,a,a,b\n")
    expect(teacher.locator(".reading")).to_contain_text("row 18")
    expect(button(teacher, "Save and use")).to_have_count(0)
    upload(teacher, SHEET)
    expect(teacher.locator(".reading")).to_contain_text("✓ 32")
    audit_at_both_sizes(teacher)

    teacher.get_by_label("I am the teacher").check()
    link = invite(teacher)
    expect(teacher.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    pupils = [join_as(visit(link, **PHONE), name) for name in ("Aiko", "Ben", "Cleo")]
    expect(region(teacher, "Lobby")).to_contain_text("3 of 30 have arrived")
    audit_at_both_sizes(teacher)
    button(teacher, "Start with those who are here").click()
    expect(teacher.locator(".players .name")).to_have_text(["Aiko", "Ben", "Cleo"])
    expect(button(teacher, "Resign")).to_have_count(0)

    for name in ("Ben", "Cleo"):
        button(teacher, f"Mark {name} as away").click()
        expect(button(teacher, f"Mark {name} as away")).to_have_attribute("aria-pressed", "true")
    expect(status(teacher)).to_have_text("Waiting for Aiko")
    assert [seat["away"] for seat in keyed.table_in(teacher).now()["seats"]] == [False, True, True]
    for name in ("Ben", "Cleo"):
        button(teacher, f"Mark {name} as away").click()
        expect(button(teacher, f"Mark {name} as away")).to_have_attribute("aria-pressed", "false")

    table = keyed.table_in(teacher)
    table.play(table.moves(1)[0], 1)
    expect(teacher.locator(".ballot")).to_contain_text("1 of 3 have voted")
    button(pupils[1], "Agree").click()
    expect(news(teacher)).to_contain_text("with 2 of 3 votes")
    audit_at_both_sizes(teacher)
    assert table.now()["options"]["pack"].startswith("sums")

    answer_dialog(teacher, button(teacher, "End the game").click, accept=True)
    expect(status(pupils[0])).to_contain_text("Game over")


def test_no_clock_runs_in_the_lobby_and_another_tab_shows_the_start(keyless, visit):
    host = visit(keyless.url)
    host.get_by_label("Clock").select_option(label="3 min, +2 s a move")
    choose_seat(host, 2, "friend")
    link = invite(host)
    expect(host.get_by_role("timer")).to_have_count(0)
    host.evaluate("Object.defineProperty(document, 'hidden', { value: true }), null")
    join_as(visit(link), "Bea")
    expect(host).to_have_title("● Your turn · Battle of LITS")


def test_a_removed_player_and_a_latecomer_are_told_why(keyed, visit):
    host = visit(keyed.link_for("host"))
    host.get_by_text("Tenpenny Parks", exact=True).click()
    expect(region(host, "New table: Tenpenny Parks")).to_be_visible()
    host.get_by_role("combobox", name="Players").select_option("3")
    for seat in (2, 3):
        choose_seat(host, seat, "friend")
    link = invite(host)
    removed, late = join_as(visit(link), "Rex"), visit(link)
    button(host, "Remove Rex").click()
    expect(removed.locator(".dead-end")).to_contain_text("has removed you")

    expect(status(removed)).not_to_contain_text("Not connected")

    shown = host.get_by_role("textbox", name="Invitation link")
    button(host, "Make a new link").click()
    expect(shown).not_to_have_value(link)
    link = shown.input_value()
    for page in (removed, late):
        page.goto(link)
        expect(button(page, "Join")).to_be_visible()
    join_as(removed, "Rex")
    join_as(visit(link), "Bea")
    expect(late.locator(".dead-end")).to_contain_text("started")
    expect(status(late)).not_to_contain_text("Not connected")
    audit_at_both_sizes(late)


def test_a_rated_challenge_its_rematch_the_lists_and_the_leaderboard(keyed, visit, browser):
    first, second = (f"{name}-{browser.browser_type.name}" for name in ("kim", "lee"))
    kim, lee = visit(keyed.link_for(first)), visit(keyed.link_for(second))
    choose_seat(kim, 2, "challenge")
    kim.get_by_label("Name for seat 2").fill(second)
    kim.get_by_label("Clock").select_option(label="Days for each move: 3")
    kim.get_by_label("Rated").check()
    button(kim, "Open the table").click()

    listed = region(lee, "Your tables").get_by_role("listitem")
    for text in (first, "Days for each move: 3", "Rated", "Newcomer", "You are challenged"):
        expect(listed).to_contain_text(text)
    audit_at_both_sizes(lee)
    button(listed, "Accept").click()
    see_moves(lee, 0)
    table, address = keyed.table_in(lee), lee.url
    lee.get_by_role("link", name="Play", exact=True).click()
    if table.now()["status"]["toMove"] == [2]:
        table.play_first(2)
    expect(listed).to_contain_text(f"Waiting for {first}")
    table.play_first(1)
    expect(listed).to_contain_text("Your turn")

    table.play_to_the_end()
    lee.reload()
    expect(region(lee, "Past games")).to_contain_text(first)
    expect(region(lee, "Leaderboard: Battle of LITS")).to_contain_text(second)
    audit_at_both_sizes(lee)

    lee.goto(address)
    button(kim, "Rematch").click()
    button(lee, "Accept the rematch").click()
    for page in (kim, lee):
        see_moves(page, 0)
    assert keyed.table_in(kim).now()["rematchOf"] == table.id
    assert lee.url == kim.url


def test_a_rematch_against_a_bot_starts_at_once(keyless, visit):
    page = visit(keyless.url)
    button(page, "Start the game").click()
    answer_dialog(page, button(page, "Resign").click, accept=True)
    button(page, "Rematch").click()
    expect(status(page)).to_contain_text("Your turn")
    expect(region(page, "Players")).to_contain_text("Bot (medium)")


def test_a_declined_rematch_stays_declined(keyed, visit):
    table = keyed.table("lits")
    table.play_to_the_end()
    first, second = visit(table.link(1)), visit(table.link(2))
    button(first, "Rematch").click()
    button(second, "Decline").click()
    expect(status(first)).to_contain_text("There is no rematch")
    expect(button(second, "Decline")).to_have_count(0)
    second.reload()
    expect(second.get_by_role("link", name="New table")).to_be_visible()
    expect(button(second, "rematch")).to_have_count(0)
