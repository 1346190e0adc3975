"""Reads a move from words, such as `build west 1,1 2,1 2,2`, or from a message."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, TypeVar

from rulekeeper.engine.grid import Cell, in_reading_order
from rulekeeper.engine.notation import Notation
from rulekeeper.engine.packs.schema import is_id
from rulekeeper.engine.reasons import BAD_NOTATION, BAD_TYPED_MOVE
from rulekeeper.games.tenpenny import moves, reasons
from rulekeeper.games.tenpenny.bitboard import spell
from rulekeeper.games.tenpenny.components import DECKS, FACES, ROTATIONS, TRACKS
from rulekeeper.games.tenpenny.moves import BONUS_CHOICES, SIDES, Move
from rulekeeper.games.tenpenny.position import PILES
from rulekeeper.games.tenpenny.v1 import move_pb2

T = TypeVar("T")

_EXAMPLES: Mapping[type[Move], str] = {
    moves.Build: "build west 1,1 2,1 2,2 3,2",
    moves.Bank: "bank",
    moves.Clear: "clear 3,1 5,4",
    moves.Contract: "contract popcorn 7,1 7,2",
    moves.Expand: "expand 1 left a 90 2",
    moves.Keep: "keep landowner tycoon",
    moves.PickProperty: "property meadow a",
    moves.Bonus: "bonus thrill back",
    moves.Advertise: "advertise mine-train",
    moves.Done: "done",
    moves.TurnCarousel: "carousel fantasy",
}
_KINDS = {kind.verb: kind for kind in _EXAMPLES}
_FIELDS = {kind: [field.name for field in fields(kind)] for kind in _EXAMPLES}

_NUMBERS = range(-9999, 10000)
_NUMBER = re.compile(r"-?[0-9]{1,4}")
_CELLS = re.compile(r"(?:-?[0-9]{1,4},-?[0-9]{1,4}(?:[ ,]|$))*")
_MAX_CELLS = 25  # as many as the longest notation has room for

_WORDS: Mapping[str, Mapping[Any, str]] = {
    "deck": DECKS,
    "track": TRACKS,
    "face": FACES,
    "side": SIDES,
    "step_back": BONUS_CHOICES,
    "pile": {pile: str(pile) for pile in PILES},
    "rotation": {rotation: str(rotation) for rotation in ROTATIONS},
}
"""The fields that take one of a few values, and the word for each."""
_VALUES = {name: {word: value for value, word in _WORDS[name].items()} for name in _WORDS}


class TenpennyNotation(Notation[Move]):
    """A move's words, its dataclass and its message have the same fields in the same order."""

    examples = tuple(_EXAMPLES.values())

    def parse(self, words: Sequence[str]) -> Move:
        verb, *rest = words
        kind = _KINDS.get(verb)
        if kind is None:
            raise reasons.UNKNOWN_VERB(verb=verb, verbs=", ".join(_KINDS))
        values = [_take(name, rest) for name in _FIELDS[kind]]
        if rest or None in values:
            raise BAD_NOTATION(notation=" ".join(words), example=_EXAMPLES[kind])
        return kind(*values)

    def spell(self, move: Move) -> str:
        return str(move)

    def from_typed(self, message: move_pb2.Move) -> Move:
        verb = message.WhichOneof("action")
        if verb is None:
            raise BAD_TYPED_MOVE(field="action")
        kind, action = _KINDS[verb], getattr(message, verb)
        values = {name: _checked(name, getattr(action, name)) for name in _FIELDS[kind]}
        for name, value in values.items():
            if value is None:
                raise BAD_TYPED_MOVE(field=f"{verb}.{name}")
        return kind(**values)

    def to_typed(self, move: Move) -> move_pb2.Move:
        values = {name: getattr(move, name) for name in _FIELDS[type(move)]}
        if "cells" in values:
            values["cells"] = [{"x": x, "y": y} for x, y in values["cells"]]
        return move_pb2.Move(**{move.verb: values})


def _take(name: str, words: list[str]) -> Any:
    """Remove a field's words from the front of a list, and return its value or None."""
    if name in ("cells", "goals"):
        taken, words[:] = words[:], []
        return _goals(taken) if name == "goals" else _cells_written(" ".join(taken))
    if not words:
        return None
    word = words.pop(0)
    if name == "deck" and word not in _VALUES[name]:
        raise reasons.UNKNOWN_DECK(deck=word, decks=", ".join(_VALUES[name]))
    if name in _VALUES:
        return _VALUES[name].get(word)
    if name == "row":
        return int(word) if _NUMBER.fullmatch(word) else None
    return _id(word)


def _checked(name: str, value: Any) -> Any:
    """Return the value of a message's field, or None if no move could have it."""
    if name in _WORDS:
        return _among(value, _WORDS[name])
    if name == "row":
        return _among(value, _NUMBERS)
    if name == "goals":
        return _goals(value)
    if name == "cells":
        sound = len(value) <= _MAX_CELLS and all(c.x in _NUMBERS and c.y in _NUMBERS for c in value)
        return _distinct((cell.x, cell.y) for cell in value) if sound else None
    return _id(value)


def _among(value: T, allowed: Container[T]) -> T | None:
    return value if value in allowed else None


def _id(word: str) -> str | None:
    return word.lower() if is_id(word.lower()) else None


def _goals(words: Sequence[str]) -> tuple[str, ...] | None:
    if len(words) != 2:
        return None
    goals = {goal for word in words if (goal := _id(word))}
    return tuple(sorted(goals)) if len(goals) == 2 else None


def _cells_written(text: str) -> tuple[Cell, ...] | None:
    if not _CELLS.fullmatch(text):
        return None
    numbers = list(map(int, _NUMBER.findall(text)))
    return _distinct(zip(numbers[::2], numbers[1::2], strict=True))


def _distinct(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    ordered = in_reading_order(cells)
    if len(set(ordered)) < len(ordered):
        repeated = dict.fromkeys(cell for cell in ordered if ordered.count(cell) > 1)
        raise reasons.REPEATED_CELL(cells=spell(repeated))
    return tuple(ordered)
