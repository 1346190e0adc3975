"""Measures how long a coroutine holds the event loop."""

import types
from collections.abc import Callable, Coroutine, Generator
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")


@types.coroutine
def timed(work: Coroutine[Any, Any, T], report: Callable[[float], None]) -> Generator[Any, Any, T]:
    """Await a coroutine, and report the seconds that each of its steps runs for.

    The time that it spends waiting is not counted, and nor are any tasks that it starts.
    """
    thrown: BaseException | None = None
    while True:
        started = perf_counter()
        try:
            awaited = work.send(None) if thrown is None else work.throw(thrown)
        except StopIteration as stop:
            result: T = stop.value
            return result
        finally:
            thrown = None
            report(perf_counter() - started)
        try:
            yield awaited
        except BaseException as error:
            thrown = error
