"""The example with secrets and simultaneous moves, installed as its own package."""

import re

import pytest

from tests.support.plugins import Plugin
from tests.support.replicas import RULEKEEPER


@pytest.fixture(scope="module")
def goofspiel(tmp_path_factory):
    return Plugin.example(tmp_path_factory.mktemp("goofspiel"), "goofspiel")


@pytest.fixture(scope="module")
def server(goofspiel):
    with goofspiel.replica() as replica:
        yield replica


def test_it_passes_the_conformance_suite(goofspiel):
    assert "2 passed" in goofspiel.pytest()


def test_a_bid_reaches_its_rival_only_at_the_showdown(server):
    created = server.call("TableService/CreateTable", game="goofspiel", seed=1)
    table = {"tableId": created["table"]["id"]}

    def seen_by_seat_2():
        token = created["seatTokens"][1]["token"]
        method = "rulekeeper.v1.TableService/ListTableEvents"
        return server.grpcurl(method, data=table, token=token)

    server.call("TableService/PlayMove", **table, move={"seat": 1, "notation": "bid 12"})
    assert "Seat 1 has bid." in seen_by_seat_2()
    assert "bid 12" not in seen_by_seat_2()
    reply = server.call("TableService/PlayMove", **table, move={"seat": 2, "notation": "bid 13"})
    assert "Seat 1 bid 12." in seen_by_seat_2()
    assert [score["total"] > 0 for score in reply["table"]["status"]["scores"]] == [False, True]


def test_its_picture_is_laid_out_by_seat(goofspiel):
    seats = ("--seats", "human,human")
    output = goofspiel.run(RULEKEEPER, "play", "goofspiel", *seats, typed="bid 1\n")
    assert re.search(r"Seat 1  0\s+Hand: 1, .* 13\s+Has bid: yes\s+Seat 2  0  to move", output)


@pytest.mark.parametrize(
    ("games", "effort"), [(20, 30), pytest.param(200, 50, marks=pytest.mark.integration)]
)
def test_search_beats_random_four_times_in_five(goofspiel, games, effort):
    flags = ("--games", str(games), "--effort", str(effort), "--seed", "1")
    output = goofspiel.run(RULEKEEPER, "arena", "goofspiel", "search", "random", *flags)
    assert float(re.search(r"search +([0-9.]+)", output)[1]) >= 0.8 * games
