"""Measures how long calls wait inside the gRPC library, which does not say.

The library keeps a FIFO queue for each registered method, and one for all the others. Python takes
calls from them no faster than it serves them, so under overload it is there that calls wait.
"""

import sys
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any

import grpc

from rulekeeper.api.methods import Method

PROBE_HEADER = f"rulekeeper-probe-{token_hex(16)}"
"""No caller can guess it, and so none can make a call that escapes the log and the limits."""

_OWN_QUEUES = (
    "TableService.PlayMove",
    "TableService.PlayTable",
    "TableService.WatchTable",
    "TableService.CreateTable",
)
"""Play does not wait behind other calls, and nothing waits behind new tables. Each queue adds to
the cost of every call, so there are only these."""
_NO_METHOD = "/rulekeeper/QueueProbe"
_PROBE_SECONDS = 0.2
_CALLS_PER_PROBE = 16
"""Fewer calls than this between two probes cannot be a backlog, so a quiet server sends none."""


def has_own_queue(method: Method) -> bool:
    return method.name in _OWN_QUEUES


class GrpcQueue:
    """One of the library's queues, into which the server puts a call of its own now and then.

    While such a probe is waiting, every call that comes out of the queue has waited for longer.
    """

    def __init__(self, send_probe: Any) -> None:
        self._send_probe = send_probe
        self._sent_times: deque[float] = deque()
        self._next_probe_time = 0.0
        self._calls = 0

    def note_call(self) -> float:
        """Return the least that a call which has just come out of the queue can have waited."""
        now = time.perf_counter()
        self._calls += 1
        if self._calls >= _CALLS_PER_PROBE and now >= self._next_probe_time:
            self._calls, self._next_probe_time = 0, now + _PROBE_SECONDS
            self._sent_times.append(now)
            self._send_probe().add_done_callback(lambda _: self._sent_times.popleft())
        return now - self._sent_times[0] if self._sent_times else 0


class GrpcQueues:
    """The server's queues. Probes go by a Unix socket, so they need no TLS."""

    def __init__(self, address: str, channel: grpc.aio.Channel) -> None:
        self.address = address
        self._channel = channel
        self._shared = self._queue_at(_NO_METHOD)

    def queue_of(self, method: Method) -> GrpcQueue:
        if not has_own_queue(method):
            return self._shared
        service = method.descriptor.containing_service.full_name
        return self._queue_at(f"/{service}/{method.descriptor.name}")

    def _queue_at(self, path: str) -> GrpcQueue:
        call: Any = self._channel.unary_unary(path)
        return GrpcQueue(partial(call, b"", metadata=((PROBE_HEADER, ""),)))


@asynccontextmanager
async def grpc_queues() -> AsyncIterator[GrpcQueues]:
    async with AsyncExitStack() as stack:
        address = f"unix-abstract:rulekeeper-{token_hex(16)}"  # this needs no writable folder
        if sys.platform != "linux":
            address = f"unix:{Path(stack.enter_context(TemporaryDirectory()), 'probes')}"
        channel = await stack.enter_async_context(grpc.aio.insecure_channel(address))
        yield GrpcQueues(address, channel)
