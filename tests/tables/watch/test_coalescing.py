"""Watching with `coalesce`, and a whole class at one table."""

import asyncio

import pytest

from rulekeeper.auth.callers import Backend
from rulekeeper.storage.v1.tables_pb2 import Moment
from rulekeeper.tables.views import updates
from rulekeeper.tables.watch import throttle
from tests.support.client import server_sent_events
from tests.support.site import open_site
from tests.support.tables import MOVES, keys_of, open_table, watching_slowly

LAST = len(MOVES) + 1


def events_in(seen):
    return [event for update in seen for event in update.events]


async def until_version(stream, version):
    seen = [await stream.next()]
    while seen[-1].table.version < version:
        seen.append(await stream.next())
    return seen


async def test_versions_that_wait_together_arrive_as_one_update(site):
    table = await open_table(site.api)
    watch = {"table_id": table.id, "after_version": 1, "coalesce": True}
    async with watching_slowly(site, Backend(), **watch) as sink:
        await table.play(MOVES[0])
        first = await sink.first()
        await table.play(*MOVES[1:])
        rest = await sink.next()

    each = await table.watch_table(after_version=1).rest()
    assert first == each[0]
    assert (rest.table, rest.move, rest.snapshot) == (each[-1].table, each[-1].move, False)
    assert list(rest.events) == events_in(each[1:])


async def test_a_quiet_tables_update_is_not_delayed(embedded_site, monkeypatch):
    monkeypatch.setattr(throttle, "MIN_GAP_SECONDS", 3600)
    monkeypatch.setattr(throttle, "MAX_GAP_SECONDS", 3600)
    table = await open_table(embedded_site.api)
    stream = table.watch_table(coalesce=True)
    assert (await stream.next()).snapshot
    await table.play(MOVES[0])
    assert (await stream.next()).table.version == 2


def test_a_large_update_earns_a_longer_gap_which_a_new_decision_cuts_short(monkeypatch):
    now = [100.0]
    monkeypatch.setattr(throttle.time, "monotonic", lambda: now[0])
    vote, result = Moment(decision_version=1), Moment(decision_version=9)
    small, large = throttle.Throttle(), throttle.Throttle()
    small.note_update(vote, 1000)
    large.note_update(vote, 100_000)

    def held_after(seconds):
        now[0] = 100 + seconds
        return [small.holds_back(vote), large.holds_back(result), large.holds_back(vote)]

    assert held_after(0.05) == [True, True, True]
    assert held_after(0.15) == [False, False, True]
    assert held_after(1.05) == [False, False, False]


async def test_an_update_holds_only_the_events_that_its_seat_may_see(embedded_site):
    table = await open_table(embedded_site.api, game="tenpenny", players=3, seed=1)
    for seat in (1, 2, 3):
        await table.play_any(seat)
    await table.cancel_table()
    by_seat = []
    for seat in range(4):
        each = await table.watch_table(after_version=0, seat=seat).rest()
        [merged] = await table.watch_table(after_version=0, seat=seat, coalesce=True).rest()
        assert (merged.table, list(merged.events)) == (each[-1].table, events_in(each))
        by_seat.append(str(merged.events))
    assert len(set(by_seat)) == 4


async def test_an_event_stream_resumes_with_coalesce(embedded_site):
    table = await open_table(embedded_site.api)
    etag = (await table.play(*MOVES[:3])).table.etag
    last = (await table.play(*MOVES[3:])).table
    url, headers = f"/v1/tables/{table.id}:watch?coalesce=true", {"last-event-id": etag}
    async with embedded_site.http.stream("GET", url, headers=headers) as response:
        [update] = [each async for each in server_sent_events(response) if "data" in each]
    assert (update["id"], update["data"]["table"]["phase"]) == (last.etag, "PHASE_ENDED")
    expected = events_in(await table.watch_table(etag=etag).rest())
    assert [each["text"] for each in update["data"]["events"]] == [each.text for each in expected]


@pytest.mark.parametrize("coalesce", [True, False])
@pytest.mark.parametrize("seats", [12, pytest.param(99, marks=pytest.mark.integration)])
async def test_a_class_votes_at_once_through_two_replicas(empty_redis, seats, coalesce):
    async with (
        open_site(redis_url=empty_redis.url) as one,
        open_site(redis_url=empty_redis.url, clock=one.clock) as other,
    ):
        table = await open_table(one.api, game="injawara", players=seats, seed=1)
        pupils = [table.at((one, other)[n % 2].api).seat(n) for n in range(1, seats + 1)]
        watch = {"after_version": 1, "coalesce": coalesce}
        streams = [await pupil.watch_table(**watch).opened() for pupil in pupils]
        watching = asyncio.gather(*(until_version(stream, seats + 1) for stream in streams))
        move = (await table.legal(1))[0]
        await asyncio.gather(*(pupil.play(move, expected_version=1) for pupil in pupils))

        for seat, seen in enumerate(await watching, 1):
            voters = [event.seat for event in events_in(seen) if event.key.endswith(".voted")]
            assert sorted(voters) == list(range(1, seats + 1))
            assert {update.table.viewer_seat for update in seen} == {seat}
            assert "decided" in keys_of(seen[-1])
            assert coalesce or len(seen) == seats


async def test_the_mover_and_all_the_watchers_share_one_encoding(embedded_site, monkeypatch):
    built, build = [], updates.public_table
    monkeypatch.setattr(updates, "public_table", lambda *given: built.append(1) or build(*given))
    monkeypatch.setattr("rulekeeper.tables.watch.subscription.Subscription.poll", noop)
    table = await open_table(embedded_site.api, game="injawara", players=20)
    streams = [await table.seat(n).watch_table(after_version=1).opened() for n in table.tokens]
    await table.seat(1).play_any()
    assert [(await stream.next()).table.viewer_seat for stream in streams] == list(table.tokens)
    assert len(built) == 1


async def noop(_):
    """The poll drops cached versions, so at the wrong instant it would cost a second encoding."""
