"""Limits how fast each credential may call this replica, and how much it may hold there."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from rulekeeper.api import reasons
from rulekeeper.api.limits.allowances import Allowances
from rulekeeper.auth.callers import Backend, Caller, Player, TableTokenHolder, identity
from rulekeeper.runtime.running_time import timed
from rulekeeper.runtime.sized_cache import SizedCache
from rulekeeper.tables.model.table import Table

T = TypeVar("T")

BURST_SECONDS = 10
MAX_PLAYER_TABLES_PER_HOUR = 100
MAX_UNREAD_BYTES = 32 << 20
MOVE_OVERDRAFT_SECONDS = 30
"""How far past its CPU limit a token may still move, so that a greedy page loses no game."""
_SEATS_PER_ALLOWANCE = 20
_MAX_SHARED_TOKEN_BYTES = 1 << 20
_OPEN_CALL_BYTES = 8 << 10
"""The memory that a call is assumed to take besides its reply, so that small replies add up too."""


class RateLimit(NamedTuple):
    calls_per_second: int
    streams: int


class RateLimiter:
    """Limits each credential's calls, open streams and unread replies, and a token's CPU time.

    Rates allow a burst of ten seconds' worth. The anonymous backend of a server without keys has
    no limit.
    """

    def __init__(
        self,
        for_keys: RateLimit,
        for_tokens: RateLimit,
        token_ms_per_second: int,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._limits = {Backend: for_keys, Player: for_tokens, TableTokenHolder: for_tokens}
        self._token_ms_per_second = token_ms_per_second
        self._calls = Allowances(BURST_SECONDS, now)
        self._cpu_time = Allowances(BURST_SECONDS, now)
        self._instructions = Allowances(BURST_SECONDS, now)
        self._shared_allowances = SizedCache[str, float](_MAX_SHARED_TOKEN_BYTES)
        self._tables = Allowances(3600, now)
        self._streams: Counter[str] = Counter()
        self._unread: Counter[str] = Counter()

    def count_call(self, caller: Caller) -> None:
        rate = self._limits[type(caller)].calls_per_second
        if caller.secret and (wait := self._calls.take(identity(caller), 1 / rate)):
            raise reasons.TOO_MANY_CALLS(limit=rate).retry_after(wait)

    def count_table(self, creator: str) -> None:
        """A table can last for ever, so a browser making them at its call rate would fill Redis."""
        limit = MAX_PLAYER_TABLES_PER_HOUR
        if wait := self._tables.take(creator, 3600 / limit):
            raise reasons.TOO_MANY_TABLES(limit=limit).retry_after(wait)

    async def pace_instruction(self, caller: Caller) -> None:
        """Hold a stream to twice its caller's rate, counting pings and what will be refused."""
        if not isinstance(caller, Backend):
            seconds = 0.5 / self._limits[type(caller)].calls_per_second
            if wait := self._instructions.reserve(identity(caller), seconds):
                await asyncio.sleep(wait)

    def check_cpu_time(self, caller: Caller, *, is_move: bool = False) -> None:
        """A call's cost is known only afterwards, so it is the next one that is refused."""
        if not isinstance(caller, Backend):
            wait = self._cpu_time.seconds_until_allowed(identity(caller))
            if (wait := wait - is_move * MOVE_OVERDRAFT_SECONDS) > 0:
                raise reasons.TOO_MUCH_WORK(limit=self._token_ms_per_second).retry_after(wait)

    async def wait_for_cpu_time(self, caller: Caller) -> None:
        """For work that cannot be refused, such as an open stream's."""
        while (wait := self._cpu_time.seconds_until_allowed(identity(caller))) > 0:  # noqa: ASYNC110
            await asyncio.sleep(wait)

    def charge_cpu_time(self, caller: Caller, seconds: float) -> None:
        if not isinstance(caller, Backend):
            limit_ms = self._token_ms_per_second * (self._shared_allowances.get(caller.secret) or 1)
            self._cpu_time.charge(identity(caller), seconds * 1000 / limit_ms)

    def note_table(self, caller: Caller, table: Table) -> None:
        """A whole class shares one invitation or spectator link, so those get more CPU time."""
        seats = table.data.seat_token_hashes
        if (
            len(seats) > _SEATS_PER_ALLOWANCE
            and isinstance(caller, TableTokenHolder)
            and caller.table_id == table.id
            and caller.digest not in seats
        ):
            allowances = len(seats) / _SEATS_PER_ALLOWANCE
            self._shared_allowances.put(caller.secret, allowances, len(caller.secret))

    def charging(self, caller: Caller, work: Coroutine[Any, Any, T]) -> Awaitable[T]:
        """Charge a token for the time that some work spends on the event loop."""
        if isinstance(caller, Backend):
            return work
        return timed(work, partial(self.charge_cpu_time, caller))

    @contextmanager
    def stream(self, caller: Caller) -> Iterator[None]:
        name, most = identity(caller), self._limits[type(caller)].streams
        if caller.secret and self._streams[name] >= most:
            raise reasons.TOO_MANY_STREAMS(limit=most)
        self._streams[name] += 1
        try:
            yield
        finally:
            self._streams[name] -= 1
            if not self._streams[name]:
                del self._streams[name]

    def hold_reply(self, caller: Caller, size: int) -> Callable[[object], None] | None:
        """Count a reply as unread until the returned function is called. API keys are exempt."""
        if isinstance(caller, Backend):
            return None
        name, cost = identity(caller), size + _OPEN_CALL_BYTES
        self._unread[name] += cost

        def release(_: object) -> None:
            self._unread[name] -= cost
            if not self._unread[name]:
                del self._unread[name]

        return release

    def has_too_much_unread(self, caller: Caller) -> bool:
        return bool(self._unread) and self._unread[identity(caller)] > MAX_UNREAD_BYTES
