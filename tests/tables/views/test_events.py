"""ListTableEvents."""

import pytest

from tests.support.client import refused
from tests.support.tables import MOVES, open_table, seated


async def listed(table, **fields):
    versions, token = [], ""
    while True:
        page = await table.list_table_events(page_token=token, **fields)
        versions += [(each.version, list(each.events), each.move) for each in page.versions]
        if not (token := page.next_page_token):
            return versions


async def watched(table, **fields):
    updates = await table.watch_table(**{"after_version": 0, **fields}).rest()
    return [(each.table.version, list(each.events), each.move) for each in updates]


@pytest.mark.parametrize("game", ["tenpenny", "injawara"])
async def test_each_seat_gets_what_watching_gives_it_live_or_archived(site, game):
    table = await open_table(site.api.speaking("ja"), game=game, seats=seated("ann"), players=2)
    await table.join_table(player_id="bob")
    for _ in range(6):
        await table.play_any((await table.now()).status.to_move[0])
    await table.cancel_table()
    expected = [await watched(table, seat=seat) for seat in range(3)]
    assert [await listed(table, seat=seat) for seat in range(3)] == expected
    await site.evict()
    assert [await listed(table, seat=seat, page_size=4) for seat in range(3)] == expected


async def test_a_listing_can_start_after_any_version(embedded_site):
    table = await open_table(embedded_site.api)
    await table.play(*MOVES)
    assert await listed(table, after_version=5, page_size=3) == await watched(
        table, after_version=5
    )
    assert await listed(table, after_version=len(MOVES) + 1) == []
    assert await listed(table, after_version=2**31 - 1) == []


async def test_bad_positions_are_refused(embedded_site):
    table, other = [await open_table(embedded_site.api) for _ in range(2)]
    await other.play(MOVES[0])
    token = (await other.list_table_events(page_size=1)).next_page_token
    with refused("INVALID_ARGUMENT", "BAD_PAGE_TOKEN"):
        await table.list_table_events(page_token=token)
    with refused("INVALID_ARGUMENT", "BAD_VALUE"):
        await table.list_table_events(after_version=-1)
