"""Builds the messages that show a table as it is now, with its clocks running."""

from contextlib import suppress

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.refusals import Refusal
from rulekeeper.store.interface import WallClock, shard_of
from rulekeeper.tables.model import clocks
from rulekeeper.tables.model.state import has_started
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.persistence.service_clock import ServiceClock
from rulekeeper.tables.views.seat_view import table_for
from rulekeeper.tables.views.summary import summary_of
from rulekeeper.v1 import tables_pb2 as pb


class Presenter:
    def __init__(self, service_clock: ServiceClock, now: WallClock) -> None:
        self._service_clock = service_clock
        self._now = now

    async def current(self, table: Table, seat: int, voice: Voice) -> pb.Table:
        """The latest version, with its clocks as they stand at this instant."""
        version, clock_time = await self._with_current_clocks(table)
        return table_for(table, version, seat, voice, clock_time)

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
