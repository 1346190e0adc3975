"""A store that is filling up keeps room for the games in progress, and a full one empties."""

import shutil
from types import SimpleNamespace

import pytest

from harness.programs import eventually
from rulekeeper.store.interface import SHARDS, Fault
from tests.support.client import Refused, refused
from tests.support.site import open_site
from tests.support.stores import status_when
from tests.support.tables import MOVES, open_table, seated

DAY = 24 * 3600
CLOCK = {"bank": {"seconds": 600}}


async def make_full(site, redis):
    redis.client.config_set("maxmemory", 1)
    await status_when(site.store, lambda status: status.error)
    assert (await site.store.status()).error.fault is Fault.FULL


async def test_new_tables_are_refused_while_those_in_progress_can_still_finish(own_redis):
    own_redis.client.config_set("maxmemory", own_redis.client.info()["used_memory"] + 2_500_000)
    async with open_site(redis_url=own_redis.url) as site:
        first = await open_table(site.api, request_id="first", seats=seated("ann", "bob"))

        async def fill():
            for _ in range(2000):
                await open_table(site.api, game="tenpenny")

        with pytest.raises(Refused) as caught:
            await fill()
        assert (caught.value.code, caught.value.reason) == ("RESOURCE_EXHAUSTED", "STORE_FULL")
        status = await status_when(site.store, lambda status: status.fullness > 0.75)
        assert status.error is None

        again = await open_table(site.api, request_id="first", seats=seated("ann", "bob"))
        assert again.id == first.id
        assert (await first.play(*MOVES)).table.status.over


@pytest.mark.parametrize(
    ("used", "free", "has_room"), [(700, 300, True), (900, 100, False), (99_000, 1000, True)]
)
async def test_the_embedded_store_keeps_room_on_its_disk(
    embedded_site, monkeypatch, used, free, has_room
):
    usage = SimpleNamespace(used=used << 20, free=free << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    store = embedded_site.store
    assert await store.has_room(0) is has_room
    assert (await store.status()).fullness == pytest.approx(used / (used + free), abs=0.001)


async def test_a_full_redis_is_read_and_its_clocks_stand_still(own_redis):
    async with open_site(redis_url=own_redis.url) as site:
        table = await open_table(site.api, clock=CLOCK, seats=seated("ann", "bob"))
        await site.pass_time(3)
        await make_full(site, own_redis)
        site.clock.jump(3600)

        [listed] = (await site.api.list_tables(player_id="ann")).tables
        watched = (await table.watch_table().next()).table
        for shown in (await table.now(), listed, watched):
            assert shown.seats[0].time_left.seconds == 597
        await table.play(MOVES[0], validate_only=True)
        with refused("UNAVAILABLE", "STORE_READ_ONLY"):
            await table.play(MOVES[0])

        own_redis.client.config_set("maxmemory", 0)
        assert (await table.play(MOVES[0])).table.seats[0].time_left.seconds == 597


async def test_a_full_redis_loses_its_idle_tables_and_counts_their_games(own_redis):
    async with open_site(redis_url=own_redis.url) as site:
        for fields in ({}, {"game": "tenpenny"}, {"clock": CLOCK}, {"seats": seated("ann")}):
            await open_table(site.api, **fields)
        await open_table(site.api, seats=seated("ann", "bob"), clock=CLOCK)
        await (await open_table(site.api)).cancel_table()
        slow = await open_table(site.api, clock={"bank": {"seconds": 10 * DAY}})
        await make_full(site, own_redis)

        site.clock.jump(31 * DAY)

        async def only_the_slow_game_is_left():
            for shard in SHARDS:
                await site.scheduler.run_overdue(shard)
            keys = own_redis.client.scan_iter("*:table:*")
            return [key.decode().rpartition(":")[2] for key in keys] == [slow.id]

        await eventually(only_the_slow_game_is_left, "the idle tables to go")
        profile = (await site.api.get_reputation(player_id="ann")).reputation
        assert (profile.games, profile.finished_percent) == (1, 0)
