"""Runs work that takes milliseconds on other threads, so that moves need not wait for it."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from rulekeeper.api.limits.admission import MAX_WAIT_SECONDS, overloaded
from rulekeeper.api.limits.rate_limits import RateLimiter
from rulekeeper.api.methods import Priority
from rulekeeper.auth.callers import Caller, identity

T = TypeVar("T")

SWITCH_SECONDS = 0.0002
"""For `sys.setswitchinterval`. The event loop waits this long for the GIL each time that it wakes,
and Python's default of 5 ms would add tens of milliseconds to a move."""

_THREADS = 2
"""They share one GIL, so the second adds no speed. It keeps one long job from stopping the rest."""


class HeavyWork:
    """A thread pool in which callers take turns, and tokens pay for their time.

    A caller runs one job of each priority at a time, so its pictures do not hold up its players.
    """

    def __init__(self, rate_limiter: RateLimiter) -> None:
        self._rate_limiter = rate_limiter
        self._threads = ThreadPoolExecutor(_THREADS, "heavy-work")
        self._free_threads = asyncio.Semaphore(_THREADS)
        self._turns = WeakValueDictionary[tuple[str, Priority], asyncio.Lock]()

    async def run(self, caller: Caller, priority: Priority, job: Callable[[], T]) -> T:
        turn = self._turns.setdefault((identity(caller), priority), asyncio.Lock())
        await self._wait_for_thread(caller, priority, turn)
        seconds = 0.0

        def timed_job() -> T:
            nonlocal seconds
            started = time.thread_time()
            try:
                return job()
            finally:
                seconds = time.thread_time() - started

        def finish(done: asyncio.Future[T]) -> None:
            done.exception()  # so that it is not logged as unread if the caller has gone
            self._rate_limiter.charge_cpu_time(caller, seconds)
            self._free_threads.release()
            turn.release()

        # A thread cannot be stopped, so a caller who hangs up keeps its turn until the job ends.
        running = asyncio.get_running_loop().run_in_executor(self._threads, timed_job)
        running.add_done_callback(finish)
        return await asyncio.shield(running)

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    async def _wait_for_thread(
        self, caller: Caller, priority: Priority, turn: asyncio.Lock
    ) -> None:
        try:
            async with asyncio.timeout(MAX_WAIT_SECONDS[priority]):
                await turn.acquire()
                try:
                    # The caller's earlier jobs have been charged since its call was admitted.
                    self._rate_limiter.check_cpu_time(caller)
                    await self._free_threads.acquire()
                except BaseException:
                    turn.release()
                    raise
        except TimeoutError:
            raise overloaded() from None
