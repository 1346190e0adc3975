"""Prints the itemised score, and who has won or is to move."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulekeeper.cli.wording import printable, say
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.match import announce, listed
from rulekeeper.records.record import Forfeit
from rulekeeper.records.recorder import Scoresheet
from rulekeeper.v1.game_pb2 import Score, Status


def print_standings(console: Console, sheet: Scoresheet, voice: Voice) -> None:
    status = Status()
    sheet.write_status(status, voice)
    console.print(_score_table(sheet, status, voice))
    for line in _outcome(sheet, voice):
        console.print(Text(line, style="bold"), soft_wrap=True)


def seat_name(sheet: Scoresheet, seat: int, voice: Voice) -> str:
    if name := sheet.header.player_ids.get(seat) or sheet.header.bots.get(seat):
        return say(voice, "seat.named", seat=seat, name=name)
    return say(voice, "seat.plain", seat=seat)


def forfeit_text(forfeit: Forfeit, voice: Voice) -> str:
    return say(voice, "score.expelled" if forfeit.expelled else "score.resigned", seat=forfeit.seat)


def _score_table(sheet: Scoresheet, status: Status, voice: Voice) -> Table:
    scores = list(status.scores)
    headings = [seat_name(sheet, score.seat, voice) for score in scores]
    if sheet.match.game.cooperative and all(score.lines == scores[0].lines for score in scores):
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


def _outcome(sheet: Scoresheet, voice: Voice) -> Iterator[str]:
    yield from (forfeit_text(step, voice) for step in sheet.steps if isinstance(step, Forfeit))
    if sheet.over:
        ending = announce(sheet.winners, sheet.match.game.cooperative)
        voice.narrate(ending)
        yield ending.text
    else:
        yield say(voice, "score.unfinished", seats=listed(sheet.to_move))
