"""This replica's copy of one watched table."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from rulekeeper.runtime.pacer import Pacer
from rulekeeper.runtime.sized_cache import SizedCache
from rulekeeper.store.interface import StoreUnavailableError
from rulekeeper.tables import reasons
from rulekeeper.tables.model.table import Table, Version, size_in_memory
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.persistence.table_store import Change

MAX_DIRECT_WATCHERS = 8
"""With more than this, sending a version from the committer's task would hold up the next move."""

_VERSIONS_READ_AT_ONCE = 16

TrySend = Callable[[Table, Version], bool]
"""Returns True if the update was sent, so that the watcher need not be woken."""

VersionCache = SizedCache[tuple[object, int], Version]
"""The versions that watchers are behind on, by their subscription's generation and their number."""


class Subscription:
    """All of a table's watchers on this replica share it.

    Watchers pull, as consumers of a log do: each holds only its position and asks for what
    follows. Nothing is queued for one, so a slow watcher costs no memory and delays nobody.
    """

    def __init__(
        self, repository: TableRepository, table_id: str, versions: VersionCache, pacer: Pacer
    ) -> None:
        self.watchers = 0
        self.pacer = pacer
        """Every table's watchers take turns at this, so that moves come before them."""
        self._repository = repository
        self._id = table_id
        self._table: Table | None = None
        self._versions = versions
        self._generation = object()
        """Replacing it drops this table's cached versions."""
        self._reading = asyncio.Lock()
        self._waiters: dict[asyncio.Future[None], TrySend] = {}
        self._stale = False
        self._refresher: asyncio.Task[None] | None = None

    @property
    def table(self) -> Table:
        if self._table is None:
            raise reasons.UNKNOWN_TABLE(table=self._id)
        return self._table

    async def wait_for_change(self, try_send: TrySend) -> None:
        """Wait for a change that `try_send` could not send. Call it only when up to date."""
        waiter = asyncio.get_running_loop().create_future()
        self._waiters[waiter] = try_send
        try:
            await waiter
        finally:
            self._waiters.pop(waiter, None)

    async def version(self, number: int) -> Version | None:
        """One version from the log, or None if a failover has taken it back."""
        if cached := self._versions.get((self._generation, number)):
            return cached
        async with self._reading:
            generation, table = self._generation, self.table
            if cached := self._versions.get((generation, number)):
                return cached
            stop = min(number + _VERSIONS_READ_AT_ONCE, table.moment.version + 1)
            wanted = range(number, max(stop, number + 1))
            read = {v.moment.version: v for v in await self._repository.versions(table, wanted)}
            for each, version in read.items():
                if not self._versions.get((generation, each)):
                    self._versions.put((generation, each), version, size_in_memory(version.entry))
            return read.get(number)

    async def sync(self) -> None:
        """Become at least as fresh as the store is now."""
        while True:
            known = self._table
            stored, _ = await self._repository.find(self._id)
            if _revision(stored) == _revision(self._table):
                return
            # If nothing arrived during the read, even an older version is right: a failover.
            if self._table is known or _number(stored) > _number(self._table):
                if not _is_append_only(self._table, stored):
                    self._generation = object()
                self._publish(stored)
                return
            if _number(stored) < _number(self._table):
                return

    async def reload(self) -> None:
        """As `sync`, and forget the cached versions too."""
        await self.sync()
        self._generation = object()

    def on_commit(self, change: Change) -> None:
        """Take one of this replica's own commits, which saves reading it back."""
        if change.before.revision != _revision(self._table):
            self._refresh()
            return
        version = change.version
        self._publish(change.after, version)
        if version and len(self._waiters) < self.watchers:
            key = (self._generation, version.moment.version)
            self._versions.put(key, version, size_in_memory(version.entry))

    def on_notification(self, sender: bytes) -> None:
        if sender != self._repository.live.replica_id:
            self._refresh()

    async def poll(self) -> None:
        # A failover can replace versions, and go on past them, between two syncs.
        self._generation = object()
        with suppress(StoreUnavailableError):
            if await self._repository.revision(self._id) != _revision(self._table):
                self._refresh()

    def close(self) -> None:
        if self._refresher:
            self._refresher.cancel()

    def _publish(self, table: Table | None, next_version: Version | None = None) -> None:
        self._table = table
        waiters, self._waiters = self._waiters, {}
        direct = next_version if len(waiters) <= MAX_DIRECT_WATCHERS else None
        for waiter, try_send in waiters.items():
            if waiter.done():
                continue
            if table and direct and try_send(table, direct):
                self._waiters[waiter] = try_send
            else:
                self.pacer.wake(waiter)

    def _refresh(self) -> None:
        self._stale = True
        if self.watchers and self._refresher is None:
            self._refresher = asyncio.create_task(self._sync_while_stale())

    async def _sync_while_stale(self) -> None:
        try:
            with suppress(StoreUnavailableError):  # the next poll tries again
                while self._stale:
                    self._stale = False
                    await self.sync()
        finally:
            self._refresher = None


def _is_append_only(old: Table | None, new: Table | None) -> bool:
    """False if the log may have been rewritten, as it is when a player is erased."""
    return bool(
        old
        and new
        and old.moment.version < new.moment.version
        and old.data.create_time == new.data.create_time
        and old.moment.roster == new.moment.roster
        and old.data.former_player_ids == new.data.former_player_ids
    )


def _revision(table: Table | None) -> bytes | None:
    return table.revision if table else None


def _number(table: Table | None) -> int:
    return table.moment.version if table else 0
