"""Turns a message into plain values for JSON, with zero values shown.

`json_format` gives the same result, but works each field out afresh on every call, which costs
more than the rest of a request. This works each message type out once. Types that are rare here
are still left to `json_format`.
"""

from collections.abc import Callable
from functools import cache, partial
from operator import methodcaller
from typing import Any

from google.protobuf import descriptor_pool, json_format
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from rulekeeper.engine.payloads import is_map, type_url_of
from rulekeeper.runtime.sized_cache import SizedCache

Printer = Callable[[Any], Any]

_AS_THEY_ARE = (Field.TYPE_STRING, Field.TYPE_BOOL, Field.TYPE_INT32, Field.TYPE_UINT32)
_TIMES = ("google.protobuf.Timestamp", "google.protobuf.Duration")
_by_the_library = partial(json_format.MessageToDict, always_print_fields_with_no_presence=True)

_MAX_ELEMENT_BYTES = 1024
_PLAIN_BYTES_PER_BYTE = 10
_printed = SizedCache[tuple[Printer, bytes], Any](4 << 20)
"""Small messages that have been printed, by their encoding. A move leaves most of a table's seats,
scores and pieces as they were, and encoding one costs far less than printing it."""


def to_plain(message: Message) -> dict[str, Any]:
    """The values in the result may be shared with other results, so do not change them."""
    plain: dict[str, Any] = _printer(message.DESCRIPTOR)(message)
    return plain


def is_well_known(kind: Any) -> bool:
    """Such types have a JSON form of their own, as a Duration has "1.5s"."""
    return bool(kind.full_name.startswith("google.protobuf."))


@cache
def _printer(kind: Any) -> Printer:
    if kind.full_name == "google.protobuf.Any":
        return _print_any
    if kind.full_name in _TIMES:
        return _memoized(methodcaller("ToJsonString"))
    if is_well_known(kind) or kind.extension_ranges or not all(map(_is_common, kind.fields)):
        return _by_the_library
    plan: dict[Field, tuple[str, Printer | None]] = {}
    # Every field has its place from the start, so that they are printed in the proto's order.
    unset = dict.fromkeys(f.json_name for f in kind.fields) | _by_the_library(
        GetMessageClass(kind)()
    )
    optional = [field.json_name for field in kind.fields if field.has_presence]

    def print_message(message: Message) -> dict[str, Any]:
        if not plan:  # made on first use, since a message type may contain itself
            plan.update({field: (field.json_name, _converter(field)) for field in kind.fields})
        plain = unset.copy()
        for field, value in message.ListFields():
            json_name, convert = plan[field]
            plain[json_name] = convert(value) if convert else value
        for json_name in optional:
            if plain[json_name] is None:
                del plain[json_name]
        return plain

    return print_message


def _memoized(print_message: Printer) -> Printer:
    def recall_or_print(message: Message) -> Any:
        encoded = message.SerializeToString()
        plain = _printed.get((print_message, encoded))
        if plain is None:
            plain = print_message(message)
            if len(encoded) <= _MAX_ELEMENT_BYTES:
                size = 200 + _PLAIN_BYTES_PER_BYTE * len(encoded)
                _printed.put((print_message, encoded), plain, size)
        return plain

    return recall_or_print


def _is_common(field: Any) -> bool:
    if is_map(field):
        key, value = field.message_type.fields
        return key.type == Field.TYPE_STRING and _is_common(value)
    if field.enum_type:
        return not is_well_known(field.enum_type)
    if field.message_type and field.message_type.full_name == "google.protobuf.Value":
        return False  # it can be null, which here means unset
    return field.type in _AS_THEY_ARE or field.type == Field.TYPE_MESSAGE


def _converter(field: Any) -> Printer | None:
    if is_map(field):
        one = _converter(field.message_type.fields_by_name["value"]) or (lambda value: value)
        return lambda entries: {key: one(entries[key]) for key in entries}

    each: Printer | None = None
    if field.message_type:
        each = _printer(field.message_type)
        each = _memoized(each) if field.is_repeated else each
    elif field.enum_type:
        names = {value.number: value.name for value in reversed(field.enum_type.values)}
        each = lambda number: names.get(number, number)  # noqa: E731
    if not field.is_repeated:
        return each
    # Slicing copies a repeated field in C, which is far quicker than iterating over it.
    return (lambda items: list(map(each, items[:]))) if each else (lambda items: items[:])


def _print_any(payload: Any) -> Any:
    inside = payload_type(payload.type_url)
    if inside is None:
        return _by_the_library(payload)
    return {"@type": payload.type_url, **to_plain(inside.FromString(payload.value))}


def payload_to_plain(message: Message) -> dict[str, Any]:
    """A game's own message, as it is shown inside an Any."""
    return {"@type": type_url_of(message), **to_plain(message)}


def payload_type(type_url: str) -> type[Message] | None:
    """The class that a type URL names, unless it is unknown or well known."""
    try:
        kind = descriptor_pool.Default().FindMessageTypeByName(type_url.rpartition("/")[2])
    except KeyError:
        return None
    return None if is_well_known(kind) else GetMessageClass(kind)
