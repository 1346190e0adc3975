"""Serialises this replica's commands at each table."""

import asyncio
from collections import deque

from rulekeeper.tables import reasons

_LOCK_TIMEOUT = 4.0


class TableLocks:
    """A fair lock for each table, within this process only.

    Correctness does not depend on it, since every commit is a compare-and-swap. It keeps one
    caller's moves in order, and saves 99 voters from all retrying 99 times.
    """

    def __init__(self) -> None:
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    async def acquire(self, table_id: str) -> None:
        """Wait for the table, first come first served. Follow it with `release`."""
        if table_id not in self._waiting:
            self._waiting[table_id] = deque()
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting[table_id].append(turn)
        try:
            async with asyncio.timeout(_LOCK_TIMEOUT):
                await turn
        except BaseException as error:
            if not turn.cancelled():
                self.release(table_id)
            if isinstance(error, TimeoutError):
                raise reasons.TABLE_BUSY() from None
            raise

    def release(self, table_id: str) -> None:
        waiting = self._waiting[table_id]
        while waiting:
            turn = waiting.popleft()
            if not turn.cancelled():
                turn.set_result(None)
                return
        del self._waiting[table_id]
