"""Answers health checks and probes, and checks the store for them."""

import asyncio
from collections.abc import Collection
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2

from rulekeeper.api.observability import metrics
from rulekeeper.api.rest.app import Page
from rulekeeper.server.store_log import ALLOW_DATA_LOSS, FAULT_SUMMARIES, NO_NOTIFICATIONS, StoreLog
from rulekeeper.store.interface import Fault, Store, StoreConfigError, StoreStatus

SERVICE = health_pb2.DESCRIPTOR.services_by_name["Health"]

_SERVING = health_pb2.HealthCheckResponse.SERVING
_NOT_SERVING = health_pb2.HealthCheckResponse.NOT_SERVING
_CHECK_SECONDS = 0.5
_FLUSH_SECONDS = 0.1
_TEXT = b"text/plain"


class _Servicer(health.aio.HealthServicer):  # type: ignore[misc]
    """The standard servicer lacks List, and its watches would use up the whole shutdown grace."""

    def __init__(self) -> None:
        super().__init__()
        self._watches: set[asyncio.Timeout] = set()

    async def List(self, request: Any, context: Any) -> Any:  # noqa: N802
        statuses = {name: {"status": status} for name, status in self._server_status.items()}
        return health_pb2.HealthListResponse(statuses=statuses)

    async def Watch(self, request: Any, context: Any) -> None:  # noqa: N802
        try:
            async with asyncio.timeout(None) as lifetime:
                self._watches.add(lifetime)
                await super().Watch(request, context)
        except TimeoutError:
            context.set_code(grpc.StatusCode.UNAVAILABLE)
        finally:
            self._watches.discard(lifetime)

    async def set_if_changed(self, service: str, status: int) -> None:
        if self._server_status.get(service) != status:
            await self.set(service, status)

    def end_watches(self) -> None:
        for lifetime in self._watches:
            lifetime.reschedule(asyncio.get_running_loop().time() + _FLUSH_SECONDS)


class Health:
    """Liveness, readiness and gRPC health.

    The replica as a whole stays ready while its store is down, as RulesService still works.
    Only the services that need the store say that they are not serving.
    """

    def __init__(self, store: Store, stateless: Collection[str], stored: Collection[str]) -> None:
        self.servicer = _Servicer()
        self._store = store
        self._stateless = stateless
        self._stored = stored
        self._status = StoreStatus()
        self._log = StoreLog(store.description)
        self._ready = True

    async def start(self) -> None:
        """Raise StoreConfigError if the store is set up to lose games."""
        if (error := (await self._store.status()).error) and error.fault is Fault.UNSAFE:
            raise StoreConfigError(f"{self._store.description}: {error}. {ALLOW_DATA_LOSS}")
        for service in self._stateless:
            await self.servicer.set(service, _SERVING)
        await self._check_store()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            await self._check_store()

    async def go_unready(self) -> None:
        self._ready = False
        await self.servicer.enter_graceful_shutdown()

    def liveness(self) -> Page:
        return Page(200, _TEXT, b"ok\n")

    def readiness(self) -> Page:
        if not self._ready:
            return Page(503, _TEXT, b"shutting down\n")
        if error := self._status.error:
            is_down = error.fault is Fault.UNREACHABLE
            trouble = "the store is down" if is_down else FAULT_SUMMARIES[error.fault]
        else:
            trouble = self._status.notification_error and NO_NOTIFICATIONS
        return Page(200, _TEXT, f"ok, but {trouble}\n".encode() if trouble else b"ok\n")

    async def _check_store(self) -> None:
        self._status = await self._store.status()
        self._log.note(self._status)
        metrics.show_store_status(self._status)
        serving = _NOT_SERVING if self._status.error else _SERVING
        for service in self._stored:
            await self.servicer.set_if_changed(service, serving)
