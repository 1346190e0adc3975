"""The default text picture, for a game without `draw_text`: its view's fields, laid out by seat."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.engine.drawing.styled import (
    PAGE_COLUMNS,
    Fragment,
    Line,
    Span,
    flowed,
    line,
    paragraph,
    sections,
    table,
)
from rulekeeper.engine.drawing.text_layout import columns, shorten
from rulekeeper.engine.field_notation import enum_words

_MAX_INDENT = 20
_MAX_LABEL_COLUMNS = 32
_MIN_SEAT_COLUMNS = 22
_NOTHING = "-"
_BOARD_WORDS = frozenset(("rows", "board", "grid"))


class _Entry(NamedTuple):
    """A field in words. Its value is a text, or the entries below it."""

    label: str
    value: "str | list[_Entry]"
    rows: Sequence[str] = ()
    """A board, in place of a value."""


def list_fields(scene: Scene[Any, Any], seat_sized: Collection[str]) -> list[Line]:
    """`seat_sized` names the lists that had an entry for each seat when a game began."""
    shared: list[_Entry] = []
    own: dict[int, list[_Entry]] = {seat: [] for seat in scene.seats}
    for field, value in _fields_of(scene.view):
        if _is_by_seat(scene, field, seat_sized) and len(value) == len(own):
            for seat, item in zip(own, value, strict=True):
                own[seat] += _seat_entries(scene, field, item)
        else:
            shared.append(_entry(scene, field, value))
    return sections(list(_rows(shared)), _seats(scene, own))


def lists_of_length(view: Message, length: int) -> frozenset[str]:
    return frozenset(
        f.name for f, value in _fields_of(view) if _is_list(f) and len(value) == length
    )


def _is_by_seat(scene: Scene[Any, Any], field: Any, seat_sized: Collection[str]) -> bool:
    """A field's label says whether it is. One with no label is judged by its length."""
    if scene.voice.knows(f"{scene.game_id}.seat_field.{field.name}"):
        return _is_list(field)
    return field.name in seat_sized and not scene.voice.knows(f"{scene.game_id}.field.{field.name}")


def _seat_entries(scene: Scene[Any, Any], field: Any, item: Any) -> list[_Entry]:
    if isinstance(item, Message):
        return _entries(scene, item)
    return [_Entry(_label(scene, field), _word(scene, field, item))]


def _seats(scene: Scene[Any, Any], own: dict[int, list[_Entry]]) -> list[Line]:
    headings: list[list[Fragment]] = [
        [scene.name_and_seat(seat), Span(str(scene.total(seat)), bold=True), scene.standing(seat)]
        for seat in own
    ]
    if not any(own.values()):
        return table(headings, right={1})
    blocks = (
        [*table([heading]), *_rows(entries, indent=2)]
        for heading, entries in zip(headings, own.values(), strict=True)
    )
    return flowed(blocks, _MIN_SEAT_COLUMNS)


def _fields_of(message: Message) -> Iterator[tuple[Any, Any]]:
    for field in message.DESCRIPTOR.fields:
        if not field.has_presence or message.HasField(field.name):
            yield field, getattr(message, field.name)


def _entries(scene: Scene[Any, Any], message: Message) -> list[_Entry]:
    return [_entry(scene, field, value) for field, value in _fields_of(message)]


def _entry(scene: Scene[Any, Any], field: Any, value: Any) -> _Entry:
    label = _label(scene, field)
    if _is_list(field):
        if field.type == field.TYPE_STRING and _is_board(field.name, value):
            return _Entry(label, "", rows=list(value))
        items = [_value(scene, field, item) for item in value]
        if all(isinstance(item, str) for item in items):
            return _Entry(label, scene.stock("comma").join(map(str, items)))
        return _Entry(label, [_Entry(str(number), item) for number, item in enumerate(items, 1)])
    if field.is_repeated:
        of_values = field.message_type.fields_by_name["value"]
        pairs = [_Entry(str(key), _value(scene, of_values, value[key])) for key in sorted(value)]
        return _Entry(label, pairs)
    return _Entry(label, _value(scene, field, value))


def _value(scene: Scene[Any, Any], field: Any, value: Any) -> str | list[_Entry]:
    if not isinstance(value, Message):
        return _word(scene, field, value)
    if value.DESCRIPTOR.file.package == "google.protobuf":
        return str(MessageToDict(value))
    return _entries(scene, value)


def _word(scene: Scene[Any, Any], field: Any, value: object) -> str:
    if field.enum_type:
        word = next((w for w, number in enum_words(field.enum_type).items() if number == value), "")
        return scene.voice.say_or(f"{scene.game_id}.value.{word}", word.replace("_", " "))
    if isinstance(value, bool):
        return scene.stock("yes" if value else "no")
    if isinstance(value, float):
        return f"{value:g}"
    return value.hex() if isinstance(value, bytes) else str(value)


def _label(scene: Scene[Any, Any], field: Any) -> str:
    label: str = field.name.replace("_", " ")
    for section in "field", "seat_field":
        label = scene.voice.say_or(f"{scene.game_id}.{section}.{field.name}", label)
    return label


def _rows(entries: list[_Entry], indent: int = 0) -> Iterator[Line]:
    margin = " " * min(indent, _MAX_INDENT)
    for name, value, board in entries:
        label = line(margin, Span(f"{shorten(name, _MAX_LABEL_COLUMNS)}: ", dim=True))
        if board:
            yield label
            yield from (line(margin, "  ", row) for row in board)
        elif isinstance(value, list) and value:
            yield label
            yield from _rows(value, indent + 2)
        else:
            yield from paragraph(str(value or "").strip() or _NOTHING, label) or [label]


def _is_list(field: Any) -> bool:
    is_map = field.message_type and field.message_type.GetOptions().map_entry
    return field.is_repeated and not is_map


def _is_board(name: str, rows: Sequence[str]) -> bool:
    """Texts of one width could as well be a hand of cards, so the field's name must agree."""
    widths = set(map(columns, rows))
    fits = len(widths) == 1 and widths.pop() < PAGE_COLUMNS - _MAX_INDENT - 1
    return fits and not _BOARD_WORDS.isdisjoint(name.split("_"))
