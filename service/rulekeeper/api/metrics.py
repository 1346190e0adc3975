"""What the process counts for Prometheus.

No label takes its value from a caller, so the number of series is bounded by the methods,
reasons and games that are installed.
"""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Iterable
from functools import wraps
from importlib.metadata import version
from typing import Any

from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    Gauge,
    Info,
    generate_latest,
)

from rulekeeper.api import reasons
from rulekeeper.api.tallies import Tally, Timings
from rulekeeper.engine.refusals import Reason
from rulekeeper.store.interface import Fault, Store, StoreStatus, StoreUnavailableError
from rulekeeper.tables.archive import Change

CONTENT_TYPE = CONTENT_TYPE_PLAIN_0_0_4.encode()

_LAG_SAMPLE_SECONDS = 0.25
_UNTIMED_OPERATIONS = {"has_room", "status", "close"}

_BUILD = Info("rulekeeper_build", "The version that is running.")
_CALLS = Tally(
    "rulekeeper_calls", "Calls and streams that have ended.", ["method", "transport", "code"]
)
_CALL_SECONDS = Timings("rulekeeper_call_duration_seconds", "Time in unary calls.", ["method"])
_REFUSALS = Tally(
    "rulekeeper_refusals", "Refusals, those in batches and streams too.", ["scope", "reason"]
)
_MOVES = Tally("rulekeeper_moves", "Moves played.", ["game", "mode"])
_STORE_SECONDS = Timings(
    "rulekeeper_store_duration_seconds", "Time in store operations.", ["operation"]
)
_STORE_ERRORS = Tally("rulekeeper_store_errors", "Store operations that failed.", ["operation"])
_LAG_SECONDS = Timings("rulekeeper_event_loop_lag_seconds", "How long work waits for its turn.")
OPEN_STREAMS = Gauge("rulekeeper_open_streams", "Streams that are open.", ["method", "transport"])
_STORE_UP = Gauge("rulekeeper_store_up", "1 if the store took a write at its last check.")
_STORE_FAULT = Gauge("rulekeeper_store_fault", "1 for the reason why it did not.", ["fault"])
_STORE_RISKS = Gauge("rulekeeper_store_risks", "Ways in which the store could lose data.")
_STORE_FULLNESS = Gauge("rulekeeper_store_fullness_ratio", "The share of the store that is in use.")
_STORE_LEFT_OUT = Gauge(
    "rulekeeper_store_replicas_left_out", "Replicas of the store that changes do not wait for."
)
_STORE_NOTIFIES = Gauge(
    "rulekeeper_store_notifications_up", "0 if the store refuses notifications."
)


def start(games: Iterable[str]) -> None:
    """Show at zero the series whose very first rise matters, as `increase()` would miss it."""
    _BUILD.info({"version": version("rulekeeper")})
    _REFUSALS.counts[reasons.INTERNAL.scope, reasons.INTERNAL.name] += 0
    for game in games:
        _MOVES.counts[game, "stateless"] += 0
        _MOVES.counts[game, "table"] += 0


def exposition() -> bytes:
    return generate_latest()


def count_call(method: str, transport: str, code: str) -> None:
    _CALLS.counts[method, transport, code] += 1


def time_call(method: str, seconds: float) -> None:
    _CALL_SECONDS.series[(method,)].observe(seconds)


def count_refusal(reason: Reason) -> None:
    _REFUSALS.counts[reason.scope, reason.name] += 1


def count_stateless_moves(game: str, moves: int) -> None:
    _MOVES.counts[game, "stateless"] += moves


def count_table_move(change: Change) -> None:
    if change.version and change.version.entry.HasField("move"):
        _MOVES.counts[change.after.match.game.id, "table"] += 1


def show_store_status(status: StoreStatus) -> None:
    _STORE_UP.set(status.error is None)
    for fault in Fault:
        _STORE_FAULT.labels(fault).set(status.error is not None and status.error.fault is fault)
    _STORE_RISKS.set(len(status.risks))
    _STORE_FULLNESS.set(status.fullness)
    _STORE_LEFT_OUT.set(status.replicas_left_out)
    _STORE_NOTIFIES.set(not status.notification_error)


def time_operations(store: Store) -> None:
    """Time each read and write that the interface declares, on this one store."""
    for name in Store.__abstractmethods__ - _UNTIMED_OPERATIONS:
        if inspect.iscoroutinefunction(getattr(Store, name)):
            setattr(store, name, _timed(name, getattr(store, name)))


async def keep_sampling_lag() -> None:
    while True:
        due = time.perf_counter() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        _LAG_SECONDS.series[()].observe(max(0, time.perf_counter() - due))


def _timed(name: str, operation: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    seconds = _STORE_SECONDS.series[(name,)]
    _STORE_ERRORS.counts[(name,)] += 0

    @wraps(operation)
    async def timed(*arguments: Any, **options: Any) -> Any:
        started = time.perf_counter()
        try:
            return await operation(*arguments, **options)
        except StoreUnavailableError:
            _STORE_ERRORS.counts[(name,)] += 1
            raise
        finally:
            seconds.observe(time.perf_counter() - started)

    return timed
