"""Replies that are joined from parts read as the same messages encoded whole."""

import json

import pytest

from rulekeeper.api.proto_codec import PROTO, field_encoder
from rulekeeper.api.rest.proto_json.codec import JSON_CODEC
from rulekeeper.engine.payloads import wrap
from rulekeeper.games.lits.v1.lits_pb2 import View
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event, Move

EVENTS = [Event(key="a", text='"}],\n'), Event(), Event(key="c", params={"p": "é"})]


@pytest.mark.parametrize("codec", [PROTO, JSON_CODEC])
@pytest.mark.parametrize("view", [None, View(), View(rows=["x" * 20_000])])
@pytest.mark.parametrize(("seat", "events", "move"), [(0, [], None), (99, EVENTS, Move(seat=1))])
def test_joined_parts_make_the_whole_message(codec, view, seat, events, move):
    def read(data, like):
        return json.loads(data) if codec is JSON_CODEC else type(like).FromString(data)

    table = pb.Table(id="t", labels={"viewerSeat": "}"}, seats=[{}])
    shown = codec.table_part(table) + (b"" if view is None else codec.view_part(view))
    moved = codec.move_part(move) if move else b""
    table.viewer_seat = seat
    if view is not None:
        wrap(view, table.view)
    whole = {"table": table, "events": events, "move": move}

    by_version = [codec.events_part(each) for each in ([], events[:1], [], events[1:])]
    update = codec.update(shown, seat, by_version, moved)
    reply = codec.reply_with_update(codec.encode(pb.Reply(tag="}")), update)
    for joined, message in [
        (
            codec.play_move_response(shown, seat, codec.events_part(events), moved),
            pb.PlayMoveResponse(**whole),
        ),
        (codec.play_table_response([]), pb.PlayTableResponse()),
        (
            codec.play_table_response([reply, codec.encode(pb.Reply()), reply]),
            pb.PlayTableResponse(
                replies=[{"tag": "}", "update": whole}, {}, {"tag": "}", "update": whole}]
            ),
        ),
    ]:
        assert read(joined, message) == read(codec.encode(message), message)


@pytest.mark.parametrize("length", [1, 127, 128, 2047, 2048, 16383, 16384, 1 << 21])
def test_a_framed_field_is_what_protobuf_itself_would_write(length):
    text = "x" * length
    assert field_encoder(pb.Table, "etag")(text.encode()) == pb.Table(etag=text).SerializeToString()


def test_a_field_with_a_long_number_and_an_empty_message():
    assert (
        field_encoder(pb.Table, "minimum_reputation")(b"")
        == pb.Table(minimum_reputation={}).SerializeToString()
    )
