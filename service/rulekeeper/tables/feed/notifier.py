"""Wakes this replica's streams of the change feed when they may have something to read."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rulekeeper.store.interface import StoreUnavailableError, subject_of
from rulekeeper.tables.model.seating import players_of
from rulekeeper.tables.persistence.feed_index import EVERYONE, POSITIONS
from rulekeeper.tables.persistence.live_tables import LiveTables

POLL_SECONDS = 0.1

_BACKENDS = ""
_MAX_CHANGES_IN_A_SHARD = 500


class FeedNotifier:
    """One loop follows the end of the feed for all the streams, so a move publishes nothing."""

    def __init__(self, live: LiveTables) -> None:
        self._live = live
        self._events: dict[str, set[asyncio.Event]] = {}

    @contextmanager
    def waking(self, player_id: str) -> Iterator[asyncio.Event]:
        """An event that is set after any change to a player's tables, or with no id to any."""
        event, events = asyncio.Event(), self._events.setdefault(player_id, set())
        events.add(event)
        try:
            yield event
        finally:
            events.remove(event)
            if not events:
                del self._events[player_id]

    async def run(self) -> None:
        """Run until cancelled."""
        seen: Sequence[Sequence[bytes | None]] = []
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                heads = await self._heads() if self._events else []
                if heads != seen:
                    self._wake(await self._concerned(seen, heads) if seen and heads else None)
                seen = heads
            except StoreUnavailableError:
                seen = []

    async def _heads(self) -> Sequence[Sequence[bytes | None]]:
        return await self._live.store.read_each(POSITIONS, "epoch", "last")

    async def _concerned(
        self, seen: Sequence[Sequence[bytes | None]], heads: Sequence[Sequence[bytes | None]]
    ) -> set[str] | None:
        """The readers whose feeds have changed, or None if there is no telling."""
        readers = {_BACKENDS}
        if self._events.keys() <= readers:
            return readers
        for index, (old_epoch, old), (epoch, last) in zip(EVERYONE, seen, heads, strict=True):
            if last == old:
                continue
            after, most = f"{old.decode()};" if old else "", _MAX_CHANGES_IN_A_SHARD
            members = await self._live.store.members(index, after=after, limit=most)
            tables = await self._live.find_summaries(list(map(subject_of, members)))
            if old_epoch not in (None, epoch) or len(members) in (0, most) or not all(tables):
                return None
            for table in filter(None, tables):
                readers.update(players_of(table.moment.roster), table.data.former_player_ids)
        return readers

    def _wake(self, readers: Iterable[str] | None) -> None:
        for reader in self._events if readers is None else readers:
            for event in self._events.get(reader, ()):
                event.set()
