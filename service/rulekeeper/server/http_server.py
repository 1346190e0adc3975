"""Runs an ASGI application on a socket that is already listening."""

import asyncio
import math
import socket
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import uvicorn

from rulekeeper.server.http_connection import HttpConnection
from rulekeeper.server.tls import Certificate

_POLL_SECONDS = 0.02
_CLOSE_TIMEOUT = 0.5
_STALLED_READER_MS = 120_000


class HttpServer(uvicorn.Server):
    """uvicorn, leaving signals and logging to us."""

    def __init__(
        self,
        app: Callable[..., Awaitable[None]],
        listener: socket.socket,
        max_connections: int,
        certificate: Certificate | None = None,
        retire_seconds: float | None = None,
    ) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                interface="asgi3",
                http=partial(HttpConnection, max_connections, OrderedDict()),  # type: ignore[arg-type]
                ws="none",
                lifespan="off",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                # Longer than a load balancer's own idle time, so that it closes first.
                timeout_keep_alive=75,
                limit_connection_max_age=math.ceil(retire_seconds) if retire_seconds else None,
                ssl_context_factory=(lambda *_: certificate.http_context())
                if certificate
                else None,
            )
        )
        self._listener = listener
        self._grace_seconds = 0.0
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # Drop a peer that has stopped reading, since its stream could never be closed.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALLED_READER_MS)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    def start(self) -> None:
        self._task = asyncio.create_task(self.serve([self._listener]))

    def retire_connections(self) -> None:
        """Close each connection after its next response, so that no request races a close."""
        self.server_state.lame_duck = True
        for connection in self.server_state.connections:
            connection.retire(within=0)

    async def stop(self, grace_seconds: float) -> None:
        self._grace_seconds = grace_seconds
        self.should_exit = True
        await self._task

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn's own spends the whole grace on an idle TLS peer, and drops no connection."""
        connections, calls = self.server_state.connections, self.server_state.tasks
        for server in self.servers:
            server.close()
        for connection in list(connections):
            connection.shutdown()

        def unsent() -> bool:
            return any(each.transport.get_write_buffer_size() for each in connections)

        await _wait_while(lambda: calls or unsent(), self._grace_seconds)
        await _wait_while(lambda: connections, _CLOSE_TIMEOUT)
        for connection in list(connections):
            connection.transport.abort()
        await _wait_while(lambda: calls, _CLOSE_TIMEOUT)
        for call in calls:
            call.cancel()


async def _wait_while(condition: Callable[[], object], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while condition():  # noqa: ASYNC110  (uvicorn has no event to wait for)
                await asyncio.sleep(_POLL_SECONDS)
