"""Lets one command at a time work on each table, within this replica."""

import asyncio
from collections import deque

from rulekeeper.tables import reasons

LOCK_TIMEOUT = 4.0


class _Queue(deque[asyncio.Future[None]]):
    progress_time = 0.0
    """When a command last got an answer from the store, by the event loop's clock."""


class TableLocks:
    """A FIFO lock for each table. Correctness does not depend on it.

    It keeps one caller's moves in order, and saves 99 voters from all retrying 99 times. A command
    waits for as long as those before it keep getting through to the store.
    """

    def __init__(self) -> None:
        self.waiting: dict[str, _Queue] = {}
        """For each table that is locked, those who wait for it."""

    def try_acquire(self, table_id: str) -> bool:
        if table_id in self.waiting:
            return False
        self.waiting[table_id] = _Queue()
        return True

    async def wait(self, table_id: str) -> None:
        """Take the lock of a table that `try_acquire` has just found locked."""
        loop = asyncio.get_running_loop()
        queue, turn, since = self.waiting[table_id], loop.create_future(), loop.time()
        queue.append(turn)
        try:
            while not turn.done():
                seconds_left = max(since, queue.progress_time) + LOCK_TIMEOUT - loop.time()
                if seconds_left <= 0:
                    raise reasons.TABLE_BUSY()
                await asyncio.wait([turn], timeout=seconds_left)
        except BaseException:
            if turn.done():
                self.release(table_id, made_progress=False)
            else:
                queue.remove(turn)
            raise

    def release(self, table_id: str, *, made_progress: bool = True) -> None:
        if queue := self.waiting[table_id]:
            if made_progress:
                queue.progress_time = asyncio.get_running_loop().time()
            queue.popleft().set_result(None)
        else:
            del self.waiting[table_id]
