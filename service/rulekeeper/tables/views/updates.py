"""Encodes versions for the mover and the watchers. What they share is encoded once."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import ref

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.runtime.sized_cache import SizedCache
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.views.codec import Codec
from rulekeeper.tables.views.seat_view import VisibleChanges, game_view, has_one_view, public_table

_MAX_BYTES = 12 << 20


class Audience(NamedTuple):
    """The language and the wire format that a caller reads."""

    voice: Voice
    codec: Codec


class UpdateEncoder:
    """Callers share encoded parts only if they hold the same `Version` object.

    So a version that has been read again, as after an erasure, never gets the old one's parts.
    """

    def __init__(self) -> None:
        self._parts = SizedCache[tuple[object, ...], tuple[bytes, ...]](_MAX_BYTES)

    def play_move_response(
        self, table: Table, version: Version, seat: int, audience: Audience
    ) -> bytes:
        shown, events, move = self._parts_of(table, version, seat, audience)
        return audience.codec.play_move_response(shown, seat, events, move)

    def update(
        self, table: Table, versions: Sequence[Version], seat: int, audience: Audience
    ) -> bytes:
        """A WatchTableResponse with the last version's table and move, and the events of all."""
        events = [self._events_of(table, version, seat, audience) for version in versions[:-1]]
        shown, last_events, move = self._parts_of(table, versions[-1], seat, audience)
        return audience.codec.update(shown, seat, [*events, last_events], move)

    def _parts_of(
        self, table: Table, version: Version, seat: int, audience: Audience
    ) -> tuple[bytes, ...]:
        """A version's table, events and move, as a seat sees them."""
        key = (ref(version), audience)
        if for_all := self._parts.get(key):
            return for_all
        visible = VisibleChanges(table, version, audience.voice)
        events, move = _event_and_move_parts(visible, table, seat, audience.codec)
        if visible.is_same_for_all and has_one_view(version):
            part = _table_part(table, version, audience) + _view_part(version, seat, audience)
            return self._keep(key, part, events, move)

        [public] = self._parts.get((*key, "table")) or self._keep(
            (*key, "table"), _table_part(table, version, audience)
        )
        view_key = (*key, SPECTATOR if has_one_view(version) else seat)
        [view] = self._parts.get(view_key) or self._keep(
            view_key, _view_part(version, seat, audience)
        )
        return public + view, events, move

    def _events_of(self, table: Table, version: Version, seat: int, audience: Audience) -> bytes:
        key = (ref(version), audience, "events")
        if for_all := self._parts.get(key):
            return for_all[0]
        visible = VisibleChanges(table, version, audience.voice)
        events = audience.codec.events_part(visible.events(seat, table.moment))
        if visible.is_same_for_all:
            self._keep(key, events)
        return events

    def _keep(self, key: tuple[object, ...], *parts: bytes) -> tuple[bytes, ...]:
        return self._parts.put(key, parts, sum(map(len, parts)))


def _table_part(table: Table, version: Version, audience: Audience) -> bytes:
    return audience.codec.table_part(public_table(table, version, audience.voice))


def _view_part(version: Version, seat: int, audience: Audience) -> bytes:
    view = game_view(version, seat, audience.voice)
    return b"" if view is None else audience.codec.view_part(view)


def _event_and_move_parts(
    visible: VisibleChanges, table: Table, seat: int, codec: Codec
) -> tuple[bytes, bytes]:
    events, move = codec.events_part(visible.events(seat, table.moment)), visible.move(seat)
    return events, codec.move_part(move) if move else b""
