"""Sends one watcher each version of a table, once and in order."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from rulekeeper.auth.callers import Caller
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.tables import reasons
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.state import etag_of, read_etag
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.views.presenter import Presenter
from rulekeeper.tables.watch.subscriptions import Subscription
from rulekeeper.v1.tables_pb2 import PHASE_ENDED, WatchTableRequest, WatchTableResponse
from rulekeeper.validation.reasons import BAD_VALUE


class UpdateSink(ABC):
    """Where a watcher's updates go, as encoded WatchTableResponse messages."""

    @abstractmethod
    async def open(self) -> None:
        """Called once the caller has been found to be allowed to watch."""

    @abstractmethod
    async def send(self, update: bytes, etag: str) -> None:
        """Wait until there is room for an update."""

    def try_send(self, encode: Callable[[], bytes]) -> bool:
        """Send an update if that takes no waiting, and return whether it was sent."""
        return False


class Watcher:
    """A cursor in one table's log, for one caller and one seat."""

    def __init__(
        self,
        subscription: Subscription,
        presenter: Presenter,
        request: WatchTableRequest,
        caller: Caller,
        voice: Voice,
        sink: UpdateSink,
    ) -> None:
        self._subscription = subscription
        self._presenter = presenter
        self._caller = caller
        self._voice = voice
        self._sink = sink
        self._asked_seat = request.seat
        self._seat_is_from_lobby = False
        """Whether the seat was asked for by a number that `StartTable` could have changed."""
        self._seat = SPECTATOR
        self._seat_checked_at: bytes | None = None
        self._number = -1
        """The last version sent, or -1 if that is not in the log."""
        self._nonce: int | None = None
        if request.etag:
            self._number, self._nonce = read_etag(request.etag)
        elif request.HasField("after_version"):
            if request.after_version < 0:
                raise BAD_VALUE(field="after_version", value=request.after_version)
            self._number = request.after_version

    async def run(self) -> None:
        """Refuse a caller who may not watch. Otherwise send updates until the table has ended."""
        await self._subscription.sync()
        table = self._subscription.table
        self._seat_is_from_lobby = not table.data.deal_version or (
            0 < self._number < table.data.deal_version
        )
        self._authorize(table)
        await self._sink.open()
        while True:
            table = self._subscription.table
            self._authorize(table)
            latest = table.moment
            if self._number != latest.version or self._nonce not in (None, latest.nonce):
                await self._catch_up(table)
            elif latest.phase == PHASE_ENDED:
                return
            else:
                self._nonce = latest.nonce
                await self._subscription.wait_for_change(self._try_send)

    async def _catch_up(self, table: Table) -> None:
        versions = await self._next_versions(table)
        for version in versions:
            self._number, self._nonce = version.moment.version, version.moment.nonce
            update = self._encode(self._subscription.table, version)
            await self._sink.send(update, etag_of(version.moment))
        if not versions:
            await self._send_snapshot()

    async def _send_snapshot(self) -> None:
        await self._subscription.sync()
        table = self._subscription.table
        self._number, self._nonce = table.moment.version, table.moment.nonce
        shown = await self._presenter.current(table, self._authorize(table), self._voice)
        snapshot = WatchTableResponse(table=shown, snapshot=True)
        await self._sink.send(snapshot.SerializeToString(), shown.etag)

    def _try_send(self, table: Table, version: Version) -> bool:
        """Send the very next version from the committer's task. False wakes `run` instead."""
        try:
            if not self._sink.try_send(lambda: self._encode(table, version)):
                return False
        except Exception:  # `run` meets the same error, where it harms only this watcher
            return False
        moment = version.moment
        self._number, self._nonce = moment.version, moment.nonce
        return moment.phase != PHASE_ENDED

    def _encode(self, table: Table, version: Version) -> bytes:
        seat = self._authorize(table)
        return self._presenter.update(table, version, self._voice).encode(seat, table.moment)

    def _authorize(self, table: Table) -> int:
        """Return the seat to show. Any commit can revoke a token or seat a player."""
        if table.revision != self._seat_checked_at:
            first_renumbered = table.data.first_renumbered_seat
            if self._seat_is_from_lobby and 0 < first_renumbered <= self._asked_seat:
                raise reasons.SEATS_RENUMBERED(seat=self._asked_seat)
            self._seat = permissions.viewing_seat(table, self._caller, self._asked_seat)
            self._seat_checked_at = table.revision
        return self._seat

    async def _next_versions(self, table: Table) -> list[Version]:
        """The next versions, or none if the log does not go on from the watcher's position."""
        if not 0 <= self._number < table.moment.version:
            return []
        versions = list(await self._subscription.versions_after(self._number))
        if versions and self._nonce in (None, versions[0].entry.previous_nonce):
            return versions
        return []
