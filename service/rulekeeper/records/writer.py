"""Writes a record in its one canonical spelling."""

from collections.abc import Iterator

from rulekeeper.records.lexer import quoted
from rulekeeper.records.record import Forfeit, Record


def write_record(record: Record) -> str:
    lines = [*_seats(record), *_set_up(record), *_result(record)]
    if record.steps:
        lines += ["", *_steps(record)]
    return "\n".join(lines) + "\n"


def _seats(record: Record) -> Iterator[str]:
    yield f"game: {record.game}"
    if record.players:
        yield f"players: {record.players}"
    for seat, player_id in sorted(record.player_ids.items()):
        yield f"player {seat}: {quoted(player_id)}"
    for seat, bot in sorted(record.bots.items()):
        yield f"bot {seat}: {quoted(bot)}"


def _set_up(record: Record) -> Iterator[str]:
    for name, value in sorted(record.options.items()):
        yield f"option {name}: {quoted(value)}"
    if record.digest:
        yield f"digest: {record.digest}"
    if record.seed is not None:
        yield f"seed: {record.seed}"
    if record.key is not None:
        yield f"key: {record.key.hex()}"
    if record.state is not None:
        yield f"state: {record.state.SerializeToString(deterministic=True).hex()}"


def _result(record: Record) -> Iterator[str]:
    if record.scores is not None:
        yield f"scores: {' '.join(map(str, record.scores))}"
    if record.winners is not None:
        yield f"winners: {' '.join(map(str, record.winners)) or 'none'}"


def _steps(record: Record) -> Iterator[str]:
    number = 0
    for step in record.steps:
        if isinstance(step, Forfeit):
            yield f"seat {step.seat} {'was expelled' if step.expelled else 'resigned'}"
        else:
            number += 1
            seat = f"seat {step.seat}: " if step.seat else ""
            yield f"{number}. {seat}{quoted(step.notation)}"
