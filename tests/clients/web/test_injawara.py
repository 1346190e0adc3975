import pytest
from playwright.sync_api import expect

from tests.clients.web.site import (
    DEVICES,
    button,
    layout,
    news,
    only_chromium,
    region,
    see_moves,
)

pytestmark = pytest.mark.integration

POWERS = ["ECONOMIC", "PROFESSIONALS", "MATERIALS", "POLITICS", "JUSTICE", "EDUCATION"]


class Team:
    """A lone player with every power unlocked, and markers high enough to last."""

    def __init__(self, site, visit):
        state = site.post("rules:newGame", game="injawara", seed=3)["state"]
        state["data"] |= {
            "unlocked": [f"RESOURCE_{name}" for name in POWERS],
            "markers": [9] * 8,
            "tickedMdgs": [1, 2, 3, 4, 6],
            "tickedRegions": ["africa", "europe", "north-america"],
        }
        self.site = site
        self.table = site.table("injawara", state=state)
        self.page = visit(self.table.link(1))
        self.count = 0

    @property
    def view(self):
        return self.table.now()["view"]

    def made(self, notation):
        self.count += 1
        see_moves(self.page, self.count)
        assert self.table.played()[-1] == notation

    def place(self, region_id):
        return region(self.page, region_id.replace("-", " ").title())

    def resource(self, name):
        button(self.page.locator(".map"), name.title(), exact=True).click()

    def power(self, name):
        region(self.page, "Powers").locator("button", has_text=f"{name.title()} Unlocked").click()
        expect(self.page.locator(".instruction .panel")).to_be_in_viewport(ratio=1)

    def challenge(self, notation):
        *_, place, mdg, _ = notation.split()
        button(self.place(place), f"Available: MDG {mdg}").click()
        self.made(notation)

    def relocate(self, notation):
        *_, resource, place = notation.split()
        self.resource(resource)
        button(self.place(place), "Move here").click()
        self.made(notation)

    def answer(self, *, right):
        key = self.site.get(f"tables/{self.table.id}:export")["state"]["data"]["question"]["right"]
        options = self.view["question"]["options"]
        index, option = next(
            each for each in enumerate(options) if (each[1]["letter"] == key) == right
        )
        region(self.page, "Question").get_by_role("button").nth(index).click()
        self.made(f"answer {option['letter']}")
        self.explanation = region(self.page, "Explanation").inner_text()
        button(region(self.page, "Explanation"), "Close").click()

    def press(self, name, notation):
        button(self.page.locator(".briefing"), name).click()
        self.made(notation)

    def moves_to_a_challenge(self, prefix):
        waiting = [each["challenge"] for each in self.view["challenges"]]
        ends = tuple(f"{c['resource'].split('_')[1].lower()} {c['region']}" for c in waiting)
        return [move for move in self.table.moves(prefix=prefix) if move.endswith(ends)]


def test_moving_solving_and_second_questions(keyless, visit):
    team = Team(keyless, visit)
    team.relocate(team.moves_to_a_challenge("move")[0])
    team.press("Stop", "stop")

    team.challenge(team.table.moves(prefix="solve")[0])
    team.answer(right=False)
    assert "Wrong. The team chose" in team.explanation
    team.press("Keep Education", "decline")

    team.challenge(team.table.moves(prefix="solve")[0])
    team.answer(right=False)
    team.press("a second question", "power education")
    question = team.view["question"]["text"]
    team.answer(right=True)
    for text in ("Right!", question, "Source: "):
        assert text in team.explanation


def test_every_power(keyless, visit):
    team = Team(keyless, visit)
    for power, mdg in (("materials", 6), ("politics", 3)):
        team.power(power)
        button(team.page, f"Raise MDG {mdg}").click()
        team.made(f"power {power} {mdg}")

    team.power("justice")
    team.challenge(team.table.moves(prefix="power justice")[0])

    team.power("professionals")
    team.relocate(team.moves_to_a_challenge("power professionals")[0])
    team.press("Stop", "stop")

    swap = team.table.moves(prefix="power economic")[0]
    team.power("economic")
    for resource in swap.split()[2:]:
        team.resource(resource)
    team.made(swap)


def test_a_team_mate_sees_a_vote_and_agrees(keyed, visit):
    table = keyed.table("injawara", players=2, seed=3)
    page = visit(table.link(2))
    button(region(page, "Oceania"), "needs Education").click()
    expect(page.get_by_role("alert")).to_contain_text("That challenge needs")

    table.play("move materials asia", 1)
    votes = page.get_by_role("group", name="The team’s votes")
    expect(votes).to_contain_text("Move Materials to Asia")
    button(votes, "Agree").click()
    expect(button(region(page, "Asia"), "Materials", exact=True)).to_be_visible()


@DEVICES
def test_no_button_moves_when_a_classmate_votes(keyless, visit, device):
    table = keyless.table("injawara", players=6, seed=3, options={"decision": "majority"})
    page = visit(table.link(1), **device)
    see_moves(page, 0)
    buttons = "main button:not(.ballot *)"
    before, solve = layout(page, buttons), table.moves(1, "solve")[0]
    table.play("move materials asia", 6)
    table.play(solve, 2)
    see_moves(page, 2)
    assert layout(page, buttons) == before

    for seat in (3, 4, 5):
        table.play(solve, seat)
    expect(region(page, "Question")).to_be_visible()
    before = layout(page, buttons)
    for seat, letter in zip((2, 3, 4), "abd", strict=True):
        table.play(f"answer {letter}", seat)
    see_moves(page, 8)
    assert layout(page, buttons) == before


def test_a_cleared_ballot_is_told_at_the_board(keyless, visit):
    table = keyless.table("injawara", players=2, seed=3)
    page = visit(table.link(1))
    expect(region(page, "Goals")).to_contain_text("You all win when")
    expect(region(page, "Goals")).to_contain_text("the team loses")
    for seat in (1, 2):
        table.play(table.moves(seat)[seat], seat)
    expect(news(page).locator("mark")).to_contain_text("the team votes again")


def test_a_tied_last_ballot_is_told_at_the_board(keyless, visit):
    table = keyless.table("injawara", players=2, seed=3)
    page = visit(table.link(1))
    for seat in (1, 2) * 3:
        table.play(table.moves(seat)[seat], seat)
    expect(news(page).locator("mark")).to_contain_text(["The votes are tied"])


@only_chromium
def test_a_vote_just_after_the_majority_is_no_error(keyless, visit):
    table = keyless.table("injawara", players=3, seed=3, options={"decision": "majority"})
    solve = table.moves(1, "solve")[0]

    def overtaking(socket):
        server = socket.connect_to_server()

        def forward(message):
            if solve in message:
                table.play(solve, 2)
                table.play(solve, 3)
            server.send(message)

        socket.on_message(forward)

    page = visit("about:blank")
    page.route_web_socket("**", overtaking)
    page.goto(table.link(1))
    button(page, "Available: MDG").click()
    expect(page.get_by_role("alert")).to_contain_text("The team had already decided")
    expect(region(page, "Question")).to_be_visible()
    assert table.played() == [solve, solve]
