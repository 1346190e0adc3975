"""Encodes the updates that watchers get. This is the only module that joins protobuf bytes.

Encodings that are concatenated read as one message with the fields of all. So the part of an
update that watchers share is encoded once, however many there are. Each singular field must be in
one part only, because some libraries do not merge two that are messages.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from google.protobuf.message import Message

from rulekeeper.engine.game import SPECTATOR
from rulekeeper.storage.v1.tables_pb2 import Moment
from rulekeeper.tables.views.seat_view import VersionViews
from rulekeeper.v1 import tables_pb2 as pb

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


_TABLE = field_encoder(pb.WatchTableResponse, "table")
_VIEW = field_encoder(pb.Table, "view")
_UPDATE = field_encoder(pb.Reply, "update")
_REPLIES = field_encoder(pb.PlayTableResponse, "replies")


class SharedUpdate:
    """Encodes one version's WatchTableResponse for any number of watchers."""

    def __init__(self, views: VersionViews) -> None:
        self.views = views
        self._public_table = views.public_table.SerializeToString()
        if views.has_one_view:
            self._public_table += _view(views, SPECTATOR)
        self._public_news: bytes | None = None

    def encode(self, seat: int, latest: Moment) -> bytes:
        views, news = self.views, self._public_news
        if news is None:
            response = pb.WatchTableResponse(
                events=views.events(seat, latest), move=views.move(seat)
            )
            news = response.SerializeToString()
            self._public_news = None if views.has_private_news else news
        own_view = b"" if views.has_one_view else _view(views, seat)
        return _TABLE(self._public_table + own_view + _viewer_seat(seat)) + news


def _view(views: VersionViews, seat: int) -> bytes:
    view = views.game_view(seat)
    return _VIEW(view.SerializeToString()) if view else b""


@cache
def _viewer_seat(seat: int) -> bytes:
    return pb.Table(viewer_seat=seat).SerializeToString()


def encode_reply(reply: bytes, update: bytes = b"") -> bytes:
    """A PlayTableResponse of one encoded Reply, with an update added. Several can be joined."""
    return _REPLIES(reply + _UPDATE(update) if update else reply)
