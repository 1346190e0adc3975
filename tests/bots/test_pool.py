"""The processes that search: how many, how long, and what happens when they fail."""

import asyncio
import subprocess
import sys

import psutil
import pytest

from harness.programs import ROOT, eventually, wait_for
from rulekeeper.bots import Budget, pool
from rulekeeper.bots.pool import BotPool, SearchFailedError
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from tests.support.client import refused
from tests.support.playing import start
from tests.support.replicas import Replica
from tests.support.site import open_site
from tests.support.tables import open_table


@pytest.fixture
async def suggest(gate):
    """Starts a search in a pool of one worker."""
    bots, match = BotPool(workers=1), new_match(gate.registry, "bids").match
    yield lambda: asyncio.create_task(bots.suggest(match, 1, "search", Random.seeded(1), Budget()))
    await bots.close()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_overload_is_refused_while_other_calls_are_answered(gate, tmp_path):
    async with open_site(registry=gate.registry, data_dir=tmp_path, bot_workers=2) as site:
        state = (await site.api.new_game(game="bids")).state
        calls = [
            asyncio.create_task(site.api.suggest_move(state=state, seat=1)) for _ in range(18 + 1)
        ]
        [first], admitted = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
        with refused("RESOURCE_EXHAUSTED", "BOTS_BUSY"):
            await first
        await gate.begun(2)
        assert (await site.http.get("/healthz")).status_code == 200
        assert (await site.api.suggest_move(state=state, seat=1, bot="greedy")).move.notation

        gate.order("2")
        assert [reply.move.notation for reply in await asyncio.gather(*admitted)] == ["2"] * 18
        assert len(set(gate.searches)) == 2
    assert all(map(has_ended, gate.searches))


async def test_a_player_has_one_search_at_a_time_whatever_tokens_they_make(gate, tmp_path):
    async with open_site(registry=gate.registry, data_dir=tmp_path, bot_workers=1) as site:
        ann, bob = await site.player("ann"), await site.player("bob")
        first, second, bobs = [await open_table(api, game="bids") for api in (ann, ann, bob)]
        calls = [asyncio.create_task(first.seat(1).suggest_table_move())]
        await gate.begun(1)
        calls.append(asyncio.create_task(bobs.seat(1).suggest_table_move()))
        with refused("RESOURCE_EXHAUSTED", "ALREADY_SEARCHING"):
            await second.seat(2).suggest_table_move()

        gate.order("3")
        assert [reply.move.notation for reply in await asyncio.gather(*calls)] == ["3", "3"]
        assert (await second.seat(2).suggest_table_move()).move.notation == "3"


async def test_a_search_survives_its_workers_death_at_work_or_at_rest(gate, suggest):
    search = suggest()
    await gate.begun(1)
    psutil.Process(gate.searches[-1]).kill()
    await gate.begun(2)
    gate.order("1")
    assert await search == "1"

    psutil.Process(gate.searches[-1]).kill()
    assert await suggest() == "1"
    assert len(set(gate.searches)) == 3


@pytest.mark.parametrize(
    ("orders", "complaint"), [("raise", "planted"), ("9", "TOO_HIGH"), ("die", "died")]
)
async def test_a_faulty_search_fails_alone(gate, suggest, orders, complaint):
    gate.order(orders)
    with pytest.raises(SearchFailedError, match=complaint):
        await suggest()
    gate.order("2")
    assert await suggest() == "2"


async def test_a_search_that_hangs_is_stopped(gate, suggest, monkeypatch):
    gate.order("1")
    await suggest()
    gate.order("")
    monkeypatch.setattr(pool, "SEARCH_TIMEOUT", 0.05)
    with pytest.raises(SearchFailedError, match="budget"):
        await suggest()
    assert has_ended(gate.searches[0])


async def test_callers_who_hang_up_leave_no_answer_and_no_place_behind(gate, suggest):
    for _ in range(3):
        abandoned = [suggest() for _ in range(8)]
        await gate.begun(1)
        await asyncio.sleep(0)
        for search in abandoned:
            search.cancel()
        results = await asyncio.gather(*abandoned, return_exceptions=True)
        assert all(isinstance(result, asyncio.CancelledError) for result in results)
    gate.order("2")
    assert await suggest() == "2"
    assert gate.searches == gate.searches[:1] * 2


async def test_a_worker_with_nothing_to_do_goes_away(gate, suggest, monkeypatch):
    monkeypatch.setattr(pool, "WORKER_IDLE_TIMEOUT", 0.01)
    gate.order("1")
    await suggest()

    async def gone():
        return has_ended(gate.searches[0])

    await eventually(gone, "the worker to retire")
    assert await suggest() == "1"


@pytest.mark.parametrize("ending", ["kill", "terminate"])
async def test_workers_start_only_for_a_search_and_never_outlive_the_server(tmp_path, ending):
    state = start("lits").state()
    with Replica(tmp_path) as replica:
        server = psutil.Process(replica.process.pid)
        async with replica.api() as api:
            await api.suggest_move(state=state, bot="greedy")
            assert server.children() == []
            await api.suggest_move(state=state, bot="search", effort=1)
        [worker] = server.children()
        getattr(server, ending)()
        wait_for(lambda: has_ended(worker.pid), "the worker to end")
        replica.process.wait()
        assert "Traceback" not in replica.output


SEARCH_FOR_EVER = """
import asyncio
from rulekeeper.bots import Budget, pool
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.registry import Registry
from tests.engine.sealed_bids.gated import GatedBids

match = new_match(Registry([GatedBids()]), "bids").match
asyncio.run(pool.BotPool(1).search(match, 1, "search", Random.seeded(1), Budget()))
"""


def test_a_worker_ends_in_mid_search_when_its_parent_is_killed(gate):
    with subprocess.Popen([sys.executable, "-c", SEARCH_FOR_EVER], cwd=ROOT) as parent:
        try:
            [worker] = wait_for(lambda: gate.searches, "the search to begin")
        finally:
            parent.kill()
    wait_for(lambda: has_ended(worker), "the worker to end")
