"""Encodes replies as JSON. This is the only module that joins JSON text."""

from collections.abc import Sequence

from google.protobuf.message import Message
from pydantic_core import to_json

from rulekeeper.api.rest.proto_json.printer import payload_to_plain, to_plain
from rulekeeper.tables.views.codec import Codec
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event, Move


class JsonCodec(Codec):
    """A part is an object's members or an array's elements, without the brackets around them."""

    def encode(self, message: Message) -> bytes:
        return to_json(to_plain(message))

    def table_part(self, table: pb.Table) -> bytes:
        plain = to_plain(table)
        del plain["viewerSeat"]
        return to_json(plain)[1:-1]

    def view_part(self, view: Message) -> bytes:
        return b',"view":' + to_json(payload_to_plain(view))

    def events_part(self, events: Sequence[Event]) -> bytes:
        return b",".join(map(self.encode, events))

    def move_part(self, move: Move) -> bytes:
        return b',"move":' + self.encode(move)

    def play_move_response(self, table: bytes, seat: int, events: bytes, move: bytes) -> bytes:
        return b'{"table":{%s,"viewerSeat":%d},"events":[%s]%s}' % (table, seat, events, move)

    def update(self, table: bytes, seat: int, events: Sequence[bytes], move: bytes) -> bytes:
        parts = (table, seat, b",".join(filter(None, events)), move)
        return b'{"table":{%s,"viewerSeat":%d},"events":[%s]%s,"snapshot":false}' % parts

    def reply_with_update(self, reply: bytes, update: bytes) -> bytes:
        return b'%s,"update":%s}' % (reply[:-1], update)

    def play_table_response(self, replies: Sequence[bytes]) -> bytes:
        return b'{"replies":[%s]}' % b",".join(replies)


JSON_CODEC = JsonCodec()
