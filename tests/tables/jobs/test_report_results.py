"""A game reaches each profile once, whichever replica dies and however many do the work."""

import asyncio

import pytest

from harness.programs import eventually
from rulekeeper.reputation.service import Reputations
from rulekeeper.tables.jobs.report_results import ResultReporter
from tests.reputation.faults import Stall, dying_after, writes_to
from tests.reputation.games import profile, record, resigned, seated, stored_fields
from tests.support.client import refused
from tests.support.playing import installed
from tests.support.replicas import Replica
from tests.support.site import Clock, open_site

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")

COMMITS_TO_REPORT = 6
"""For two players: a count each, the table, a mark cleared each, and the table again."""


def other_replicas_reporter(site):
    reputations = Reputations(site.lasting, installed().catalogue)
    return ResultReporter(
        site.repository, site.scheduler.executor, reputations, site.scheduler.reporter.backup_hold
    )


async def ended_but_unreported(site):
    table_id = await seated(site.api, "ann", "bob")
    with dying_after(site, 1):
        await site.api.resign(table_id=table_id, seat=1)
    assert (await profile(site.api, "ann")).games == 0
    return await site.repository.load(table_id)


async def assert_counted_once_with_no_mark_left(site, games=1):
    for player, other in [("ann", "bob"), ("bob", "ann")]:
        assert await record(site.api, player) == (games, 100, 0)
        assert await stored_fields(site, player) == {"tally", "revision", f"tie:{other}"}


@pytest.mark.parametrize("commits", range(COMMITS_TO_REPORT))
async def test_a_game_counts_once_wherever_its_report_is_cut_off(site, commits):
    table_id = await seated(site.api, "ann", "bob")
    with dying_after(site, 1 + commits) as lost:
        await site.api.resign(table_id=table_id, seat=1)
    assert lost

    await site.pass_time(2)

    await assert_counted_once_with_no_mark_left(site)
    assert not (await site.repository.load(table_id)).data.report


async def test_a_game_counts_once_when_several_replicas_report_it_together(site):
    table = await ended_but_unreported(site)

    await asyncio.gather(*(other_replicas_reporter(site).report(table) for _ in range(4)))

    await assert_counted_once_with_no_mark_left(site)


@pytest.mark.parametrize(
    ("method", "test"),
    [("read", lambda key, *_: key.name == "reputation:player:ann"), ("commit", writes_to("ann"))],
)
async def test_a_replica_that_wakes_after_the_marks_are_cleared_counts_nothing(site, method, test):
    table = await ended_but_unreported(site)
    stall = Stall(site, method, test)
    slow = asyncio.create_task(other_replicas_reporter(site).report(table))
    await stall.reached.wait()

    await other_replicas_reporter(site).report(table)
    await assert_counted_once_with_no_mark_left(site)
    stall.go_on.set()
    await slow

    await assert_counted_once_with_no_mark_left(site)


async def test_a_table_is_neither_archived_nor_deleted_until_it_has_been_reported(site):
    table = await ended_but_unreported(site)
    with dying_after(site, 0):
        await site.evict()
        with refused("UNAVAILABLE"):
            await site.api.delete_table(table_id=table.id)
    assert not await site.repository.archive.revision(table.id)

    await site.api.delete_table(table_id=table.id)
    await assert_counted_once_with_no_mark_left(site)


async def test_a_retried_last_call_counts_nothing_and_a_reused_table_id_counts_again(site):
    table_ids = set()
    for _ in range(2):
        table_ids.add(table_id := await seated(site.api, "ann", "bob", request_id="daily"))
        for _ in range(2):
            await site.api.resign(table_id=table_id, seat=1, request_id="once")
        await site.api.delete_table(table_id=table_id)

    assert len(table_ids) == 1
    await assert_counted_once_with_no_mark_left(site, games=2)


async def test_games_that_end_together_on_two_replicas_all_count(empty_redis):
    clock = Clock()
    async with (
        open_site(redis_url=empty_redis.url, clock=clock) as one,
        open_site(redis_url=empty_redis.url, clock=clock) as two,
    ):
        await asyncio.gather(*(resigned(site.api, "ann", "bob") for site in [one, two] * 8))
        await asyncio.gather(one.pass_time(2), two.pass_time(2))

        await assert_counted_once_with_no_mark_left(one, games=16)


async def test_a_real_replica_counts_the_game_of_one_that_died(store_settings, tmp_path):
    clock = Clock()
    clock.ms = 1_000_000_000_000
    async with open_site(clock=clock, **store_settings) as dying:
        await ended_but_unreported(dying)

    with Replica(tmp_path, table_ttl="3650d", **store_settings) as survivor:
        async with survivor.api() as api:

            async def counted():
                games = [(await profile(api, player)).games for player in ("ann", "bob")]
                return all(games) and games

            assert await eventually(counted, "the game to be counted") == [1, 1]
