"""Decides what each seat sees of a version. Views, events and moves are filtered only here."""

from collections.abc import Iterable

from google.protobuf.message import Message

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.turn import told_to
from rulekeeper.storage.v1.tables_pb2 import Moment
from rulekeeper.tables.model.state import has_started
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.views.names import SeatNames
from rulekeeper.tables.views.summary import roster_at, summary_of
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event, Move


def public_table(table: Table, version: Version, voice: Voice, clock_time: int = 0) -> pb.Table:
    """All of a Table message but `view` and `viewer_seat`."""
    out = summary_of(table, version.moment, clock_time)
    if has_started(version.moment):
        version.match.write_scores(out.status, voice)
    return out


def game_view(version: Version, seat: int, voice: Voice) -> Message | None:
    """None until the game has started."""
    if not has_started(version.moment):
        return None
    return version.match.view(SPECTATOR if has_one_view(version) else seat, voice)


def has_one_view(version: Version) -> bool:
    return not has_started(version.moment) or version.match.game.same_view_for_all


def table_for(
    table: Table, version: Version, seat: int, voice: Voice, clock_time: int = 0
) -> pb.Table:
    """A version as a seat sees it. Its clocks are as of `clock_time`, or else as they were then."""
    out = public_table(table, version, voice, clock_time)
    out.viewer_seat = seat
    if (view := game_view(version, seat, voice)) is not None:
        wrap(view, out.view)
    return out


class VisibleChanges:
    """The events and the move that led to one version, as each seat may see them.

    It needs no game state but the table's latest. Callers do not change the messages they get.
    """

    def __init__(self, table: Table, version: Version, voice: Voice) -> None:
        self._entry, moment = version.entry, version.moment
        self._is_lobby = not has_started(moment)
        if not self._is_lobby:
            voice = voice.knowing(table.match.texts)
        names = SeatNames(roster_at(table, moment), moment.bots, voice)
        self._events = list(map(names.narrated, self._entry.events[:]))
        self.is_same_for_all = not (
            self._entry.concealed or any(event.visible_to for event in self._events)
        )

    def events(self, seat: int, latest: Moment) -> list[Event]:
        """A lobby's private events were meant for the player, and not for the seat's next one."""
        if self.is_same_for_all:
            return self._events
        if self._is_lobby and seat and _has_another_player(seat, self._entry.moment, latest):
            seat = SPECTATOR
        return told_to(seat, self._events)

    def move(self, seat: int) -> Move | None:
        if not self._entry.HasField("move"):
            return None
        move = self._entry.move
        return Move(seat=move.seat) if self._entry.concealed and seat != move.seat else move


def events_of(
    table: Table, versions: Iterable[Version], seat: int, voice: Voice
) -> list[pb.VersionEvents]:
    listed = []
    for version in versions:
        visible = VisibleChanges(table, version, voice)
        events, move = visible.events(seat, table.moment), visible.move(seat)
        listed.append(pb.VersionEvents(version=version.moment.version, events=events, move=move))
    return listed


def _has_another_player(seat: int, then: Moment, latest: Moment) -> bool:
    if not then.HasField("roster"):
        return False
    # The seat may have gone, if the host started without it.
    return then.roster.player_ids[seat - 1 : seat] != latest.roster.player_ids[seat - 1 : seat]
