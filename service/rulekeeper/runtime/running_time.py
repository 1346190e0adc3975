"""Measures how long a coroutine holds the event loop."""

import types
from collections.abc import Callable, Coroutine, Generator
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")

_REPORT_SECONDS = 0.001


@types.coroutine
def timed(work: Coroutine[Any, Any, T], report: Callable[[float], None]) -> Generator[Any, Any, T]:
    """Await a coroutine, and report the seconds that it runs for, a millisecond or so at a time.

    The time that it spends waiting is not counted, and nor are any tasks that it starts.
    """
    thrown: BaseException | None = None
    seconds = 0.0
    try:
        while True:
            started = perf_counter()
            try:
                awaited = work.send(None) if thrown is None else work.throw(thrown)
            except StopIteration as stop:
                result: T = stop.value
                return result
            finally:
                thrown, seconds = None, seconds + perf_counter() - started
            if seconds >= _REPORT_SECONDS:
                report(seconds)
                seconds = 0
            try:
                yield awaited
            except BaseException as error:
                thrown = error
    finally:
        report(seconds)
