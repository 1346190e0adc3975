"""A real server as the page's visitors and its backend meet it."""

import json
import subprocess
from urllib.parse import parse_qs

import httpx
import pytest
from playwright.sync_api import expect

from harness.programs import ROOT, WAIT_TIMEOUT
from tests.clients.browser import chromium
from tests.support.replicas import RULEKEEPER, environment

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DEVICES = pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
AXE = ROOT / "clients/typescript/node_modules/axe-core/axe.min.js"
# In Firefox, Playwright cannot tap, double-click or stand between a page and its socket.
only_chromium = pytest.mark.parametrize("browser", [chromium], indirect=True)


class Site:
    def __init__(self, replica):
        self.replica = replica
        self.url = f"{replica.http}/"
        headers = {"authorization": f"Bearer {replica.key}"} if replica.key else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=WAIT_TIMEOUT)

    def get(self, path, **params):
        return self.http.get(f"v1/{path}", params=params).raise_for_status().json()

    def post(self, path, **body):
        reply = self.http.post(f"v1/{path}", json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def table(self, game, **request):
        created = self.post("tables", game=game, **request)
        return Table(self, created["table"]["id"], created["seatTokens"])

    def table_in(self, page):
        return Table(self, parse_qs(page.url.partition("#")[2])["table"][0], [])

    def run_link(self, *arguments, key=None):
        command = [RULEKEEPER, "link", "--url", self.url, *arguments]
        variables = environment(token=self.replica.key or "" if key is None else key)
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    def link_for(self, *arguments):
        done = self.run_link(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()


class Table:
    def __init__(self, site, table_id, seat_tokens):
        self._site = site
        self.id = table_id
        self.tokens = {each["seat"]: each["token"] for each in seat_tokens}

    def link(self, seat):
        return f"{self._site.url}#table={self.id}&token={self.tokens[seat]}"

    def share_screen(self, page):
        """Open every seat in one page, from storage as release 0.1.0 wrote it."""
        table = self.now()
        saved = {"id": self.id, "game": table["game"], "created": table["createTime"]}
        saved |= {"tokens": self.tokens, "seats": list(self.tokens)}
        page.evaluate(
            "text => localStorage.setItem('rulekeeper.tables', text)", json.dumps([saved])
        )
        page.goto(f"{self._site.url}#table={self.id}")
        return page

    def play_first(self, *seats):
        for seat in seats:
            self.play(self.moves(seat)[0], seat)

    def play_to_the_end(self):
        while not (status := self.now()["status"])["over"]:
            self.play_first(status["toMove"][0])

    def now(self, seat=0):
        return self._site.get(f"tables/{self.id}", seat=seat)["table"]

    def moves(self, seat=0, prefix=""):
        listed = self._site.get(f"tables/{self.id}/legalMoves", seat=seat, prefix=prefix)
        return [move["notation"] for move in listed["moves"]]

    def play(self, notation, seat=0):
        return self._site.post(
            f"tables/{self.id}:playMove", move={"seat": seat, "notation": notation}
        )

    def played(self):
        return [move["notation"] for move in self._site.get(f"tables/{self.id}:export")["moves"]]


def button(scope, name, *, exact=False):
    return scope.get_by_role("button", name=name, exact=exact)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def cell(page, board, name):
    return page.locator(f'[id="{board}-{name}"]')


def see_moves(page, count):
    """Wait until the page shows the table after this many moves, and will take another."""
    expect(page.locator(f'.table[data-moves="{count}"][aria-busy="false"]')).to_be_visible()


def place_somewhere(page):
    """With a piece in hand, ask where it fits and put it there."""
    button(page, "Next fit").click()
    button(page, "Place", exact=True).click()


def place(page, shape):
    button(page, f"{shape} piece").click()
    place_somewhere(page)


def choose_seat(page, seat, kind):
    page.get_by_role("combobox", name=f"Seat {seat}").select_option(kind)


def sign_in(page, name):
    page.get_by_role("textbox", name="Name", exact=True).fill(name)
    button(page, "Use this name").click()
    expect(page.get_by_text(f"You are {name}.")).to_be_visible()
    return page


def join_as(page, name):
    page.get_by_role("textbox", name="Your name").fill(name)
    button(page, "Join").click()
    expect(button(page, "Join")).to_have_count(0)
    return page


def status(page):
    return page.locator(".status-line")


def news(page):
    return page.get_by_role("group", name="What has just happened")


def answer_dialog(page, click, *, accept):
    """Make a click that asks for confirmation, and give what it asked."""
    asked = []

    def answer(dialog):
        asked.append(dialog.message)
        dialog.accept() if accept else dialog.dismiss()

    page.once("dialog", answer)
    click()
    [message] = asked
    return message


def travel_and_click(page, target):
    """Move the mouse there as a hand does, over all that lies between."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=15)
    page.mouse.down()
    page.mouse.up()


def layout(page, selector="main button"):
    """Where on the page each of these elements is."""
    return page.locator(selector).evaluate_all(
        "all => all.map(each => each.getBoundingClientRect())"
        ".map(({x, y}) => [Math.round(x + scrollX), Math.round(y + scrollY)])"
    )


def audit(page):
    """The screen passes axe-core, and does not scroll sideways."""
    page.evaluate("Promise.allSettled(document.getAnimations().map(each => each.finished))")
    page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
    found = page.evaluate(
        "async () => (await axe.run()).violations"
        ".map(({id, nodes}) => [id, nodes[0].html, nodes[0].failureSummary])"
    )
    assert found == [], found
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def audit_at_both_sizes(page):
    own = page.viewport_size
    for size in (PHONE["viewport"], own):
        page.set_viewport_size(size)
        audit(page)
