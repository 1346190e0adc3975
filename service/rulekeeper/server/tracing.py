"""Turns tracing on if the OTEL_* variables ask for it. Otherwise none of it is even loaded."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

from rulekeeper.api.dispatcher import Dispatcher
from rulekeeper.server.settings import Settings
from rulekeeper.server.sockets import StartupError
from rulekeeper.store.roles import Stores

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


class Tracing(NamedTuple):
    """Makes the parts that tracing changes. The defaults are for when it is off."""

    dispatcher: Callable[..., Dispatcher] = Dispatcher
    stores: Callable[[Stores], Stores] = lambda stores: stores


@contextmanager
def tracing_if_asked(settings: Settings) -> Iterator[Tracing]:
    if not (exporter_names := _exporter_names()):
        yield Tracing()
        return
    with ExitStack() as stack:
        try:
            from rulekeeper.api.observability.tracing import calls, export, stores

            tracer = stack.enter_context(export.exporting(exporter_names))
        except (ValueError, OSError) as error:
            raise StartupError(f"cannot set tracing up: {error}") from None
        live_system = "redis" if settings.redis_url else "sqlite"
        yield Tracing(
            partial(calls.TracedDispatcher, tracer),
            partial(stores.traced, tracer=tracer, live_system=live_system),
        )


def _exporter_names() -> list[str]:
    if os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return []
    default = "otlp" if any(map(os.environ.get, _ENDPOINTS)) else ""
    names = (os.environ.get("OTEL_TRACES_EXPORTER") or default).lower().replace(",", " ").split()
    return [name for name in names if name != "none"]
