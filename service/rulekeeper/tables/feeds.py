"""Keeps this replica up to date on the tables that it has watchers for."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rulekeeper.store.interface import Store, StoreUnavailableError
from rulekeeper.tables import reasons
from rulekeeper.tables.archive import Archive, Change
from rulekeeper.tables.table import Table, Version, key_of

POLL_SECONDS = 2.0

_VERSIONS_SHARED = 2
_VERSIONS_READ_AT_ONCE = 16
_TABLES_POLLED_AT_ONCE = 200

Shortcut = Callable[[Table, Version], bool]
"""Takes a table and its new version, and says whether its watcher can go on sleeping."""


class Feed:
    """The latest of one table, shared by all its watchers.

    Nothing is queued for a watcher. Each holds only its place in the log and asks for what
    follows, so a slow one costs no memory and delays nobody.
    """

    def __init__(self, archive: Archive, table_id: str) -> None:
        self.watchers = 0
        self._archive = archive
        self._id = table_id
        self._table: Table | None = None
        self._recent: dict[int, Version] = {}
        self._reading = asyncio.Lock()
        self._sleepers: dict[asyncio.Future[None], Shortcut] = {}
        self._stale = False
        self._refresher: asyncio.Task[None] | None = None

    @property
    def table(self) -> Table:
        if self._table is None:
            raise reasons.UNKNOWN_TABLE(table=self._id)
        return self._table

    async def changed(self, shortcut: Shortcut) -> None:
        """Sleep until a change that the shortcut cannot take. Call it only when up to date."""
        alarm = asyncio.get_running_loop().create_future()
        self._sleepers[alarm] = shortcut
        try:
            await alarm
        finally:
            del self._sleepers[alarm]

    async def versions_after(self, number: int) -> Sequence[Version]:
        if number + 1 in self._recent:
            return [self._recent[number + 1]]
        table = self.table
        latest = table.moment.version
        wanted = range(number + 1, min(latest, number + _VERSIONS_READ_AT_ONCE) + 1)
        if latest - number > _VERSIONS_SHARED:
            return await self._archive.versions(table, wanted)
        async with self._reading:
            if number + 1 in self._recent:
                return [self._recent[number + 1]]
            versions = await self._archive.versions(table, wanted)
            for version in versions:
                self._share(version)
            return versions

    async def sync(self) -> None:
        """Become at least as fresh as the store is now."""
        while True:
            known = self._table
            stored, _ = await self._archive.find(self._id)
            if _revision(stored) == _revision(self._table):
                return
            # With no news during the read, even an older version is the truth: a failover.
            if self._table is known or _number(stored) > _number(self._table):
                self._recent.clear()
                self._adopt(stored)
                return
            if _number(stored) < _number(self._table):
                return

    def offer(self, change: Change) -> None:
        """Take one of this replica's own commits, which saves reading it back."""
        if change.before.revision != _revision(self._table):
            self._refresh()
            return
        if change.version:
            self._share(change.version)
        self._adopt(change.after, change.version)

    def hear(self, note: bytes) -> None:
        if note != self._archive.signature:
            self._refresh()

    async def poll(self) -> None:
        with suppress(StoreUnavailableError):
            if await self._archive.revision(self._id) != _revision(self._table):
                self._refresh()

    def close(self) -> None:
        if self._refresher:
            self._refresher.cancel()

    def _share(self, version: Version) -> None:
        self._recent[version.moment.version] = version
        if len(self._recent) > _VERSIONS_SHARED:
            del self._recent[min(self._recent)]

    def _adopt(self, table: Table | None, next_version: Version | None = None) -> None:
        self._table = table
        for alarm, shortcut in self._sleepers.items():
            if not alarm.done() and not (table and next_version and shortcut(table, next_version)):
                alarm.set_result(None)

    def _refresh(self) -> None:
        self._stale = True
        if self.watchers and self._refresher is None:
            self._refresher = asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        try:
            with suppress(StoreUnavailableError):  # the next poll tries again
                while self._stale:
                    self._stale = False
                    await self.sync()
        finally:
            self._refresher = None


class Feeds:
    """Notifications make watching prompt. Polling makes it right when they are lost."""

    def __init__(self, archive: Archive, store: Store) -> None:
        self._archive = archive
        self._store = store
        self._feeds: dict[str, Feed] = {}

    @contextmanager
    def join(self, table_id: str) -> Iterator[Feed]:
        feed = self._feeds.get(table_id)
        if feed is None:
            feed = self._feeds[table_id] = Feed(self._archive, table_id)
            self._store.listen(key_of(table_id), feed.hear)
        feed.watchers += 1
        try:
            yield feed
        finally:
            feed.watchers -= 1
            if not feed.watchers:
                del self._feeds[table_id]
                self._store.stop_listening(key_of(table_id))
                feed.close()

    def offer(self, change: Change) -> None:
        if feed := self._feeds.get(change.after.id):
            feed.offer(change)

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            feeds = list(self._feeds.values())
            for start in range(0, len(feeds), _TABLES_POLLED_AT_ONCE):
                batch = feeds[start : start + _TABLES_POLLED_AT_ONCE]
                await asyncio.gather(*(feed.poll() for feed in batch))


def _revision(table: Table | None) -> bytes | None:
    return table.revision if table else None


def _number(table: Table | None) -> int:
    return table.moment.version if table else 0
