"""Runs the scenarios in driver/, which play the clients' part."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

_MAIN = Path(__file__).with_name("driver") / "main.js"
_STEP_TIMEOUT = 180
_MAX_RESULT_BYTES = 1 << 24


class Driver:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    async def run(self, step: str, **parameters: object) -> Any:
        """Call one of the functions that the scenario exports, and return its result."""
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(json.dumps([step, parameters]).encode() + b"\n")
        async with asyncio.timeout(_STEP_TIMEOUT):
            line = await self._process.stdout.readline()
        if not line:
            raise SystemExit(f"The driver failed in its step {step!r}.")
        return json.loads(line)


@asynccontextmanager
async def node_driver(scenario: str) -> AsyncIterator[Driver]:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        "node", _MAIN, scenario, stdin=pipe, stdout=pipe, limit=_MAX_RESULT_BYTES
    )
    try:
        yield Driver(process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def describe_outcomes(counts: Mapping[str, int]) -> str:
    """Format a scenario's count of how its calls ended."""
    return ", ".join(f"{name}: {count}" for name, count in sorted(counts.items())) or "none"
