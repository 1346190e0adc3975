"""The game in docs/add-a-game.md, built as its own package and installed in a temporary folder."""

import re
from itertools import count

import pytest

from harness.programs import ROOT
from tests.support.playing import installed
from tests.support.plugins import Plugin
from tests.support.replicas import RULEKEEPER
from tests.support.sources import released


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    return Plugin.example(tmp_path_factory.mktemp("pig"), "pig")


@pytest.fixture(scope="module")
def server(pig):
    with pig.replica() as replica:
        yield replica


def test_it_passes_the_conformance_suite(pig):
    assert "1 passed" in pig.pytest()
    assert "pig" not in [game.id for game in installed().games]


def test_reflection_describes_its_messages_with_their_comments(server):
    assert "// Whose turn it is." in server.grpcurl("describe", "pig.v1.State")


def test_grpcurl_plays_it_at_a_table_and_its_record_replays(server, pig):
    options = {"target": "20"}
    table = server.call("TableService/CreateTable", game="pig", seed=1, options=options)["table"]
    refusal = server.grpcurl(
        "rulekeeper.v1.TableService/PlayMove",
        data={"tableId": table["id"], "move": {"notation": "hold"}},
        check=False,
    )
    assert "Roll at least once before you hold." in refusal

    while not table["status"]["over"]:
        action = "ACTION_HOLD" if table["view"]["pot"] > 10 else "ACTION_ROLL"
        move = {"typed": {"@type": "type.googleapis.com/pig.v1.Move", "action": action}}
        table = server.call("TableService/PlayMove", tableId=table["id"], move=move)["table"]
    [winner] = table["status"]["winners"]
    assert table["status"]["scores"][winner - 1]["total"] >= 20

    record = server.call("TableService/ExportTable", tableId=table["id"])["record"]
    assert f"Seat {winner} won." in pig.run(RULEKEEPER, "replay", "-", typed=record)


def test_grpcurl_plays_it_statelessly_with_the_bots_that_it_gets_for_nothing(server):
    game = server.call("RulesService/NewGame", game="pig", seed=2, options={"target": "20"})
    greedy_moves = set()
    for seed in count():
        if game["status"]["over"]:
            break
        bot = "greedy" if game["status"]["toMove"] == [1] else "random"
        state = game["state"]
        move = server.call("RulesService/SuggestMove", state=state, bot=bot, seed=seed)["move"]
        game = server.call("RulesService/ApplyMoves", state=state, moves=[move])
        if bot == "greedy":
            greedy_moves.add((state["data"]["pot"] > 0, move["notation"]))
    assert {(False, "roll"), (True, "hold")} <= greedy_moves
    assert len(game["status"]["winners"]) == 1


def test_it_has_a_picture(server):
    state = server.call("RulesService/NewGame", game="pig")["state"]
    picture = server.call("RulesService/Render", state=state, format="PICTURE_FORMAT_TEXT")
    assert "Target: 50" in picture["content"]


def test_bots_play_it_at_a_table(server):
    seats = [{"bot": "random"}, {"bot": "greedy"}]
    table = server.call("TableService/CreateTable", game="pig", seats=seats)["table"]
    server.grpcurl("rulekeeper.v1.TableService/WatchTable", data={"tableId": table["id"]})
    record = server.call("TableService/ExportTable", tableId=table["id"])["record"]
    assert "bot 1: random\nbot 2: greedy\n" in record
    assert server.call("RulesService/VerifyRecord", record=record)["status"]["over"]


def test_it_can_be_played_in_the_terminal_against_a_bot(pig):
    output = pig.run(
        RULEKEEPER, "play", "pig", "--seed", "1", "--effort", "5", typed="roll\n" * 500
    )
    assert "Seat 2 banked" in output
    assert re.search(r"Seat \d won\.", output)


def test_the_first_releases_pig_passes_and_plays_unchanged(tmp_path):
    old = Plugin(tmp_path, released("examples/pig", tmp_path))
    assert "1 passed" in old.pytest()
    assert "Pig" in old.run(RULEKEEPER, "rules", "pig")
    output = old.run(
        RULEKEEPER, "play", "pig", "--seed", "1", "--effort", "5", typed="roll\n" * 500
    )
    assert "target: 50" in output
    assert re.search(r"Seat \d won\.", output)


def test_the_page_quotes_the_examples_word_for_word():
    page = (ROOT / "docs/add-a-game.md").read_text("utf-8")
    quotes = re.findall(r"\]\(\.\./(examples/\S+)\)[^\n]*\n\n```\w+\n(.*?)```", page, re.DOTALL)
    assert len(quotes) >= 8
    for name, code in quotes:
        assert " ".join(code.split()) in " ".join((ROOT / name).read_text("utf-8").split()), name
