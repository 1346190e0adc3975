"""Encodes replies as protobuf. This is the only module that joins protobuf bytes.

Encodings that are concatenated read as one message with the fields of all. Each singular field
must be in one part only, because some libraries do not merge two that are messages.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from google.protobuf.any_pb2 import Any as AnyMessage
from google.protobuf.message import Message

from rulekeeper.engine.payloads import type_url_of
from rulekeeper.tables.views.codec import Codec
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event, Move

_LENGTH_DELIMITED = 2


def field_encoder(message_type: type[Message], name: str) -> Callable[[bytes], bytes]:
    """Return a function that encodes a field, given the encoded message that it holds."""
    tag = _varint(message_type.DESCRIPTOR.fields_by_name[name].number << 3 | _LENGTH_DELIMITED)
    return lambda content: tag + _varint(len(content)) + content


@lru_cache(maxsize=4096)
def _varint(number: int) -> bytes:
    groups = bytearray()
    while number >= 0x80:
        groups.append(number & 0x7F | 0x80)
        number >>= 7
    groups.append(number)
    return bytes(groups)


# PlayMoveResponse gives these three the same numbers.
_TABLE = field_encoder(pb.WatchTableResponse, "table")
_EVENTS = field_encoder(pb.WatchTableResponse, "events")
_MOVE = field_encoder(pb.WatchTableResponse, "move")

_VIEW = field_encoder(pb.Table, "view")
_TYPE_URL = field_encoder(AnyMessage, "type_url")
_VALUE = field_encoder(AnyMessage, "value")
_UPDATE = field_encoder(pb.Reply, "update")
_REPLIES = field_encoder(pb.PlayTableResponse, "replies")


class ProtoCodec(Codec):
    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def table_part(self, table: pb.Table) -> bytes:
        return table.SerializeToString()

    def view_part(self, view: Message) -> bytes:
        value = view.SerializeToString(deterministic=True)
        return _VIEW(_TYPE_URL(type_url_of(view).encode()) + _VALUE(value))

    def events_part(self, events: Sequence[Event]) -> bytes:
        return b"".join([_EVENTS(event.SerializeToString()) for event in events])

    def move_part(self, move: Move) -> bytes:
        return _MOVE(move.SerializeToString())

    def play_move_response(self, table: bytes, seat: int, events: bytes, move: bytes) -> bytes:
        return self.update(table, seat, [events], move)

    def update(self, table: bytes, seat: int, events: Sequence[bytes], move: bytes) -> bytes:
        return b"".join([_TABLE(table + _viewer_seat(seat)), *events, move])

    def reply_with_update(self, reply: bytes, update: bytes) -> bytes:
        return reply + _UPDATE(update)

    def play_table_response(self, replies: Sequence[bytes]) -> bytes:
        return b"".join(map(_REPLIES, replies))


PROTO = ProtoCodec()


@cache
def _viewer_seat(seat: int) -> bytes:
    return pb.Table(viewer_seat=seat).SerializeToString()
