"""Builds the messages that show a table to a caller."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.refusals import Refusal
from rulekeeper.store.interface import WallClock, shard_of
from rulekeeper.tables.model import clocks
from rulekeeper.tables.model.state import has_started
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence.service_clock import ServiceClock
from rulekeeper.tables.views.encoding import SharedUpdate
from rulekeeper.tables.views.seat_view import VersionViews
from rulekeeper.tables.views.summary import summary_of
from rulekeeper.v1 import tables_pb2 as pb

_MAX_LANGUAGES_CACHED = 4  # a caller can make up any number


class Presenter:
    """Shows a table as it is now, or as it was at a version in its log."""

    def __init__(self, service_clock: ServiceClock, now: WallClock) -> None:
        self._service_clock = service_clock
        self._now = now
        self._updates: WeakKeyDictionary[Version, dict[Voice, SharedUpdate]] = WeakKeyDictionary()

    def update(self, table: Table, version: Version, voice: Voice) -> SharedUpdate:
        """The mover and every watcher share the result, for as long as the version is in memory."""
        by_voice = self._updates.setdefault(version, {})
        update = by_voice.get(voice)
        if update is None:
            update = SharedUpdate(VersionViews(table, version, voice))
            if len(by_voice) < _MAX_LANGUAGES_CACHED:
                by_voice[voice] = update
        return update

    async def current(self, table: Table, seat: int, voice: Voice) -> pb.Table:
        """The latest version, with its clocks as they stand at this instant."""
        version, clock_time = await self._with_current_clocks(table)
        out = pb.Table()
        VersionViews(table, version, voice, clock_time).write_table(out, seat)
        return out

    def past(self, table: Table, version: Version, seat: int, voice: Voice) -> pb.Table:
        """A version as its watchers saw it, with its clocks as they stood then."""
        out = pb.Table()
        VersionViews(table, version, voice).write_table(out, seat)
        return out

    async def current_summary(self, table: Table) -> pb.Table:
        """The latest version without the view and the scores, and so without parsing the game."""
        version, clock_time = await self._with_current_clocks(table)
        return summary_of(table, version.moment, clock_time)

    async def current_with_scores(self, table: Table, voice: Voice) -> pb.Table:
        """A table whose game is no longer installed has none, so that it holds up no feed."""
        summary = await self.current_summary(table)
        if has_started(table.moment):
            with suppress(Refusal):
                table.match.write_scores(summary.status, voice)
        return summary

    async def _with_current_clocks(self, table: Table) -> tuple[Version, int]:
        version = table.latest_version()
        if not clocks.running(table.moment):
            return version, table.moment.update_time
        clocks.project(version.moment, await self._service_clock.now(shard_of(table.id)))
        return version, self._now()
