"""`Feed`, through which the API reads the change feed."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from rulekeeper.engine.catalogue import Voice
from rulekeeper.store.interface import WallClock
from rulekeeper.store.periodic import run_on_every_shard
from rulekeeper.tables.feed.cursor import HOUR_MS, Cursor
from rulekeeper.tables.feed.notifier import FeedNotifier
from rulekeeper.tables.feed.reader import FeedReader
from rulekeeper.tables.feed.upkeep import FeedUpkeep
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.views.presenter import Presenter
from rulekeeper.v1 import tables_pb2 as pb

Page = tuple[list[pb.Table], str]
"""Changed tables, and the cursor after them."""

_UPKEEP_PERIOD_SECONDS = 5.0
_PAGE_SIZE_IN_A_STREAM = 50
_MAX_SLEEP_SECONDS = 60.0
_CURSOR_RENEWAL_MS = 12 * HOUR_MS


class Feed:
    """A facade over the feed. An empty player id means a backend's feed, which has every table."""

    def __init__(self, repository: TableRepository, presenter: Presenter, now: WallClock) -> None:
        self.upkeep = FeedUpkeep(repository, now)
        self._reader = FeedReader(repository, presenter, now)
        self._notifier = FeedNotifier(repository.live)
        self._now = now

    async def run(self) -> None:
        """Do the background work, until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._notifier.run())
            tasks.create_task(run_on_every_shard(self.upkeep.run_round, _UPKEEP_PERIOD_SECONDS))

    async def page(self, player_id: str, after: str, size: int, voice: Voice) -> Page:
        cursor = Cursor.parse(after, player_id, self._now())
        if not after:
            await self.upkeep.fill_all()
        return await self._reader.page(player_id, cursor, size, voice), cursor.text(player_id)

    async def pages(self, player_id: str, after: str, voice: Voice) -> AsyncGenerator[Page, None]:
        """Yield pages for ever. An empty one comes on catching up, and to keep a cursor fresh."""
        next_empty_page_time = 0
        with self._notifier.waking(player_id) as changed:
            while True:
                changed.clear()
                tables, after = await self.page(player_id, after, _PAGE_SIZE_IN_A_STREAM, voice)
                if tables:
                    yield tables, after
                    continue
                if self._now() >= next_empty_page_time:
                    next_empty_page_time = self._now() + _CURSOR_RENEWAL_MS
                    yield tables, after
                with suppress(TimeoutError):
                    async with asyncio.timeout(_MAX_SLEEP_SECONDS):
                        await changed.wait()
