import pytest
from playwright.sync_api import expect

from tests.clients.web.site import button, cell, place_somewhere, region, see_moves

pytestmark = pytest.mark.integration


class Player:
    """Clicks for whichever seat is to move, and checks what the server recorded."""

    def __init__(self, page, table):
        self.page, self.table = page, table

    def made(self, prefix):
        see_moves(self.page, self.count + 1)
        assert self.table.played()[-1].startswith(prefix)

    def look(self):
        table = self.table.now()
        self.count, self.view, self.seat = (
            table["moveCount"],
            table["view"],
            table["status"]["toMove"][0],
        )
        see_moves(self.page, self.count)
        return self.view["decision"]["phase"]

    def keep(self):
        button(self.page, "Show my goals").click()
        for index in (0, 2):
            self.page.locator("button.goal").nth(index).click()
        button(self.page, "Keep these goals").click()
        self.made("keep")

    def pick_property(self):
        button(self.page, "face B").first.click()
        self.made("property")

    def build(self):
        deck = self.table.moves(prefix="build")[0].split()[1]
        self.page.locator(f"button.card.deck-{deck}").click()
        place_somewhere(self.page)
        self.made(f"build {deck}")

    def contract(self):
        concession = self.view["concessions"][0]
        button(region(self.page, "Other actions"), concession["name"]).click()
        place_somewhere(self.page)
        self.made(f"contract {concession['id']}")

    def expand(self):
        button(self.page, self.view["piles"][1]["top"]["name"]).click()
        button(self.page, "Rotate").click()
        cell(self.page, f"park-{self.seat}", "0,1").click()
        self.made("expand 2 left a 90 1")

    def clear(self):
        trees = [f"{t['x']},{t['y']}" for t in self.view["players"][self.seat - 1]["park"]["trees"]]
        button(self.page, "Arborist").click()
        for tree in trees[:3]:
            cell(self.page, f"park-{self.seat}", tree).click()
        expect(self.page.locator(".verdict")).to_contain_text("up to 2 trees, not 3")
        cell(self.page, f"park-{self.seat}", trees[2]).click()
        button(self.page, "Remove trees").click()
        self.made(f"clear {trees[0]} {trees[1]}")

    def press(self, name, prefix):
        button(self.page, name).and_(self.page.locator(":enabled")).first.click()
        self.made(prefix)


def test_every_kind_of_move_is_made_by_clicking(keyless, visit):
    table = keyless.table("tenpenny", seed=1)
    player = Player(visit(f"{keyless.url}#table={table.id}&seat=1,2"), table)

    def bank():
        player.press("Banker", "bank")

    opening = [player.keep, player.keep, player.pick_property, player.pick_property]
    for act in [*opening, player.build, player.expand, bank, player.clear, bank, player.contract]:
        player.look()
        act()
    while player.look() == "PHASE_BONUS":
        if any(move.endswith("back") for move in table.moves()):
            player.press("Step back", "bonus")
        else:
            player.press("Take the VP", "bonus")
    while player.look() == "PHASE_ADVERTISING":
        if table.moves(prefix="advertise"):
            button(player.page.locator(".decision"), "Advertise:").first.click()
            player.made("advertise")
        else:
            player.press("Finish advertising", "done")
    button(player.page.locator(".decision"), "Fantasy").click()
    player.made("carousel fantasy")

    verbs = {move.split()[0] for move in table.played()}
    assert verbs == {
        *("keep", "property", "build", "bank", "clear", "contract"),
        *("expand", "bonus", "advertise", "done", "carousel"),
    }
    expect(region(player.page, "Builder")).to_contain_text("Round 2 of 5")


def test_a_player_sees_only_their_own_goals_and_why_a_tile_does_not_fit(keyed, visit):
    table = keyed.table("tenpenny", seed=1)
    for seat in (1, 2, 1, 2):
        table.play(table.moves(seat)[0], seat)
    page = visit(table.link(1))
    own, rival = (
        [held["goal"]["name"] for held in table.now(seat)["view"]["players"][seat - 1]["goals"]]
        for seat in (1, 2)
    )
    expect(page.locator(".goal b")).to_have_text(own)
    assert not any(name in page.locator("main").inner_text() for name in rival)

    page.locator("button.card.deck-souvenir").click()
    cell(page, "park-1", "5,4").hover()
    expect(page.locator(".verdict")).to_contain_text("cannot cover a tree")
    expect(page.locator(".fault").first).to_be_attached()


def test_a_double_click_does_not_move_for_the_next_player_too(keyless, visit):
    table = keyless.table("tenpenny", seed=1)
    for seat in (1, 2, 1, 2):
        table.play(table.moves(seat)[0], seat)
    page = visit(f"{keyless.url}#table={table.id}&seat=1,2")
    button(page, "Banker").click()
    see_moves(page, 5)
    button(page, "Banker").dispatch_event("click", {"detail": 2})
    button(page, "Arborist").click()
    button(page, "Remove trees").click()
    see_moves(page, 6)
    assert table.played()[4:] == ["bank", "clear"]
