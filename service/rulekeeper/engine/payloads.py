"""Carries a game's own messages in `google.protobuf.Any`."""

from functools import cache
from typing import Any, TypeVar

from google.protobuf.any_pb2 import Any as AnyMessage
from google.protobuf.message import DecodeError, Message

from rulekeeper.engine.wire import framer

MessageT = TypeVar("MessageT", bound=Message)

_HOST = "type.googleapis.com/"
_VALUE = framer(AnyMessage, "value")


def wrap(message: Message, into: AnyMessage) -> None:
    """Like `Any.Pack`, but equal messages always give equal bytes."""
    into.type_url = _HOST + message.DESCRIPTOR.full_name
    into.value = message.SerializeToString(deterministic=True)


def encode_any(message_type: type[Message], encoded: bytes) -> bytes:
    return _encoded_url(message_type.DESCRIPTOR) + _VALUE(encoded)


def type_name(payload: AnyMessage) -> str:
    return payload.type_url.rpartition("/")[2]


def unwrap(payload: AnyMessage, expected: type[MessageT]) -> MessageT | None:
    """Return the message inside, or None if it is of another type or damaged."""
    if type_name(payload) != expected.DESCRIPTOR.full_name:
        return None
    try:
        return expected.FromString(payload.value)
    except DecodeError:
        return None


def is_map(field: Any) -> bool:
    """Whether a field's descriptor is a map's, which otherwise looks like a repeated message."""
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


@cache
def _encoded_url(descriptor: Any) -> bytes:
    return AnyMessage(type_url=_HOST + descriptor.full_name).SerializeToString()
