import asyncio

import pytest

from rulekeeper.runtime import running_time
from rulekeeper.runtime.running_time import timed


async def test_running_counts_and_waiting_does_not(monkeypatch):
    now, steps = [0], []
    monkeypatch.setattr(running_time, "perf_counter", lambda: now[0])

    def pass_time(seconds):
        now[0] += seconds

    async def work():
        pass_time(1)
        asyncio.get_running_loop().call_soon(pass_time, 100)
        await asyncio.sleep(0)
        pass_time(2)
        return "done"

    assert await timed(work(), steps.append) == "done"
    assert steps == [1, 2]


async def test_failures_and_timeouts_reach_the_work_and_its_caller():
    steps = []

    async def work():
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0)
            steps.append("cleaned up")

    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0):
            await timed(work(), lambda _: steps.append("charged"))
    assert steps[-2:] == ["cleaned up", "charged"]
