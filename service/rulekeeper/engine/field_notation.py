"""A notation that follows from a game's Move message, so that a simple game need not write one."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from rulekeeper.engine.notation import Notation
from rulekeeper.engine.reasons import BAD_NOTATION, BAD_TYPED_MOVE
from rulekeeper.engine.refusals import Refusal

MessageT = TypeVar("MessageT", bound=Message)

_PATTERNS = {
    FieldDescriptor.CPPTYPE_INT32: re.compile(r"-?[0-9]{1,9}"),
    FieldDescriptor.CPPTYPE_UINT32: re.compile(r"[0-9]{1,9}"),
    FieldDescriptor.CPPTYPE_STRING: re.compile(r"[a-z0-9_,-]{1,32}"),
}


class FieldNotation(Notation[MessageT]):
    """Writes a Move message's fields in order. The game's `play` then gets that message.

    An enum is its value, without the enum's own name: ACTION_ROLL is `roll`. A number or a string
    is the field's name and then its value: `bid 7`. A bool is the field's name, if it is true.
    A field that is `optional` or in a `oneof` is left out unless it is set.
    """

    def __init__(self, move_type: type[MessageT], *examples: str) -> None:
        self.examples = examples
        self._move_type = move_type
        self._fields: Sequence[Any] = move_type.DESCRIPTOR.fields
        self._keywords = {field.name: _keywords_of(field) for field in self._fields}
        self._check_fields()
        self._check_examples()

    def parse(self, words: Sequence[str]) -> MessageT:
        values: dict[str, int | str] = {}
        rest = list(words)
        for field in self._fields:
            if (value := self._take(field, rest)) is not None:
                values[field.name] = value
            elif not (field.has_presence or field.type == field.TYPE_BOOL):
                break
        else:
            move = self._move_type(**values)
            # Setting one field of a oneof clears the others.
            unset = [f for f in self._fields if f.name in values and not _is_set(move, f)]
            if values and not (rest or unset):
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
        if keywords := self._keywords[field.name]:
            return next((word for word, meaning in keywords.items() if meaning == value), "")
        return f"{field.name.lower()} {value}"

    def _take(self, field: Any, words: list[str]) -> int | str | None:
        """Remove a field's words from the front of a list, and return its value."""
        if keywords := self._keywords[field.name]:
            return keywords[words.pop(0)] if words and words[0] in keywords else None
        pattern = _PATTERNS[field.cpp_type]
        if len(words) < 2 or words[0] != field.name.lower() or not pattern.fullmatch(words[1]):
            return None
        value = words[1]
        del words[:2]
        return value if field.cpp_type == field.CPPTYPE_STRING else int(value)

    def _check_fields(self) -> None:
        skippable: set[str] = set()
        for field in self._fields:
            first_words = set(self._keywords[field.name] or [field.name.lower()])
            if field.is_repeated or not (self._keywords[field.name] or field.cpp_type in _PATTERNS):
                raise _unwritable(
                    field, "it takes single enums, bools, strings and 32-bit integers"
                )
            if shared := first_words & skippable:
                raise _unwritable(field, f"{min(shared)!r} could also be an earlier field")
            is_required = not field.has_presence and field.type != field.TYPE_BOOL
            skippable = set() if is_required else skippable | first_words

    def _check_examples(self) -> None:
        if not self.examples:
            raise TypeError("FieldNotation needs an example of a move")
        for example in self.examples:
            try:
                self.parse(example.split())
            except Refusal:
                raise TypeError(
                    f"FieldNotation cannot read the example {example!r}. Give the fields in order,"
                    " and make `optional` any that some moves leave out"
                ) from None


def _unwritable(field: Any, why: str) -> TypeError:
    return TypeError(
        f"FieldNotation cannot write {field.full_name}: {why}. Subclass Notation instead"
    )


def _is_set(move: Message, field: Any) -> bool:
    if field.type == field.TYPE_BOOL:
        return bool(getattr(move, field.name))
    return not field.has_presence or move.HasField(field.name)


def _keywords_of(field: Any) -> dict[str, int]:
    """The values of a field that is written as one word."""
    if field.type == field.TYPE_BOOL:
        return {field.name.lower(): True}
    return enum_words(field.enum_type) if field.enum_type else {}


def enum_words(enum: Any) -> dict[str, int]:
    """Each value's number by its word, which is its name in lower case without the enum's."""
    prefix = re.sub("(?<!^)(?=[A-Z])", "_", enum.name).lower() + "_"
    words = {value.name.lower().removeprefix(prefix): value.number for value in enum.values}
    return {word: number for word, number in words.items() if word != "unspecified"}
