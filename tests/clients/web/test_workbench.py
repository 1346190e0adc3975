import pytest
from playwright.sync_api import expect

from tests.clients.web.site import button

pytestmark = pytest.mark.integration


def show(page, language, query):
    page.get_by_role("link", name="Translate").click()
    page.get_by_label("Language tag").fill(language)
    page.get_by_role("searchbox").fill(query)
    button(page, "Show", exact=True).click()


def box(page, key):
    return page.get_by_role("textbox", name=key, exact=True)


def test_a_translation_is_checked_saved_by_tab_discussed_and_published(keyless, visit):
    page = visit(keyless.url)
    page.get_by_label("Name", exact=True).fill("ann")
    button(page, "Use this name").click()
    expect(page.get_by_text("You are ann.")).to_be_visible()
    show(page, "fr", "web.setup.ti")
    expect(page.locator(".string")).to_have_count(2)

    box(page, "web.setup.time").fill("${minutes} min")
    expect(page.locator(".verdict.bad")).to_contain_text("${seconds}")
    box(page, "web.setup.time").fill("${minutes} min, +${seconds} s par coup")
    page.keyboard.press("Tab")
    expect(box(page, "web.setup.title")).to_be_focused()
    page.keyboard.type("<> Table : ${game}")
    page.keyboard.press("Tab")
    expect(page.locator(".verdict.good")).to_have_count(2)
    expect(page.locator(".progress")).to_contain_text("2 of")

    first = page.locator(".string").first
    button(first, "Comments and history (0)").click()
    first.get_by_role("textbox", name="Comment").fill("<b>Court</b>")
    button(first, "Post").click()
    expect(first.get_by_text("<b>Court</b>")).to_be_visible()

    with page.expect_response(lambda reply: reply.url.endswith(":publish")):
        button(page, "Publish now").click()
    french = visit(keyless.url, locale="fr-FR")
    expect(french.get_by_role("heading", name="<> Table : Battle of LITS")).to_be_visible()


def test_a_style_warning_comes_while_typing_and_can_be_fixed(keyed, visit):
    page = visit(keyed.link_for("ben", "--translate"))
    show(page, "ja", "web.lits.pick")
    expect(page.locator(".string")).to_have_count(1)
    box(page, "web.lits.pick").fill("🎲ピースを選んで下さい。")
    expect(page.locator("mark")).to_have_text("下さ")
    button(page, "Fix").click()
    expect(box(page, "web.lits.pick")).to_have_value("🎲ピースを選んでください。")
    expect(page.locator("mark")).to_have_count(0)


def test_another_translators_work_is_not_overwritten_unseen(keyed, visit):
    page = visit(keyed.link_for("cat", "--translate"))
    show(page, "de", "web.page.close")
    expect(page.locator(".string")).to_have_count(1)
    path = "v1/languages/de/translations/web.page.close"
    keyed.http.put(path, json={"translatorId": "dan", "text": "Schließen"}).raise_for_status()

    box(page, "web.page.close").fill("Zu")
    button(page, "Save").click()
    expect(page.locator(".talk").first).to_contain_text("Schließen")
    expect(box(page, "web.page.close")).to_have_value("Zu")
    button(page, "Save").click()
    expect(page.locator(".verdict.good")).to_be_visible()
