"""Edits that respect an input's structure, and so reach checks that flipped bytes seldom do."""

import re
from contextlib import suppress
from random import Random
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import DecodeError, Message

_NUMBERS = (0, 1, 2, 3, 5, 9, 64, 100, 1000, 2**31 - 1, 2**31, 2**32 - 1, 2**63, -1, -(2**31))
_ODD_WORDS = (
    *("", " ", "\n", "\t", "\0", "\x1b", "\x85", "\u2028", "\ufeff", "\uffff", "\u202e"),
    *("²", "٣", "１", "①", "İ", "ß", "ﷺ", "😀", "9" * 40, "9" * 5000, "x" * 3000),
    *('"', "'", '""', "\\", "\\u0000", "\\ud800", ",", ";", ":", "#", "=", "-", ".", "%s"),
    *("[]", "{}", "[[]]", "${x}", "${", "<b>", "true", "nan", "1e999", "1979-05-27"),
    *("utf-16", "utf-7", "idna", "punycode", "unicode_escape", "hex", "rot13", "undefined"),
)
_ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp932", "cp1252")
_TOKEN = re.compile(r"[0-9]+|[^\W0-9][\w-]*|.", re.DOTALL)


def mutate_text(data: bytes, random: Random) -> bytes:
    """Change a few lines or words, and now and then the encoding."""
    lines = data.decode(errors="replace").split("\n")
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        at, other = random.randrange(len(lines)), random.choice(lines)
        match random.randrange(8):
            case 0:
                lines[at : at + random.choice((1, 1, 5, len(lines)))] = [""]
            case 1:
                lines.insert(at, other)
            case _:
                lines[at] = _reworded(lines[at], other, random)
    encoding = random.choice(_ENCODINGS) if random.random() < 0.03 else "utf-8"
    return "\n".join(lines).encode(encoding, "replace")


def mutate_message(kind: type[Message], data: bytes, random: Random) -> bytes:
    """Change a few fields of a serialised message, at any depth."""
    try:
        message = kind.FromString(data)
    except DecodeError:
        message = kind()
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        with suppress(ValueError):  # the number does not fit its field
            _change_field(message, random)
    return message.SerializeToString(deterministic=True)


def mutate_json(value: Any, random: Random) -> Any:
    """A copy of a JSON value with one part of it changed."""
    if value and isinstance(value, dict | list) and random.random() < 0.9:
        at: Any = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy = value.copy()
        copy[at] = mutate_json(value[at], random)
        return copy
    if isinstance(value, str) and random.random() < 0.7:
        return mutate_text(value.encode(), random).decode(errors="replace")
    return random.choice((None, True, -1, 2**31, 1.5, 1e300, "", "\ud800", [], [None], {}))


def _reworded(line: str, other: str, random: Random) -> str:
    tokens = _TOKEN.findall(line) or [""]
    numbers = [at for at, token in enumerate(tokens) if token.isascii() and token.isdigit()]
    if numbers and random.random() < 0.5:
        tokens[random.choice(numbers)] = str(_number(5, random))
    else:
        at = random.randrange(len(tokens))
        word = random.choice(random.choice((_ODD_WORDS, _TOKEN.findall(other) or tokens)))
        tokens[at] = random.choice((word, word, word + tokens[at], tokens[at] * 2))
    return "".join(tokens)


def _number(near: int, random: Random) -> int:
    return random.choice(_NUMBERS) if random.random() < 0.4 else near + random.randint(-5, 5)


def _change_field(message: Any, random: Random) -> None:
    if not message.DESCRIPTOR.fields:
        return
    field = random.choice(message.DESCRIPTOR.fields)
    value = getattr(message, field.name)
    if random.random() < 0.1:
        message.ClearField(field.name)
    elif field.message_type and field.message_type.GetOptions().map_entry:
        _change_map(field, value, random)
    elif field.is_repeated:
        _change_list(field, value, random)
    elif field.message_type:
        value.SetInParent()
        _change_field(value, random)
    else:
        setattr(message, field.name, _scalar(field, value, random))


def _change_map(field: Any, entries: Any, random: Random) -> None:
    key_field, value_field = field.message_type.fields
    key = random.choice(sorted(entries) or [key_field.default_value])
    if random.random() < 0.3:
        entries.pop(key, None)
        key = _scalar(key_field, key, random)
    if value_field.message_type:
        _change_field(entries[key], random)
    else:
        entries[key] = _scalar(value_field, entries[key], random)


def _change_list(field: Any, items: Any, random: Random) -> None:
    if not items:
        if field.message_type:
            _change_field(items.add(), random)
        else:
            items.append(_scalar(field, None, random))
        return
    at = random.randrange(len(items))
    match random.randrange(6):
        case 0:
            del items[at]
        case 1:
            items.append(items[at])
        case 2:
            items.reverse()
        case _ if field.message_type:
            _change_field(items[at], random)
        case _:
            items[at] = _scalar(field, items[at], random)


def _scalar(field: Any, value: Any, random: Random) -> Any:
    if field.type == Field.TYPE_BOOL:
        return not value
    if field.type == Field.TYPE_STRING:
        return _reworded(value or "", value or "", random)
    if field.type == Field.TYPE_BYTES:
        return random.randbytes(random.randrange(20))
    return _number(value or 0, random)
