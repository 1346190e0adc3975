"""The base of the sinks that send a watcher's updates to a caller."""

from rulekeeper.api.limits.rate_limits import RateLimiter
from rulekeeper.api.methods import Call
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.watch.watcher import UpdateSink


class LimitedSink(UpdateSink):
    """Replays a table's history no faster than the caller's CPU limit allows."""

    def __init__(self, call: Call, rate_limiter: RateLimiter) -> None:
        self.audience = call.audience
        self._call = call
        self._rate_limiter = rate_limiter

    async def open(self, table: Table) -> None:
        self._rate_limiter.note_table(self._call.caller, table)

    async def pace_replay(self) -> None:
        await self._rate_limiter.wait_for_cpu_time(self._call.caller)
