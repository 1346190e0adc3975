"""One watcher's walk through a table's log."""

from abc import ABC, abstractmethod

from rulekeeper.engine.game import SPECTATOR
from rulekeeper.tables import access, reasons
from rulekeeper.tables.callers import Caller
from rulekeeper.tables.feeds import Feed
from rulekeeper.tables.moments import read_etag
from rulekeeper.tables.table import Table, Version
from rulekeeper.v1.tables_pb2 import PHASE_ENDED, WatchTableRequest


class Screen(ABC):
    """Where a watcher's updates go.

    The seat is the watcher's at that very table, which decides whose private events it gets.
    """

    @abstractmethod
    async def show(self, table: Table, seat: int, version: Version | None) -> None:
        """No version asks for a snapshot: the table as it is, not following from the last."""

    def show_at_once(self, table: Table, seat: int, version: Version) -> bool:
        """Show a version if that takes no waiting, which saves waking the watcher's task."""
        return False


class Watcher:
    def __init__(
        self, feed: Feed, caller: Caller, request: WatchTableRequest, screen: Screen
    ) -> None:
        self._feed = feed
        self._caller = caller
        self._screen = screen
        self._asked_seat = request.seat
        self._own_seat = SPECTATOR
        self._seated_at: bytes | None = None
        self._number = -1
        """The last version seen, or -1 if that is not in the log."""
        self._nonce: int | None = None
        if request.etag:
            self._number, self._nonce = read_etag(request.etag)
        elif request.HasField("after_version"):
            if request.after_version < 0:
                raise reasons.BAD_VALUE(field="after_version", value=request.after_version)
            self._number = request.after_version

    async def admit(self) -> None:
        """Refuse a caller who may not watch, before the stream opens."""
        await self._feed.sync()
        self._seat(self._feed.table)

    async def follow(self) -> None:
        """Show each version once and in order, until the table has ended."""
        while True:
            table = self._feed.table
            self._seat(table)
            latest = table.moment
            if self._number != latest.version or self._nonce not in (None, latest.nonce):
                await self._catch_up(table)
            elif latest.phase == PHASE_ENDED:
                return
            else:
                self._nonce = latest.nonce
                await self._feed.changed(self._keep_up)

    async def _catch_up(self, table: Table) -> None:
        following = await self._following(table)
        for version in following:
            self._number, self._nonce = version.moment.version, version.moment.nonce
            await self._screen.show(self._feed.table, self._seat(self._feed.table), version)
        if not following:
            await self._feed.sync()
            table = self._feed.table
            self._number, self._nonce = table.moment.version, table.moment.nonce
            await self._screen.show(table, self._seat(table), None)

    def _keep_up(self, table: Table, version: Version) -> bool:
        """Take the very next version without waking. False leaves the rest to `follow`."""
        try:
            if not self._screen.show_at_once(table, self._seat(table), version):
                return False
        except Exception:  # `follow` meets it again, where it is this watcher's alone
            return False
        moment = version.moment
        self._number, self._nonce = moment.version, moment.nonce
        return moment.phase != PHASE_ENDED

    def _seat(self, table: Table) -> int:
        """Asked afresh after each commit, since a token can be revoked and a player can join."""
        if table.revision != self._seated_at:
            self._own_seat = access.viewing_seat(table, self._caller, self._asked_seat)
            self._seated_at = table.revision
        return self._own_seat

    async def _following(self, table: Table) -> list[Version]:
        """The next versions, or none if the log does not go on from the watcher's place."""
        if not 0 <= self._number < table.moment.version:
            return []
        versions = list(await self._feed.versions_after(self._number))
        if versions and self._nonce in (None, versions[0].entry.previous_nonce):
            return versions
        return []
