"""A span for each operation of a store."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from opentelemetry import trace

from rulekeeper.api.observability.tracing.tracer import OtelTracer
from rulekeeper.store.decorator import LiveStoreDecorator, StoreDecorator
from rulekeeper.store.interface import Store
from rulekeeper.store.roles import Stores

T = TypeVar("T")


def traced(stores: Stores, tracer: OtelTracer, live_system: str) -> Stores:
    live = TracedLiveStore(stores.live, tracer, live_system)
    if not stores.database:
        return Stores(live, live)
    return Stores(live, TracedStore(stores.database, tracer, "postgresql"), has_database=True)


class TracedStore(StoreDecorator):
    """A span names no key, because a key can hold a player's id or a token's hash."""

    def __init__(self, store: Store, tracer: OtelTracer, system: str) -> None:
        super().__init__(store)
        self._tracer = tracer
        self._system = system

    async def _around(self, name: str, operation: Callable[[], Awaitable[T]]) -> T:
        # Polling belongs to no call, and would start a hundred traces a second.
        if not trace.get_current_span().is_recording():
            return await operation()
        attributes = {"db.system.name": self._system, "db.operation.name": name}
        with self._tracer.open(f"{name} {self._system}", attributes, trace.SpanKind.CLIENT):
            return await operation()


class TracedLiveStore(TracedStore, LiveStoreDecorator):
    pass
