from contextlib import suppress

import pytest

from tests.reputation.faults import dying_after
from tests.reputation.games import record
from tests.support.client import Refused, refused
from tests.support.tables import MOVES, open_table, seated
from tests.tables.stored import table_keys

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")


async def table_that_is(site, state):
    table = await open_table(
        site.api, game="tenpenny", seats=seated("ann", "" if state == "open" else "bob")
    )
    if state not in ("open", "in play"):
        await table.resign(seat=1)
    if state in ("in both places", "archived"):
        await (site.evict() if state == "archived" else site.archive())
    return table


@pytest.mark.parametrize("state", ["open", "in play", "finished", "in both places", "archived"])
async def test_a_deleted_table_leaves_nothing_but_its_game_in_the_profiles(site, state):
    table = await table_that_is(site, state)

    await table.delete_table()
    await site.evict()

    assert await table_keys(site) == set()
    assert (await record(site.api, "ann"))[0] == (state not in ("open", "in play"))
    for call in (table.now, table.seat(1).now, table.delete_table):
        with refused("NOT_FOUND", "UNKNOWN_TABLE"):
            await call()


async def test_a_pack_stays_until_its_last_archived_table_goes(site):
    first, second = [await table_that_is(site, "archived") for _ in range(2)]
    await first.delete_table()
    assert sum(name.startswith("archive:pack:") for name in await table_keys(site)) == 1
    await second.delete_table()
    assert await table_keys(site) == set()


async def test_a_retry_succeeds_for_an_hour_and_spares_a_new_table_with_the_same_id(site):
    table = await open_table(site.api, request_id="daily")
    for _ in range(2):
        await table.delete_table(request_id="once")
    site.clock.jump(1)
    assert (await open_table(site.api, request_id="daily")).id == table.id

    await table.delete_table(request_id="once")

    assert (await table.play(MOVES[0])).table.version == 2
    with refused("NOT_FOUND"):
        await site.api.delete_table(table_id="mistyped", request_id="once")


@pytest.mark.parametrize("commits", range(5))
async def test_a_deletion_that_is_cut_off_leaves_the_table_whole_or_gone(site, commits):
    table = await table_that_is(site, "in both places")
    before = await table.export_table()

    with dying_after(site, commits, counts=lambda _: True), refused("UNAVAILABLE"):
        await table.delete_table(request_id="once")
    with suppress(Refused):
        assert await table.export_table() == before

    await table.delete_table(request_id="once")
    await site.evict()
    assert not (await site.api.list_tables()).tables


async def test_a_watcher_of_a_deleted_game_is_not_left_waiting(site):
    table = await open_table(site.api)
    stream = await table.watch_table(after_version=1).opened()

    assert (await site.http.delete(f"/v1/tables/{table.id}")).json() == {}

    try:
        [last] = await stream.rest()
    except Refused as refusal:
        ending = refusal.reason
    else:
        ending = last.events[0].key
    assert ending in ("table.event.cancelled", "UNKNOWN_TABLE")
