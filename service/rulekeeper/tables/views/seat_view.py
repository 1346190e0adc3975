"""Decides what each seat sees of a version. Views, events and moves are filtered only here."""

from google.protobuf.any_pb2 import Any as AnyMessage

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.payloads import wrap
from rulekeeper.storage.v1.tables_pb2 import Moment
from rulekeeper.tables.model.state import has_started
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.views.names import SeatNames
from rulekeeper.tables.views.summary import roster_at, summary_of
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event, Move


class VersionViews:
    """One version of a table in one language, as each seat may see it.

    What the seats share is built once. Callers copy the messages that they get, and do not
    change them.
    """

    def __init__(self, table: Table, version: Version, voice: Voice, clock_time: int = 0) -> None:
        self.public_table = summary_of(table, version.moment, clock_time)
        """All of the Table message but `view` and `viewer_seat`."""
        self._entry = version.entry
        self._voice = voice
        self._match = version.match if has_started(version.moment) else None
        if self._match:
            self._match.write_scores(self.public_table.status, voice)
            voice = voice.knowing(self._match.texts)
        names = SeatNames(roster_at(table, version.moment), version.moment.bots, voice)
        self._events = list(map(names.narrated, self._entry.events[:]))
        self._game_views: dict[int, AnyMessage] = {}

    @property
    def has_one_view(self) -> bool:
        return not self._match or self._match.game.same_view_for_all

    @property
    def has_private_news(self) -> bool:
        """Whether seats differ in the events or the move that they see."""
        return self._entry.concealed or any(event.visible_to for event in self._events)

    def write_table(self, out: pb.Table, seat: int) -> None:
        out.CopyFrom(self.public_table)
        out.viewer_seat = seat
        if view := self.game_view(seat):
            out.view.CopyFrom(view)

    def game_view(self, seat: int) -> AnyMessage | None:
        """None until the game has started."""
        if not self._match:
            return None
        if self.has_one_view:
            seat = SPECTATOR
        if seat not in self._game_views:
            view = AnyMessage()
            wrap(self._match.view(seat, self._voice), view)
            self._game_views[seat] = view
        return self._game_views[seat]

    def events(self, seat: int, latest: Moment) -> list[Event]:
        """A lobby's private events were meant for the player, and not for the seat's next one."""
        if not self._match and seat and _has_another_player(seat, self._entry.moment, latest):
            seat = SPECTATOR
        return [event for event in self._events if not event.visible_to or seat in event.visible_to]

    def move(self, seat: int) -> Move | None:
        if not self._entry.HasField("move"):
            return None
        move = self._entry.move
        return Move(seat=move.seat) if self._entry.concealed and seat != move.seat else move


def _has_another_player(seat: int, then: Moment, latest: Moment) -> bool:
    if not then.HasField("roster"):
        return False
    # The seat may have gone, if the host started without it.
    return then.roster.player_ids[seat - 1 : seat] != latest.roster.player_ids[seat - 1 : seat]
