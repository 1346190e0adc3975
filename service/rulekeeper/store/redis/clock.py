"""Follows Redis's clock without asking for the time at every call."""

import time
from typing import NamedTuple

from rulekeeper.store.interface import StoreUnavailableError


class ClockSample(NamedTuple):
    """Redis's clock read `redis_ms` at some instant between two of `time.monotonic`."""

    redis_ms: int
    sent_time: float
    received_time: float


class RedisClock:
    """This machine's monotonic clock plus an offset, found as in Cristian's algorithm."""

    def __init__(self) -> None:
        self._offset_ms: float | None = None

    def now(self) -> int:
        if self._offset_ms is None:
            raise StoreUnavailableError("Redis has not told the time yet")
        return int(time.monotonic() * 1000 + self._offset_ms)

    def adjust(self, sample: ClockSample) -> None:
        """Move the offset no further than the sample proves, so a slow reply changes nothing."""
        least = sample.redis_ms - sample.received_time * 1000
        most = sample.redis_ms + 1 - sample.sent_time * 1000
        offset = (least + most) / 2 if self._offset_ms is None else self._offset_ms
        self._offset_ms = min(max(offset, least), most)
