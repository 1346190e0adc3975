"""Outside programs, and waiting for them."""

import asyncio
import errno
import random
import shutil
import socket
import time
from collections import deque
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar
from unittest import SkipTest

T = TypeVar("T")

ROOT = Path(__file__).parents[1]
WAIT_TIMEOUT = 60

_FIXED_PORTS = range(11_000, 30_000)  # browsers refuse some lower ones
_MAX_RESERVATIONS = 100
_reservations: deque[socket.socket] = deque()


class MissingProgramError(SkipTest):
    """A test runner takes this for a skip. Anywhere else it is an ordinary error."""


def program(name: str) -> str:
    """Find a program on PATH, or where `make` installs it."""
    path = shutil.which(name) or shutil.which(name, path=ROOT / ".tools/conda/bin")
    if path is None:
        raise MissingProgramError(
            f"{name} is missing: put it on PATH, or install micromamba and run `make test`"
        )
    return path


def free_port() -> int:
    """Reserve a loopback port, which stays free until its server starts, and between restarts.

    The port is below those that the system picks for connections and for `bind(0)`. Holding the
    UDP port of the same number keeps other test processes from choosing it.
    """
    while True:
        address = ("127.0.0.1", random.SystemRandom().choice(_FIXED_PORTS))
        reservation = socket.socket(type=socket.SOCK_DGRAM)
        try:
            reservation.bind(address)
            socket.create_server(address).close()
        except OSError as error:
            reservation.close()
            if error.errno != errno.EADDRINUSE:
                raise
            continue
        _reservations.append(reservation)
        if len(_reservations) > _MAX_RESERVATIONS:
            _reservations.popleft().close()
        return address[1]


def wait_for(condition: Callable[[], T | None], what: str) -> T:
    """Poll a function until it returns a true value, and return that."""
    deadline = time.monotonic() + WAIT_TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


async def eventually(condition: Callable[[], Awaitable[T | None]], what: str) -> T:
    """The same as `wait_for`, for a coroutine function."""
    deadline = time.monotonic() + WAIT_TIMEOUT
    while not (value := await condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.03)
    return value
