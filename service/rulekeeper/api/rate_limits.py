"""Limits how fast each credential may call this replica, and how much it may hold there."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cachetools import LRUCache

from rulekeeper.api import reasons
from rulekeeper.auth.callers import Backend, Caller, Player, TableTokenHolder, identity

BURST_SECONDS = 10
MAX_PLAYER_TABLES_PER_HOUR = 100
MAX_UNREAD_BYTES = 32 << 20
_OPEN_CALL_BYTES = 8 << 10
"""The memory that a call is assumed to take besides its reply, so that small replies add up too."""
_MAX_CALLERS_REMEMBERED = 50_000


class RateLimit(NamedTuple):
    calls_per_second: int
    streams: int


class RateLimiter:
    """Rate limiter (GCRA) that allows a burst of ten seconds' calls.

    It also limits each credential's open streams and unread replies. The anonymous backend of a
    server without keys has no limit.
    """

    def __init__(
        self, for_keys: RateLimit, for_tokens: RateLimit, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._limits = {Backend: for_keys, Player: for_tokens, TableTokenHolder: for_tokens}
        self._now = now
        self._arrival_times: LRUCache[str, float] = LRUCache(_MAX_CALLERS_REMEMBERED)
        self._streams: Counter[str] = Counter()
        self._unread: Counter[str] = Counter()

    def count_call(self, caller: Caller) -> None:
        rate = self._limits[type(caller)].calls_per_second
        if caller.secret and not self._allow(identity(caller), 1 / rate, rate * BURST_SECONDS):
            raise reasons.TOO_MANY_CALLS(limit=rate)

    def count_table(self, creator: str) -> None:
        """A table can last for ever, so a browser making them at its call rate would fill Redis."""
        limit = MAX_PLAYER_TABLES_PER_HOUR
        if not self._allow(f"tables of {creator}", 3600 / limit, limit):
            raise reasons.TOO_MANY_TABLES(limit=limit)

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

    def _allow(self, account: str, seconds_each: float, burst: int) -> bool:
        """Each use moves the account's theoretical arrival time on, up to a burst ahead of now."""
        now = self._now()
        arrival_time = max(self._arrival_times.get(account, now), now) + seconds_each
        if arrival_time - now > (burst + 0.5) * seconds_each:
            return False
        self._arrival_times[account] = arrival_time
        return True
