"""Encodes versions for the mover and the watchers. What they share is encoded once."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import ref

from rulekeeper.engine.catalogue import Voice
from rulekeeper.runtime.sized_cache import SizedCache
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.views.codec import Codec
from rulekeeper.tables.views.seat_view import VersionNews, game_view, has_one_view, public_table

_MAX_TABLE_BYTES = 12 << 20
_MAX_NEWS_BYTES = 2 << 20


class Audience(NamedTuple):
    """The language and the wire format that a caller reads."""

    voice: Voice
    codec: Codec


class _News(NamedTuple):
    events: bytes
    move: bytes


class UpdateEncoder:
    """Callers share encoded parts only if they hold the same `Version` object.

    So a version that has been read again, as after an erasure, never gets the old one's parts.
    """

    def __init__(self) -> None:
        self._tables = SizedCache[tuple[object, ...], bytes](_MAX_TABLE_BYTES)
        self._news = SizedCache[tuple[object, ...], _News](_MAX_NEWS_BYTES)

    def play_move_response(
        self, table: Table, version: Version, seat: int, audience: Audience
    ) -> bytes:
        shown = self._table_part(table, version, seat, audience)
        news = self._news_parts(table, version, seat, audience)
        return audience.codec.play_move_response(shown, seat, *news)

    def update(
        self, table: Table, versions: Sequence[Version], seat: int, audience: Audience
    ) -> bytes:
        """A WatchTableResponse with the last version's table and move, and the events of all."""
        events = []
        for version in versions:
            news = self._news_parts(table, version, seat, audience)
            events.append(news.events)
        shown = self._table_part(table, version, seat, audience)
        return audience.codec.update(shown, seat, events, news.move)

    def _table_part(self, table: Table, version: Version, seat: int, audience: Audience) -> bytes:
        key, is_shared = (ref(version), audience), has_one_view(version)
        part = self._tables.get(key)
        if part is None:
            part = audience.codec.table_part(public_table(table, version, audience.voice))
            if is_shared:
                part += _view_part(version, seat, audience)
            self._tables.put(key, part, len(part))
        if is_shared:
            return part
        view = self._tables.get((*key, seat))
        if view is None:
            view = _view_part(version, seat, audience)
            self._tables.put((*key, seat), view, len(view))
        return part + view

    def _news_parts(self, table: Table, version: Version, seat: int, audience: Audience) -> _News:
        key = (ref(version), audience)
        if parts := self._news.get(key):
            return parts
        news, codec = VersionNews(table, version, audience.voice), audience.codec
        events, move = codec.events_part(news.events(seat, table.moment)), news.move(seat)
        parts = _News(events, codec.move_part(move) if move else b"")
        if news.is_same_for_all:
            self._news.put(key, parts, len(events) + len(parts.move))
        return parts


def _view_part(version: Version, seat: int, audience: Audience) -> bytes:
    view = game_view(version, seat, audience.voice)
    return b"" if view is None else audience.codec.view_part(view)
