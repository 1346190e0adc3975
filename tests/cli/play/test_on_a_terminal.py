"""`rulekeeper play` as a real process on a pseudo-terminal."""

import os
import re
import signal
from contextlib import contextmanager

import pexpect

from harness.programs import WAIT_TIMEOUT
from rulekeeper.records.parser import read_record
from tests.support.playing import start
from tests.support.replicas import RULEKEEPER

WIPE = "\x1b[2J\x1b[3J"
UP = "\x1b[A"


@contextmanager
def terminal(folder, arguments):
    variables = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "PROMPT_TOOLKIT_NO_CPR": "1"}
    with pexpect.spawn(
        str(RULEKEEPER),
        ["play", *arguments.split()],
        cwd=folder,
        env={"PATH": os.defpath, **variables},
        encoding="utf-8",
        timeout=WAIT_TIMEOUT,
        dimensions=(50, 120),
        # A shell starts a background job with Ctrl-C ignored, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        yield child


def moves_in(file):
    return [move.notation for move in read_record(file.read_text()).steps]


def test_tab_completes_a_move_and_ctrl_c_leaves_the_game_saved(tmp_path):
    with terminal(tmp_path, "lits --seats human,human") as game:
        game.expect_exact("Seat 1>")
        assert re.search(r"\x1b\[[\d;]*[34]8;5;", game.before), "the board is in colour"
        game.send("I a1 a2 a3 ")
        game.expect_exact("a4")
        game.send("\t\r")
        game.expect_exact("Seat 2>")
        assert WIPE not in game.before
        assert moves_in(tmp_path / "lits-1.txt") == ["I a1 a2 a3 a4"]

        (tmp_path / "lits-1.txt").write_text("edited meanwhile")
        game.send("swap\r")
        game.expect_exact("Something else has changed lits-1.txt")
        game.expect_exact("Seat 1>")
        game.sendintr()
        game.expect_exact("rulekeeper play --resume lits-2.txt")
        game.expect(pexpect.EOF)
        assert game.wait() == 130
    assert (tmp_path / "lits-1.txt").read_text() == "edited meanwhile"
    assert moves_in(tmp_path / "lits-2.txt") == ["I a1 a2 a3 a4", "swap"]


def test_ctrl_c_while_a_bot_thinks_leaves_the_game_saved(tmp_path):
    with terminal(tmp_path, "lits --effort 1000000") as game:
        game.expect_exact("Seat 1>")
        game.send("I a1 a2 a3 a4\r")
        game.expect_exact("Seat 1 placed")
        game.sendintr()
        game.expect_exact("rulekeeper play --resume lits-1.txt")
        game.expect(pexpect.EOF)
        assert game.wait() == 130
    assert moves_in(tmp_path / "lits-1.txt")[0] == "I a1 a2 a3 a4"


def test_nothing_of_one_persons_hand_is_on_the_screen_for_the_next(tmp_path):
    match = start("tenpenny", 2, seed=3)
    hands = [{g for move in match.legal_moves(seat) for g in move.split()[1:]} for seat in (1, 2)]
    with terminal(tmp_path, "tenpenny --seats human,human --seed 3") as game:
        game.expect_exact("Pass the keyboard to seat 1")
        assert not any(goal in game.before for goal in hands[0] | hands[1])
        game.send("\r")
        game.expect_exact("Seat 1>")
        game.send(match.legal_moves(1)[0] + "\r")

        game.expect_exact(WIPE)
        assert any(goal in game.before for goal in hands[0])
        assert not any(goal in game.before for goal in hands[1])
        game.expect_exact("Pass the keyboard to seat 2")
        seen = game.before
        game.send("\r")
        game.expect_exact("Seat 2>")
        seen += game.before
        game.send(UP + "quit\r")
        game.expect_exact(WIPE)
        seen += game.before
        game.expect_exact("The game is saved.")
    assert any(goal in seen for goal in hands[1])
    assert not any(goal in seen for goal in hands[0])
