"""`rulekeeper new-game`, and what a game's author meets next."""

import subprocess

import pytest

from harness.programs import ROOT
from tests.support.plugins import Plugin
from tests.support.replicas import RULEKEEPER, environment


def new_game(folder, name):
    command = [RULEKEEPER, "new-game", name]
    return subprocess.run(command, cwd=folder, env=environment(), capture_output=True, text=True)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author")
    assert "rulekeeper play love-letter" in new_game(folder, "Love-Letter").stdout
    return Plugin(folder, folder / "Love-Letter")


def test_the_package_installs_and_passes_conformance(game):
    assert "2 passed" in game.pytest()


def test_it_can_be_played_to_the_end_and_its_record_replays(game):
    moves = "".join(f"play {card}\n" for card in range(1, 21))
    flags = ("--seed", "1", "--effort", "5", "--save", "game.txt")
    assert "Game over" in game.run(RULEKEEPER, "play", "love-letter", *flags, typed=moves)
    assert "A legal game of Love Letter. Moves: 8." in game.run(RULEKEEPER, "replay", "game.txt")


def test_it_builds_as_the_examples_do(game):
    for name in "hatch_build.py", "Dockerfile":
        assert (game.source / name).read_text() == (ROOT / "examples/pig" / name).read_text()


def test_its_code_passes_the_projects_linter(game):
    ruff = [RULEKEEPER.with_name("ruff"), "--config", ROOT / "pyproject.toml"]
    source = game.source / "src/love_letter/game.py"
    assert "All checks passed" in game.run(*ruff, "check", "--extend-ignore=I", source)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("my game", "use up to 32 ASCII letters"),
        ("7wonders", "begin with a letter"),
        ("将棋", "ASCII"),
        (".", "ASCII"),
        ("lits", "an installed game has that id"),
        ("table", "reserved"),
        ("pass", "reserved"),
        ("random", "Python already has a module"),
        ("google", "Python already has a module"),
    ],
)
def test_a_name_that_would_not_work_is_refused(tmp_path, name, complaint):
    done = new_game(tmp_path, name)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert complaint in done.stderr


def test_only_an_empty_folder_is_written_into(tmp_path):
    (tmp_path / "games/hex").mkdir(parents=True)
    assert new_game(tmp_path, "games/hex").returncode == 0
    rules = tmp_path / "games/hex/src/hex/game.py"
    rules.write_text("my work")
    assert "is not empty" in new_game(tmp_path, "games/hex").stderr
    assert rules.read_text() == "my work"


@pytest.mark.parametrize("command", [["play", "lits"], ["serve"], ["pack", "check", "mine.toml"]])
def test_a_game_that_does_not_load_is_named_in_one_line(game, command):
    rules = game.site / "love_letter/game.py"
    whole = rules.read_text()
    rules.write_text("\n\nimport missing_library\n")
    try:
        [line] = game.run(RULEKEEPER, *command, exit_code=1).splitlines()
    finally:
        rules.write_text(whole)
    assert "No module named 'missing_library', at line 3 of" in line
    assert line.endswith("pip uninstall rulekeeper-love-letter")
