"""Gives some work a lower priority than the rest, on an event loop that has no priorities."""

import asyncio
from collections import deque

TURNS_PER_PASS = 4


class Pacer:
    """A FIFO queue that lets only a few tasks go on in each pass of the event loop.

    The loop runs everything that is ready before it reads a socket again, and a move needs several
    passes. Keeping each pass short keeps moves quick, however much other work is waiting.
    """

    def __init__(self) -> None:
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._turns_given = 0

    def __len__(self) -> int:
        return len(self._waiting)

    async def turn(self) -> None:
        """Wait until the calling task may do a small piece of work."""
        if not self._take_turn():
            waiter = asyncio.get_running_loop().create_future()
            self._waiting.append(waiter)
            await waiter

    def wake(self, waiter: asyncio.Future[None]) -> None:
        """Resolve a future when its turn comes."""
        if self._take_turn():
            waiter.set_result(None)
        else:
            self._waiting.append(waiter)

    def _take_turn(self) -> bool:
        if self._turns_given == TURNS_PER_PASS:
            return False
        if not self._turns_given:
            asyncio.get_running_loop().call_soon(self._start_next_pass)
        self._turns_given += 1
        return True

    def _start_next_pass(self) -> None:
        self._turns_given = 0
        while self._waiting and self._turns_given < TURNS_PER_PASS:
            if not (waiter := self._waiting.popleft()).done():
                self.wake(waiter)
