"""Sends one watcher each version of a table, once and in order."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from rulekeeper.auth.callers import Caller
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.tables import reasons
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.state import etag_of, read_etag
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.views.presenter import Presenter
from rulekeeper.tables.views.updates import Audience, UpdateEncoder
from rulekeeper.tables.watch.subscription import Subscription
from rulekeeper.tables.watch.throttle import Throttle
from rulekeeper.v1.tables_pb2 import PHASE_ENDED, WatchTableRequest, WatchTableResponse
from rulekeeper.validation.reasons import BAD_VALUE

MAX_VERSIONS_PER_UPDATE = 256
_FAR_BEHIND = 8
"""A watcher that is nearer than this many versions is following play, and is never slowed."""


class UpdateSink(ABC):
    """Where a watcher's updates go, as encoded WatchTableResponse messages."""

    audience: Audience

    @abstractmethod
    async def open(self, table: Table) -> None:
        """Called once the caller has been found to be allowed to watch."""

    @abstractmethod
    async def send(self, update: bytes, etag: str) -> None:
        """Wait until there is room for an update."""

    @abstractmethod
    async def pace_replay(self) -> None:
        """Wait until a watcher that is far behind may be sent more."""

    @property
    def has_room(self) -> bool:
        """Whether `send_now` may be called."""
        return False

    def send_now(self, update: bytes, etag: str) -> None:
        raise NotImplementedError


class Watcher:
    """A cursor in one table's log, for one caller and one seat."""

    def __init__(
        self,
        subscription: Subscription,
        presenter: Presenter,
        encoder: UpdateEncoder,
        request: WatchTableRequest,
        caller: Caller,
        sink: UpdateSink,
    ) -> None:
        self._subscription = subscription
        self._presenter = presenter
        self._encoder = encoder
        self._caller = caller
        self._sink = sink
        self._throttle = Throttle() if request.coalesce else None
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
        await self._subscription.pacer.turn()
        await self._subscription.sync()
        table = self._subscription.table
        self._seat_is_from_lobby = not table.data.deal_version or (
            0 < self._number < table.data.deal_version
        )
        self._authorize(table)
        await self._sink.open(table)
        while True:
            table = self._subscription.table
            self._authorize(table)
            latest = table.moment
            if not self._is_up_to_date:
                if self._throttle and self._throttle.holds_back(latest):
                    await self._throttle.pause()
                else:
                    await self._catch_up()
            elif latest.phase == PHASE_ENDED:
                return
            else:
                self._nonce = latest.nonce
                await self._subscription.wait_for_change(self._try_send)

    @property
    def _is_up_to_date(self) -> bool:
        latest = self._subscription.table.moment
        return self._number == latest.version and self._nonce in (None, latest.nonce)

    async def _catch_up(self) -> None:
        if 0 <= self._number < self._subscription.table.moment.version - _FAR_BEHIND:
            await self._sink.pace_replay()
        await self._subscription.pacer.turn()
        limit = MAX_VERSIONS_PER_UPDATE if self._throttle else 1
        versions = await self._next_versions(limit)
        if not versions and self._number >= 0:
            # It may be the replica, and not the watcher, that holds versions lost in a failover.
            await self._subscription.reload()
            if self._is_up_to_date:
                return
            versions = await self._next_versions(limit)
        if versions:
            await self._sink.send(*self._advance(self._subscription.table, versions))
        else:
            await self._send_snapshot()

    async def _send_snapshot(self) -> None:
        await self._subscription.sync()
        table, (voice, codec) = self._subscription.table, self._sink.audience
        self._number, self._nonce = table.moment.version, table.moment.nonce
        shown = await self._presenter.current(table, self._authorize(table), voice)
        snapshot = WatchTableResponse(table=shown, snapshot=True)
        await self._sink.send(codec.encode(snapshot), shown.etag)

    def _try_send(self, table: Table, version: Version) -> bool:
        """Send the very next version from the committer's task. False wakes `run` instead."""
        moment = version.moment
        if not self._sink.has_room or (self._throttle and self._throttle.holds_back(moment)):
            return False
        try:
            update, etag = self._advance(table, [version])
        except Exception:  # `run` meets the same error, where it harms only this watcher
            return False
        self._sink.send_now(update, etag)
        return moment.phase != PHASE_ENDED

    def _advance(self, table: Table, versions: Sequence[Version]) -> tuple[bytes, str]:
        """Move past some versions, and return their update and its etag."""
        update = self._encoder.update(table, versions, self._authorize(table), self._sink.audience)
        moment = versions[-1].moment
        self._number, self._nonce = moment.version, moment.nonce
        if self._throttle:
            self._throttle.note_update(moment, len(update))
        return update, etag_of(moment)

    def _authorize(self, table: Table) -> int:
        """Return the seat to show. Any commit can revoke a token or seat a player."""
        if table.revision != self._seat_checked_at:
            first_renumbered = table.data.first_renumbered_seat
            if self._seat_is_from_lobby and 0 < first_renumbered <= self._asked_seat:
                raise reasons.SEATS_RENUMBERED(seat=self._asked_seat)
            self._seat = permissions.viewing_seat(table, self._caller, self._asked_seat)
            self._seat_checked_at = table.revision
        return self._seat

    async def _next_versions(self, limit: int) -> list[Version]:
        """The next versions, or none if the log does not go on from the watcher's position."""
        versions: list[Version] = []
        number, nonce = self._number, self._nonce
        while 0 <= number < self._subscription.table.moment.version and len(versions) < limit:
            number += 1
            version = await self._subscription.version(number)
            if version is None or nonce not in (None, version.entry.previous_nonce):
                break
            versions.append(version)
            nonce = version.moment.nonce
        return versions
