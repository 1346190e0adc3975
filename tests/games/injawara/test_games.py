"""Whole games on the bundled pack. Each round's markers were worked out from the rules alone."""

import pytest

from tests.games.injawara.positions import after, on_board, values
from tests.support.playing import start, status_of

TEAMS = [(1, "unanimous"), (3, "unanimous"), (4, "majority"), (2, "anyone")]


def replay(match, rounds):
    for steps, markers in rounds:
        assert not match.over
        match = after(match, *steps.split("; "))
        assert values(match) == markers, steps
    return status_of(match)


def mdgs_by_region(match):
    regions = {}
    for region, mdg, _ in sorted(map(str.split, on_board(match))):
        regions[region] = regions.get(region, "") + mdg
    return regions


@pytest.mark.parametrize(("players", "decision"), TEAMS)
def test_a_win(players, decision):
    match = start("injawara", players, seed=0, decision=decision)
    assert mdgs_by_region(match) == {
        "north-america": "125",
        "south-america": "47",
        "europe": "6",
        "africa": "2",
        "asia": "1",
        "oceania": "38",
    }
    rounds = [
        # An 8 comes to Africa and a 2 to Europe, each just emptied.
        ("solve africa 2 professionals; right", [30, 60, 30, 30, 30, 30, 30, 30]),
        ("solve europe 6 education; right", [30, 60, 30, 30, 30, 60, 30, 30]),
        # A 7 joins 3 and 8 in Oceania.
        ("solve north-america 5 politics; right", [30, 60, 20, 30, 60, 60, 30, 20]),
        # A 5 joins 3 and 7 in Oceania.
        (
            "power professionals education oceania; solve oceania 8 education; right",
            [30, 60, 10, 30, 60, 60, 20, 50],
        ),
        # A 3 joins the 2 in Europe.
        ("solve oceania 7 materials; right", [30, 50, 10, 30, 60, 60, 50, 50]),
        # A 4 joins the 8 in Africa.
        (
            "move professionals europe; solve europe 3 professionals; right",
            [30, 50, 40, 30, 60, 60, 50, 40],
        ),
        # The "−1" token finds every MDG but 6 on the board.
        (
            "power professionals education africa; solve africa 4 education; right",
            [20, 40, 30, 50, 50, 60, 40, 30],
        ),
        # The 4, back from the bag, joins the 8 in Africa again.
        (
            "move materials asia; solve asia 1 materials; wrong; power education; right",
            [50, 40, 30, 50, 50, 60, 40, 20],
        ),
        # The last ticks, so the 7 on show never reaches Oceania.
        (
            "move education south-america; solve south-america 7 education; right",
            [50, 40, 30, 50, 50, 60, 70, 20],
        ),
    ]
    status = replay(match, rounds)
    assert (status.over, status.winners) == (True, list(range(1, players + 1)))
    assert [score.total for score in status.scores] == [370] * players


@pytest.mark.parametrize(("players", "decision"), TEAMS)
def test_a_loss(players, decision):
    match = start("injawara", players, seed=5, decision=decision)
    assert mdgs_by_region(match) == {
        "north-america": "12",
        "south-america": "46",
        "europe": "26",
        "africa": "4",
        "asia": "6",
        "oceania": "37",
    }
    rounds = [
        # A 3 joins the 2 in Europe.
        ("solve europe 6 education; right", [30, 20, 30, 30, 30, 60, 30, 30]),
        # A 2 joins the 4 in Africa.
        ("solve oceania 7 materials; right", [30, 20, 30, 20, 30, 60, 60, 30]),
        # A 1 joins 2 and 3 in Europe.
        (
            "solve africa 2 professionals; wrong; power education; wrong",
            [30, 10, 20, 20, 30, 60, 60, 30],
        ),
        # The "−1" token finds 1, 2, 3, 4 and 6 on the board.
        ("solve africa 2 professionals; right", [20, 30, 10, 10, 30, 50, 60, 30]),
        # An 8 joins the 3 in Oceania, which reaches the skull. Then all drop three boxes.
        (
            "power professionals justice oceania; solve oceania 3 justice; wrong",
            [0, 0, 0, 0, 0, 20, 30, 0],
        ),
    ]
    status = replay(match, rounds)
    assert (status.over, status.winners) == (True, [])
    assert [score.total for score in status.scores] == [50] * players
