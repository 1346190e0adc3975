"""Packs a game's own messages into, and out of, `google.protobuf.Any`."""

from typing import Any, TypeVar

from google.protobuf.any_pb2 import Any as AnyMessage
from google.protobuf.message import DecodeError, Message

MessageT = TypeVar("MessageT", bound=Message)


def wrap(message: Message, into: AnyMessage) -> None:
    """Pack a message so that equal messages always give equal bytes."""
    into.type_url = type_url_of(message)
    into.value = message.SerializeToString(deterministic=True)


def type_url_of(message: Message) -> str:
    return f"type.googleapis.com/{message.DESCRIPTOR.full_name}"


def unwrap(payload: AnyMessage, expected: type[MessageT]) -> MessageT | None:
    """Return the message inside, or None if it is of another type or damaged."""
    if payload.TypeName() != expected.DESCRIPTOR.full_name:
        return None
    try:
        return expected.FromString(payload.value)
    except DecodeError:
        return None


def is_map(field: Any) -> bool:
    """Whether a field's descriptor is a map's, which otherwise looks like a repeated message."""
    return bool(field.message_type and field.message_type.GetOptions().map_entry)
