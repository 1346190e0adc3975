"""Builds a message from JSON values that are in their most ordinary form.

This is a fast path around `json_format`, which costs more than the rest of a request. It gives
up on anything unusual or wrong, so it never decides what is refused, or words an error.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message

from rulekeeper.api.rest.proto_json.printer import is_well_known, payload_type
from rulekeeper.engine.payloads import is_map

Reader = Callable[[Any], Any]

_PLAIN_TYPES = {
    Field.TYPE_STRING: str,
    Field.TYPE_BOOL: bool,
    Field.TYPE_INT32: int,
    Field.TYPE_UINT32: int,
}


class _UnusualError(Exception):
    """The value is unusual, so `json_format` has to parse it."""


def from_plain(message_type: type[Message], values: dict[str, Any]) -> Message | None:
    try:
        return message_type(**_arguments(message_type.DESCRIPTOR, values))
    except (_UnusualError, ValueError, TypeError, RecursionError):
        return None


def _arguments(kind: Any, values: Any) -> dict[str, Any]:
    """What the message's constructor takes, with a dict for each message inside."""
    plan, choices = _plan(kind)
    arguments = {}
    for json_name, value in _exactly(dict, values).items():
        name, plain_type, read = plan.get(json_name) or _give_up(value)
        arguments[name] = value if type(value) is plain_type else read(value)
    for names in choices:
        if len(names & arguments.keys()) > 1:
            raise _UnusualError
    return arguments


@cache
def _plan(kind: Any) -> tuple[dict[str, tuple[str, type | None, Reader]], list[set[str]]]:
    """How to read each field, by its JSON name, and the fields of each oneof."""
    plan = {
        field.json_name: (
            field.name,
            None if field.is_repeated else _PLAIN_TYPES.get(field.type),
            _reader(field),
        )
        for field in kind.fields
    }
    return plan, [{field.name for field in oneof.fields} for oneof in kind.oneofs]


def _reader(field: Any) -> Reader:
    if is_map(field):
        key, value = field.message_type.fields
        one = _reader(value) if key.type == Field.TYPE_STRING else _give_up
        return lambda entries: {name: one(each) for name, each in _exactly(dict, entries).items()}
    if not field.is_repeated:
        return _reader_of_one(field)
    if plain_type := _PLAIN_TYPES.get(field.type):
        only = {plain_type}
        return lambda items: items if set(map(type, _exactly(list, items))) <= only else _give_up(0)
    read = _reader_of_one(field)
    return lambda items: list(map(read, _exactly(list, items)))


def _reader_of_one(field: Any) -> Reader:
    kind = field.message_type
    if plain_type := _PLAIN_TYPES.get(field.type):
        return lambda value: _exactly(plain_type, value)
    if field.enum_type and not is_well_known(field.enum_type):
        return lambda name: _exactly(str, name)
    if kind and kind.full_name == "google.protobuf.Any":
        return _read_any
    if kind and not is_well_known(kind):
        return lambda values: _arguments(kind, values)
    return _give_up


def _read_any(values: Any) -> dict[str, Any]:
    fields = dict(_exactly(dict, values))
    type_url = _exactly(str, fields.pop("@type", None))
    inside = payload_type(type_url) or _give_up(type_url)
    message = inside(**_arguments(inside.DESCRIPTOR, fields))
    return {"type_url": type_url, "value": message.SerializeToString()}


def _exactly(expected: type, value: Any) -> Any:
    if type(value) is not expected:
        raise _UnusualError
    return value


def _give_up(_: Any) -> Any:
    raise _UnusualError
