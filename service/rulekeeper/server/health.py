"""Answers health checks and probes, and checks the stores for them."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

import grpc
from grpc_health.v1 import health, health_pb2

from rulekeeper.api.observability import metrics
from rulekeeper.api.rest.app import Page
from rulekeeper.server.store_log import ALLOW_DATA_LOSS, StoreLog
from rulekeeper.store.interface import Fault, Store, StoreConfigError, StoreStatus
from rulekeeper.store.roles import Stores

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


@dataclass
class _Watched:
    """A store, and where its status is shown."""

    store: Store
    noun: Literal["store", "database"]
    services: Collection[str]
    show_in_metrics: Callable[[StoreStatus], None]

    def __post_init__(self) -> None:
        self.log = StoreLog(self.store.description, self.noun)


class Health:
    """Liveness, readiness and gRPC health.

    The replica as a whole stays ready while a store is down, as RulesService still works.
    Only the services that need that store say that they are not serving.
    """

    def __init__(
        self,
        stores: Stores,
        stateless: Collection[str],
        live: Collection[str],
        lasting: Collection[str],
    ) -> None:
        """The collections name the services that need no store, and those that need each one."""
        self.servicer = _Servicer()
        self._stateless = stateless
        self._ready = True
        if stores.database:
            self._watched = [
                _Watched(stores.live, "store", live, metrics.show_store_status),
                _Watched(stores.database, "database", lasting, metrics.show_database_status),
            ]
        else:
            services = [*live, *lasting]
            self._watched = [_Watched(stores.lasting, "store", services, metrics.show_store_status)]

    async def start(self) -> None:
        """Raise StoreConfigError if a store is set up to lose games, or would hide some."""
        for watched in self._watched:
            error = (await watched.store.status()).error
            if error and error.fault is Fault.UNSAFE:
                raise StoreConfigError(f"{watched.store.description}: {error}. {ALLOW_DATA_LOSS}")
            if error and error.fault is Fault.UNUSABLE:
                raise StoreConfigError(str(error))
        for service in self._stateless:
            await self.servicer.set(service, _SERVING)
        await self._check_stores()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            await self._check_stores()

    async def go_unready(self) -> None:
        self._ready = False
        await self.servicer.enter_graceful_shutdown()

    def liveness(self) -> Page:
        return Page(200, _TEXT, b"ok\n")

    def readiness(self) -> Page:
        if not self._ready:
            return Page(503, _TEXT, b"shutting down\n")
        trouble = " and ".join(filter(None, (watched.log.trouble for watched in self._watched)))
        return Page(200, _TEXT, f"ok, but {trouble}\n".encode() if trouble else b"ok\n")

    async def _check_stores(self) -> None:
        for watched in self._watched:
            status = await watched.store.status()
            watched.log.note(status)
            watched.show_in_metrics(status)
            serving = _NOT_SERVING if status.error else _SERVING
            for service in watched.services:
                await self.servicer.set_if_changed(service, serving)
