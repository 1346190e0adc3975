"""A notation that follows from a game's Move message, so that a simple game need not write one."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from rulekeeper.engine.notation import Notation
from rulekeeper.engine.reasons import BAD_NOTATION, BAD_TYPED_MOVE

MessageT = TypeVar("MessageT", bound=Message)

_NUMBER = re.compile(r"-?[0-9]{1,9}")
_WORD = re.compile(r"[a-z0-9_,-]{1,32}")
_PATTERNS = {FieldDescriptor.CPPTYPE_INT32: _NUMBER, FieldDescriptor.CPPTYPE_STRING: _WORD}


class FieldNotation(Notation[MessageT]):
    """Writes a Move message's fields in order. The game's `play` then gets that message.

    An enum is its value, without the enum's own name: ACTION_ROLL is `roll`. An int32 or a string
    is the field's name and then its value: `bid 7`. A field that is `optional` or in a `oneof` is
    left out unless it is set.
    """

    def __init__(self, move_type: type[MessageT], *examples: str) -> None:
        self.examples = examples
        self._move_type = move_type
        self._fields: Sequence[Any] = move_type.DESCRIPTOR.fields
        self._enums = {f.name: enum_words(f.enum_type) for f in self._fields if f.enum_type}
        if not examples:
            raise TypeError("FieldNotation needs an example of a move")
        for field in self._fields:
            if field.is_repeated or not (field.enum_type or field.cpp_type in _PATTERNS):
                raise TypeError(
                    f"FieldNotation cannot write {field.full_name}: it takes only single enums,"
                    " int32s and strings. Subclass Notation instead"
                )

    def parse(self, words: Sequence[str]) -> MessageT:
        values: dict[str, int | str] = {}
        rest = list(words)
        for field in self._fields:
            if (value := self._take(field, rest)) is not None:
                values[field.name] = value
            elif not field.has_presence:
                break
        else:
            move = self._move_type(**values)
            # Setting one field of a oneof clears the others.
            unset = [f for f in self._fields if f.name in values and not _is_set(move, f)]
            if not (rest or unset):
                return move
        raise BAD_NOTATION(notation=" ".join(words), example=self.examples[0])

    def spell(self, move: MessageT) -> str:
        return " ".join([self._words(move, f) for f in self._fields if _is_set(move, f)])

    def from_typed(self, message: MessageT) -> MessageT:
        fields = [field for field in self._fields if _is_set(message, field)]
        for field in fields:
            value = getattr(message, field.name)
            if self._take(field, self._words(message, field).split(" ")) != value:
                raise BAD_TYPED_MOVE(field=field.name)
        if not fields:
            raise BAD_TYPED_MOVE(field=self._fields[0].name)
        return self._move_type(**{field.name: getattr(message, field.name) for field in fields})

    def to_typed(self, move: MessageT) -> Message:
        return move

    def _words(self, move: Message, field: Any) -> str:
        value = getattr(move, field.name)
        if field.enum_type:
            return next((w for w, number in self._enums[field.name].items() if number == value), "")
        return f"{field.name.lower()} {value}"

    def _take(self, field: Any, words: list[str]) -> int | str | None:
        """Remove a field's words from the front of a list, and return its value."""
        if field.enum_type:
            numbers = self._enums[field.name]
            return numbers[words.pop(0)] if words and words[0] in numbers else None
        pattern = _PATTERNS[field.cpp_type]
        if len(words) < 2 or words[0] != field.name.lower() or not pattern.fullmatch(words[1]):
            return None
        value = words[1]
        del words[:2]
        return int(value) if pattern is _NUMBER else value


def _is_set(move: Message, field: Any) -> bool:
    return not field.has_presence or move.HasField(field.name)


def enum_words(enum: Any) -> dict[str, int]:
    """Each value's number by its word, which is its name in lower case without the enum's."""
    prefix = re.sub("(?<!^)(?=[A-Z])", "_", enum.name).lower() + "_"
    words = {value.name.lower().removeprefix(prefix): value.number for value in enum.values}
    return {word: number for word, number in words.items() if word != "unspecified"}
