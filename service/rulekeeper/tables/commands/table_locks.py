"""Lets one command at a time work on each table, within this replica."""

import asyncio
from collections import deque

from rulekeeper.tables import reasons

LOCK_TIMEOUT = 4.0


class TableLocks:
    """A FIFO lock for each table. Correctness does not depend on it.

    It keeps one caller's moves in order, and saves 99 voters from all retrying 99 times. A command
    waits for as long as the queue before it keeps moving.
    """

    def __init__(self) -> None:
        self.waiting: dict[str, deque[asyncio.Future[None]]] = {}
        """For each table that is locked, those who wait for it."""

    def try_acquire(self, table_id: str) -> bool:
        if table_id in self.waiting:
            return False
        self.waiting[table_id] = deque()
        return True

    async def wait(self, table_id: str) -> None:
        """Take the lock of a table that `try_acquire` has just found locked."""
        queue, turn = self.waiting[table_id], asyncio.get_running_loop().create_future()
        queue.append(turn)
        try:
            while not turn.done():
                first = queue[0]
                await asyncio.wait([turn], timeout=LOCK_TIMEOUT)
                if not turn.done() and queue[0] is first:
                    raise reasons.TABLE_BUSY()
        except BaseException:
            if turn.done():
                self.release(table_id)
            else:
                queue.remove(turn)
            raise

    def release(self, table_id: str) -> None:
        if queue := self.waiting[table_id]:
            queue.popleft().set_result(None)
        else:
            del self.waiting[table_id]
