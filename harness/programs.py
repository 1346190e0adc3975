"""Outside programs, and waiting for them."""

import asyncio
import shutil
import socket
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WAIT_TIMEOUT = 60


def program(name):
    """Find a program on PATH, or where `make` installs it. Without it, skip the test."""
    path = shutil.which(name) or shutil.which(name, path=ROOT / ".tools/conda/bin")
    if path is None:
        pytest.skip(f"{name} is missing: put it on PATH, or install micromamba and run `make test`")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what):
    """Return the first true value of a function."""
    deadline = time.monotonic() + WAIT_TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


async def eventually(condition, what):
    """Return the first true value of a coroutine function."""
    deadline = time.monotonic() + WAIT_TIMEOUT
    while not (value := await condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.03)
    return value
