"""A real server as the page's visitors and its backend meet it."""

import subprocess
from urllib.parse import parse_qs

import httpx
from playwright.sync_api import expect

from harness.programs import WAIT_TIMEOUT
from tests.support.replicas import RULEKEEPER, environment

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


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
