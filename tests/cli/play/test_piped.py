"""`rulekeeper play` with piped input, in this process."""

import tempfile
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from rulekeeper.cli.play import play as command
from rulekeeper.engine.registry import Registry
from rulekeeper.records.parser import read_record
from rulekeeper.records.replay import replay
from tests.support.playing import installed
from tests.support.tables import LITS_GAME, MOVES

HOT_SEAT = f"lits --seats human,human --option layout={LITS_GAME['layout']}"
AGAINST_A_BOT = "lits --bot greedy --seed 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("LANGUAGE", "en")
    packs = [pack for game in installed().games for pack in installed().packs(game)]
    monkeypatch.setattr(Registry, "installed", lambda _: Registry(installed().games, packs))
    return tmp_path / "here"


def play(arguments, *lines, code=0):
    app = typer.Typer()
    app.command()(command)
    typed = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(app, arguments.split(), typed, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def saved(file="lits-1.txt"):
    return replay(installed(), read_record(Path(file).read_text()))


def moves_in(file="lits-1.txt"):
    return [move.notation for move in saved(file).moves]


def test_two_people_play_a_game_to_its_score_over_two_sittings(folder):
    assert "rulekeeper play --resume lits-1.txt" in play(HOT_SEAT, *MOVES[:5], "quit", MOVES[5])
    assert moves_in() == MOVES[:5]

    output = " ".join(play("--resume lits-1.txt", *MOVES[5:]).split())
    assert "Symbols left uncovered 13 12" in output
    assert output.endswith("rulekeeper replay lits-1.txt")
    assert (saved().winners, len(list(folder.iterdir()))) == ([1], 1)


@pytest.mark.parametrize("game", [game.id for game in installed().games])
def test_bots_alone_play_every_game_to_a_record_that_replays(game):
    play(f"{game} --seats random,random --seed 1 --save game.txt")
    assert saved("game.txt").over


def test_a_resumed_game_keeps_its_bots_and_goes_as_it_would_have():
    first = "I a1 b1 c1 d1"
    hinted = play(AGAINST_A_BOT, first, "hint").split("would play: ")[1].splitlines()[0]
    play("--resume lits-1.txt", hinted)
    play(AGAINST_A_BOT, first, hinted)
    assert len(moves_in()) == 4
    assert Path("lits-1.txt").read_text() == Path("lits-2.txt").read_text()


def test_bots_in_a_team_wait_for_the_person_and_follow_the_vote():
    vote = play("injawara --seed 1", "moves").split("moves\n")[1].splitlines()[0].strip()
    play("injawara --seed 1 --seats greedy,human,greedy", vote)
    assert [move[:2] for move in saved("injawara-1.txt").moves] == [(2, vote), (1, vote), (3, vote)]


def test_a_mistake_is_explained_and_costs_nothing(folder):
    output = play(
        HOT_SEAT, "", "swap", "\x1b[2J", "x" * 500, "I a1", "moves", "moves x", "?", "undo"
    )
    for expected in (
        "Only seat 2 may swap",
        "“\\x1b[2j” cannot be read",
        "at most 100 characters",
        "  I a1 a2 a3 a4\n",
        "There are 1292 moves. The next word is one of: L I T S",
        "No legal move starts with “x”",
        "Save and leave.",
        "nothing to take back",
    ):
        assert expected in output
    assert "\x1b" not in output
    assert not list(folder.iterdir())


def test_undo_takes_back_the_bots_reply_too_and_resigning_ends_the_game():
    output = play(AGAINST_A_BOT, "I a1 b1 c1 d1", "/undo", "ｒｅｓｉｇｎ")
    assert "Moves taken back: 2." in output
    assert (moves_in(), saved().winners) == ([], [2])


def test_a_move_that_drew_at_random_cannot_be_taken_back():
    output = play("injawara --seed 0", "solve africa 2 professionals", "undo")
    assert "nothing to take back" in output
    assert len(moves_in("injawara-1.txt")) == 1


def test_it_speaks_japanese():
    assert "席1が投了した。\n席2が勝利した。" in play(f"{HOT_SEAT} --language ja", "resign")


def test_no_existing_file_is_written_over():
    for name in ("lits-1.txt", "mine.txt"):
        Path(name).write_text("precious")
    assert "mine.txt already exists" in play(f"{HOT_SEAT} --save mine.txt", code=1)
    output = play(HOT_SEAT, MOVES[0], "save mine.txt", "save no/way.txt", "save a b.txt", MOVES[1])
    assert "mine.txt already exists" in output
    assert "cannot be saved in no/way.txt" in output
    assert Path("lits-1.txt").read_text() == Path("mine.txt").read_text() == "precious"
    assert (moves_in("lits-2.txt"), moves_in("a b.txt")) == (MOVES[:1], MOVES[:2])


def test_a_record_that_somebody_typed_is_resumed_into_a_new_file():
    typed = "# Our game\ngame: lits\nlayout: rings\nI a1 b1 c1 d1\n"
    Path("ours.txt").write_text(typed)
    play("--resume ours.txt --seats random,human", "swap")
    assert Path("ours.txt").read_text() == typed
    assert (saved().header.bots, len(moves_in())) == ({1: "random"}, 3)


def test_other_seating_cannot_undo_or_cause_the_end_of_a_game_that_somebody_left():
    Path("game.txt").write_text("game: injawara\nseed: 1\nplayers: 2\nseat 1 resigned")
    assert "only while a person" in play("--resume game.txt --seats human,greedy", code=2)
    play(AGAINST_A_BOT.replace("lits", "injawara --players 2"), "resign")
    assert "The team lost." in play("--resume injawara-1.txt --seats human,human")


def test_when_the_folder_takes_no_file_the_game_goes_to_the_temporary_one(folder):
    folder.rmdir()
    assert "cannot be saved in lits-1.txt" in play(HOT_SEAT, *MOVES[:2])
    assert moves_in(folder.parent / "lits-1.txt") == MOVES[:2]


def test_when_no_file_can_be_written_the_record_is_printed(folder, monkeypatch):
    folder.rmdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    output = play(HOT_SEAT, *MOVES[:3], code=1)
    assert output.count("cannot be saved in lits-1.txt") == 1
    assert len(read_record(output[output.index("game: lits") :]).steps) == 3


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "Name a game"),
        ("chess", "no game called “chess”"),
        ("lits --players 3", "cannot be played by 3"),
        ("lits --players 2 --seats human,human,human", "more seats than the game's 2"),
        ("lits --seats human,clever", "clever"),
        ("lits --option rings", "NAME=VALUE"),
        ("lits --option colour=red", "no option called “colour”"),
        ("injawara --resume game.txt", "The record decides GAME"),
        ("--resume game.txt --seed 0", "The record decides --seed"),
    ],
)
def test_a_wrong_flag_is_refused_in_a_line(arguments, complaint):
    Path("game.txt").write_text("game: lits\nseed: 1")
    [line] = play(arguments, code=2).splitlines()
    assert complaint in line
