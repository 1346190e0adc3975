"""Builds a protobuf message's encoding from parts that are already encoded.

Encodings that are joined together read as one message with the fields of all. So a part that
many messages share is encoded once, where setting or copying fields costs Python far more.
Give each singular field in one part only: some libraries do not merge two that are messages.
"""

from collections.abc import Callable

from google.protobuf.message import Message

_LENGTH_DELIMITED = 2
_LONG = 2048


def framer(message_type: type[Message], name: str) -> Callable[[bytes], bytes]:
    """A function that encodes a field, given the encoded message or the UTF-8 text in it."""
    tag = _varint(message_type.DESCRIPTOR.fields_by_name[name].number << 3 | _LENGTH_DELIMITED)

    def frame(content: bytes) -> bytes:
        length = len(content)
        return tag + (_LENGTHS[length] if length < _LONG else _varint(length)) + content

    return frame


def _varint(number: int) -> bytes:
    rest, low = divmod(number, 0x80)
    return bytes([low | 0x80]) + _varint(rest) if rest else bytes([low])


_LENGTHS = [_varint(length) for length in range(_LONG)]
