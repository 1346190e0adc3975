"""How a table's page fills its log, and keeps it whole."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.clients.web.site import region, see_moves

pytestmark = pytest.mark.integration

WATCH, EVENTS = "**/v1/tables/*:watch?*", "**/v1/tables/*/events?*"


def play_on(table, moves):
    for _ in range(moves):
        table.play(table.moves()[0])


def see_whole_log(page, site, table):
    """The log has each event once, newest first, beside the seat that moved."""
    versions = site.get(f"tables/{table.id}/events", seat=1)["versions"][::-1]
    texts = [event["text"] for each in versions for event in each["events"]]
    movers = [str(each["move"]["seat"]) for each in versions if "move" in each]
    expect(page.locator(".log p")).to_have_text(texts)
    expect(page.locator(".log li > :not(div)")).to_have_text(movers)


def overloaded(route, delay):
    details = [
        {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "OVERLOADED"},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    route.fulfill(status=429, json={"error": {"status": "RESOURCE_EXHAUSTED", "details": details}})


def test_the_log_is_read_in_pages_and_the_watch_starts_at_the_table(keyless, visit):
    table = keyless.table("lits")
    play_on(table, 4)
    page = visit("about:blank")
    page.route(EVENTS, lambda route: route.continue_(url=f"{route.request.url}&pageSize=2"))
    with page.expect_request(WATCH) as watch:
        page.goto(table.link(1))
    asked = parse_qs(urlsplit(watch.value.url).query)
    assert asked == {"seat": ["1"], "etag": [table.now()["etag"]], "coalesce": ["true"]}
    see_whole_log(page, keyless, table)


@pytest.mark.parametrize("held", [EVENTS, WATCH])
def test_moves_made_while_the_page_opens_are_logged_once_each(keyless, visit, held):
    table = keyless.table("lits")
    play_on(table, 1)

    def after_more_moves(route):
        play_on(table, 3)
        route.continue_()

    page = visit("about:blank")
    page.route(held, after_more_moves, times=1)
    page.goto(table.link(1))
    see_moves(page, 4)
    see_whole_log(page, keyless, table)


def test_a_snapshot_has_the_log_read_again(keyless, visit):
    table = keyless.table("lits")
    play_on(table, 1)

    def as_after_a_failover(route):
        play_on(table, 2)
        snapshot = {"table": table.now(seat=1), "events": [], "snapshot": True}
        route.fulfill(content_type="text/event-stream", body=f"data: {json.dumps(snapshot)}\n\n")

    page = visit("about:blank")
    page.route(WATCH, as_after_a_failover, times=1)
    page.goto(table.link(1))
    see_moves(page, 3)
    play_on(table, 1)
    see_moves(page, 4)
    see_whole_log(page, keyless, table)


def test_an_ended_table_has_its_log_and_is_not_watched(keyless, visit):
    table = keyless.table("lits")
    play_on(table, 2)
    keyless.post(f"tables/{table.id}:cancel")
    page, asked = visit("about:blank"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(table.link(1))
    see_whole_log(page, keyless, table)
    assert not any(":watch" in url for url in asked)


def test_a_busy_server_is_asked_again_after_its_delay(keyless, visit):
    table = keyless.table("lits")
    page = visit("about:blank")
    page.add_init_script("""{
        const original = setTimeout;
        window.waits = [];
        window.setTimeout = (work, ms) => (waits.push(ms), original(work, ms));
    }""")
    page.route(EVENTS, lambda route: overloaded(route, "0.750s"), times=1)
    page.route(WATCH, lambda route: overloaded(route, "1.250s"), times=1)
    page.goto(table.link(1))
    expect(region(page, "Game log")).to_contain_text("created")
    play_on(table, 1)
    see_moves(page, 1)
    assert {750, 1250} <= set(page.evaluate("waits"))
