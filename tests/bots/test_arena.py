import subprocess
from itertools import islice

import pytest

from rulekeeper.bots import Budget
from rulekeeper.bots.arena import Arena, wilson_interval
from rulekeeper.engine.registry import Registry
from tests.engine.sealed_bids.game import SealedBids
from tests.support.playing import installed
from tests.support.replicas import RULEKEEPER


def arena(words):
    return subprocess.run([RULEKEEPER, "arena", *words.split()], capture_output=True, text=True)


def without_times(report):
    return [line.split()[:-2] for line in report.splitlines()[2:]]


def test_it_reports_each_bot_and_a_seed_repeats_it():
    one, other = (arena("LITS Search random --games 6 --effort 2 --seed 3") for _ in range(2))
    assert (one.returncode, one.stderr) == (0, "")
    assert one.stdout.startswith("lits: 6 games, seed 3\n")
    search, random = without_times(one.stdout)
    assert search[:6] == ["search", "6", "100.0%", "61.0%", "to", "100.0%"]
    assert random[:3] == ["random", "0", "0.0%"]
    assert without_times(other.stdout) == [search, random]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("chess", "no game called"),
        ("lits greedy oracle", "Its bots are: random, greedy, search"),
        ("lits greedy", "cannot be played by 1"),
        ("lits --option layout", "NAME=VALUE"),
    ],
)
def test_a_mistake_is_told_in_one_line(words, complaint):
    done = arena(words)
    assert done.returncode
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert complaint in done.stderr


def test_it_finds_packs_where_the_other_commands_do(monkeypatch, tmp_path):
    monkeypatch.setenv("RULEKEEPER_PACK_DIR", str(tmp_path / "missing"))
    assert "folder of packs" in arena("lits greedy random --games 1").stderr


def test_every_entrant_gets_every_seat():
    class FirstSeatWins(SealedBids):
        __module__ = SealedBids.__module__

        def winners(self, position, contenders):
            return [1]

    ring = Arena(Registry([FirstSeatWins()]), "bids", {}, Budget(), seed=1)
    games = islice(ring.rounds(["random", "greedy", "random"]), 3)
    assert [[result.win for result in game] for game in games] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_in_a_cooperative_game_each_entrant_plays_the_deal_alone():
    ring = Arena(installed(), "injawara", {}, Budget(), seed=1)
    games = list(islice(ring.rounds(["greedy", "random"]), 10))
    greedy, random = (
        sum(result.moves for result in results) for results in zip(*games, strict=True)
    )
    assert greedy > random > 0


@pytest.mark.parametrize(
    ("wins", "games", "interval"), [(0, 10, (0, 0.2775)), (81, 263, (0.2553, 0.3662))]
)
def test_the_interval_is_wilsons(wins, games, interval):
    assert wilson_interval(wins, games) == pytest.approx(interval, abs=1e-4)
