"""Prints the itemised score, and who has won or is to move."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulekeeper.cli.wording import printable, say
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.match import listed, result_event
from rulekeeper.records.record import Forfeit
from rulekeeper.records.recorder import Recorder
from rulekeeper.v1.game_pb2 import Score, Status


def print_standings(console: Console, recorder: Recorder, voice: Voice) -> None:
    status = Status()
    recorder.write_status(status, voice)
    console.print(_score_table(recorder, status, voice))
    for line in _outcome(recorder, voice):
        console.print(Text(line, style="bold"), soft_wrap=True)


def seat_name(recorder: Recorder, seat: int, voice: Voice) -> str:
    if name := recorder.header.player_ids.get(seat) or recorder.header.bots.get(seat):
        return say(voice, "seat.named", seat=seat, name=name)
    return say(voice, "seat.plain", seat=seat)


def forfeit_text(forfeit: Forfeit, voice: Voice) -> str:
    return say(voice, "score.expelled" if forfeit.expelled else "score.resigned", seat=forfeit.seat)


def _score_table(recorder: Recorder, status: Status, voice: Voice) -> Table:
    scores = list(status.scores)
    headings = [seat_name(recorder, score.seat, voice) for score in scores]
    if recorder.match.game.cooperative and all(score.lines == scores[0].lines for score in scores):
        scores, headings = scores[:1], [say(voice, "score.team")]

    table = Table(box=box.SIMPLE, show_footer=True, pad_edge=False)
    table.add_column(footer=Text(say(voice, "score.total")), overflow="fold")
    for heading, score in zip(headings, scores, strict=True):
        table.add_column(Text(heading), str(score.total), justify="right", overflow="fold")
    for key, text in {line.key: line.text for score in scores for line in score.lines}.items():
        table.add_row(Text(printable(text)), *(_points(score, key) for score in scores))
    return table


def _points(score: Score, key: str) -> str:
    points = [line.points for line in score.lines if line.key == key]
    return str(sum(points)) if points else ""


def _outcome(recorder: Recorder, voice: Voice) -> Iterator[str]:
    yield from (forfeit_text(step, voice) for step in recorder.steps if isinstance(step, Forfeit))
    if recorder.over:
        ending = result_event(recorder.winners, recorder.match.game.cooperative)
        voice.narrate(ending)
        yield ending.text
    else:
        yield say(voice, "score.unfinished", seats=listed(recorder.to_move))
