"""The Prometheus metrics.

No label takes its value from a caller, so the number of series is bounded by the methods,
reasons and games that are installed.
"""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import version

from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    Counter,
    Gauge,
    Histogram,
    Info,
    disable_created_metrics,
    generate_latest,
)

from rulekeeper.api import reasons
from rulekeeper.engine.refusals import Reason
from rulekeeper.store.interface import Fault, StoreStatus, StoreUnavailableError
from rulekeeper.tables.persistence.census import Census
from rulekeeper.tables.persistence.table_store import Change

CONTENT_TYPE = CONTENT_TYPE_PLAIN_0_0_4.encode()

_LAG_SAMPLE_SECONDS = 0.25
_CENSUS_SECONDS = 2.0
_MAX_COUNTING_SHARE = 0.01
"""A large archive is counted less often, so that counting takes at most this share of the time."""
_Seconds = partial(
    Histogram, buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
)

_BUILD = Info("rulekeeper_build", "The version that is running.")
_CALLS = Counter(
    "rulekeeper_calls", "Calls and streams that have ended.", ["method", "transport", "code"]
)
_CALL_SECONDS = _Seconds("rulekeeper_call_duration_seconds", "Time in unary calls.", ["method"])
_REFUSALS = Counter(
    "rulekeeper_refusals", "Refusals, those in batches and streams too.", ["scope", "reason"]
)
_MOVES = Counter("rulekeeper_moves", "Moves played.", ["game", "mode"])
_LAG_SECONDS = _Seconds("rulekeeper_event_loop_lag_seconds", "How long work waits for its turn.")
OPEN_STREAMS = Gauge("rulekeeper_open_streams", "Streams that are open.", ["method", "transport"])
WAITING_CALLS = Gauge("rulekeeper_waiting_calls", "Calls that are waiting for their turn.")
HTTP_CONNECTIONS = Gauge("rulekeeper_http_connections", "Connections to the HTTP port.")
STORE_SECONDS = _Seconds(
    "rulekeeper_store_duration_seconds", "Time in store operations.", ["operation"]
)
STORE_ERRORS = Counter("rulekeeper_store_errors", "Store operations that failed.", ["operation"])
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
DATABASE_SECONDS = _Seconds(
    "rulekeeper_database_duration_seconds", "Time in database operations.", ["operation"]
)
DATABASE_ERRORS = Counter(
    "rulekeeper_database_errors", "Database operations that failed.", ["operation"]
)
_TABLES = Gauge("rulekeeper_tables", "Tables in the whole deployment.", ["phase"])
_AWAITING_ARCHIVE = Gauge(
    "rulekeeper_tables_awaiting_archive", "Ended tables that the archive does not have yet."
)

# `labels` costs more than counting does, and every call needs these.
calls = cache(_CALLS.labels)
call_seconds = cache(_CALL_SECONDS.labels)
_moves = cache(_MOVES.labels)


def start(games: Iterable[str]) -> None:
    """Export as zero the series whose first increment matters, which `increase()` would miss."""
    disable_created_metrics()  # type: ignore[no-untyped-call]
    _BUILD.info({"version": version("rulekeeper")})
    _REFUSALS.labels(reasons.INTERNAL.scope, reasons.INTERNAL.name)
    for game in games:
        _moves(game, "stateless")
        _moves(game, "table")


def exposition() -> bytes:
    return generate_latest()


def count_refusal(reason: Reason) -> None:
    _REFUSALS.labels(reason.scope, reason.name).inc()


def count_stateless_moves(game: str, moves: int) -> None:
    _moves(game, "stateless").inc(moves)


def count_table_move(change: Change) -> None:
    if change.version and change.version.entry.HasField("move"):
        _moves(change.after.match.game.id, "table").inc()


def show_store_status(status: StoreStatus) -> None:
    _STORE_UP.set(status.error is None)
    for fault in Fault:
        _STORE_FAULT.labels(fault).set(status.error is not None and status.error.fault is fault)
    _STORE_RISKS.set(len(status.risks))
    _STORE_FULLNESS.set(status.fullness)
    _STORE_LEFT_OUT.set(status.replicas_left_out)
    _STORE_NOTIFIES.set(not status.notification_error)


def show_database_status(status: StoreStatus) -> None:
    up, risks = _database_gauges()
    up.set(status.error is None)
    risks.set(len(status.risks))


@cache
def _database_gauges() -> tuple[Gauge, Gauge]:
    """Made on first use, so that a server with no database does not report one as down."""
    return (
        Gauge("rulekeeper_database_up", "1 if the database took a write at its last check."),
        Gauge("rulekeeper_database_risks", "Ways in which the database could lose data."),
    )


async def count_tables(census: Census) -> None:
    """Run until cancelled. While a store is down, its last counts stand."""
    next_archive_count = 0.0
    while True:
        with suppress(StoreUnavailableError):
            live = await census.live()
            _TABLES.labels("lobby").set(live.lobby)
            _TABLES.labels("playing").set(live.playing)
            _AWAITING_ARCHIVE.set(live.awaiting_archive)
            if (started := time.monotonic()) >= next_archive_count:
                archived = await census.archived()
                _TABLES.labels("ended").set(archived + live.awaiting_archive)
                next_archive_count = started + (time.monotonic() - started) / _MAX_COUNTING_SHARE
        await asyncio.sleep(_CENSUS_SECONDS)


async def sample_event_loop_lag() -> None:
    """Run until cancelled."""
    while True:
        due = time.perf_counter() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        _LAG_SECONDS.observe(max(0, time.perf_counter() - due))
