"""The one place where a stored table becomes what a viewer sees."""

from functools import cache

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.wire import framer
from rulekeeper.storage.v1.tables_pb2 import Moment
from rulekeeper.tables.moments import has_started
from rulekeeper.tables.summaries import summary
from rulekeeper.tables.table import Table, Version
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Move

_MOST_VOICES_KEPT = 4  # a caller can make up any number

_VIEW = framer(pb.Table, "view")
_TABLE = framer(pb.WatchTableResponse, "table")
_EVENT = framer(pb.WatchTableResponse, "events")
_MOVE = framer(pb.WatchTableResponse, "move")
_SNAPSHOT = pb.WatchTableResponse(snapshot=True).SerializeToString()


class Showing:
    """One version in one voice, as encoded messages. What viewers share is worked out once."""

    __slots__ = ("_entry", "_events", "_match", "_public_news", "_summary", "_views", "_voice")

    def __init__(self, table: Table, version: Version, voice: Voice, clock_time: int = 0) -> None:
        self._entry = entry = version.entry
        self._match = version.match if has_started(version.moment) else None
        scores = b""
        if self._match:
            voice = voice.knowing(self._match.texts)
            scores = self._match.encode_scores(voice)
        self._voice = voice
        self._summary = summary(table, version.moment, scores, clock_time)
        self._events = [(event.visible_to[:], voice.encode(event)) for event in entry.events[:]]
        self._public_news = b""
        self._views: dict[int, bytes] = {}

    def table(self, seat: int) -> bytes:
        if not self._match:
            return self._summary + _viewer(seat)
        eyes = SPECTATOR if self._match.game.same_view_for_all else seat
        if eyes not in self._views:
            self._views[eyes] = _VIEW(self._match.encode_view(eyes, self._voice))
        return self._summary + self._views[eyes] + _viewer(seat)

    def events(self, seat: int, now: Moment) -> list[bytes]:
        if not self._match and seat and _has_changed_hands(seat, self._entry.moment, now):
            seat = SPECTATOR
        return [event for audience, event in self._events if not audience or seat in audience]

    def move(self, seat: int) -> bytes:
        move = self._entry.move
        if self._entry.concealed and seat != move.seat:
            move = Move(seat=move.seat)
        return move.SerializeToString()

    def update(self, seat: int, now: Moment) -> bytes:
        """The WatchTableResponse that tells a seat of the version."""
        return _TABLE(self.table(seat)) + (self._public_news or self._news(seat, now))

    def _news(self, seat: int, now: Moment) -> bytes:
        news = b"".join(map(_EVENT, self.events(seat, now)))
        if move := self.move(seat):
            news += _MOVE(move)
        # With nothing private in it, every viewer gets the same.
        if not (self._entry.concealed or any(audience for audience, _ in self._events)):
            self._public_news = news
        return news


def showing(table: Table, version: Version, voice: Voice) -> Showing:
    shown: Showing | None = version.showings.get(voice)
    if shown is None:
        shown = Showing(table, version, voice)
        if len(version.showings) < _MOST_VOICES_KEPT:
            version.showings[voice] = shown
    return shown


def update(table: Table, version: Version, seat: int, voice: Voice) -> bytes:
    return showing(table, version, voice).update(seat, table.moment)


def snapshot(encoded_table: bytes) -> bytes:
    return _TABLE(encoded_table) + _SNAPSHOT


@cache
def _viewer(seat: int) -> bytes:
    return pb.Table(viewer_seat=seat).SerializeToString()


def _has_changed_hands(seat: int, then: Moment, now: Moment) -> bool:
    """What a seat was told in the lobby was meant for its player, and not for the next one."""
    if not then.HasField("roster"):
        return False
    return then.roster.player_ids[seat - 1] != now.roster.player_ids[seat - 1]
