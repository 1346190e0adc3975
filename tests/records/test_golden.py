"""One whole game of each bundled game. If one stops replaying, so do users' records."""

import re
from pathlib import Path

import pytest

from rulekeeper.records.parser import read_record
from rulekeeper.records.replay import replay, start_replay
from rulekeeper.records.writer import write_record
from tests.support.playing import installed, status_of

GOLDEN = Path(__file__).with_name("golden")


def annotated(text):
    """Write a record again, with the choice at each move and the itemised score as comments."""
    record = read_record(text)
    recorder, choices = start_replay(installed(), record), []
    for move in record.steps:
        choices.append(len(recorder.match.legal_moves(move.seat)))
        recorder.play(move.seat, move.notation)
    counts = iter(choices)
    written = write_record(recorder.record())
    written = re.sub(r"(?m)^\d+\. .*", lambda move: f"{move[0]}  # of {next(counts)}", written)
    lines = [
        f"# seat {score.seat}: {line.key} {line.points}\n"
        for score in status_of(recorder.match).scores
        for line in score.lines
    ]
    return written + "\n" + "".join(lines)


@pytest.mark.parametrize("game", [game.id for game in installed().games])
def test_a_golden_record_replays_move_for_move_to_its_result(game):
    text = (GOLDEN / f"{game}.txt").read_text("utf-8")
    assert replay(installed(), read_record(text)).match.over
    assert annotated(text) == text
