"""`GetTable` and `RenderTable` at a version."""

from tests.support.client import refused
from tests.support.tables import MOVES, open_table, seated


async def test_a_version_is_shown_to_each_viewer_as_their_stream_showed_it(embedded_site):
    site = embedded_site
    clock = {"bank": {"seconds": 60}}
    table = await open_table(site.api, game="tenpenny", seats=seated("ann", ""), clock=clock)
    table.tokens[2] = (await table.join_table(player_id="bob")).seat_token.token
    for seat in (1, 2):
        await site.pass_time(1)
        await table.play_any(seat)
    await site.pass_time(1)

    views = set()
    for viewer in (table, table.seat(1), table.seat(2)):
        updates = await viewer.watch_table(after_version=0).take(4)
        assert [await viewer.now(version=n) for n in (1, 2, 3, 4)] == [u.table for u in updates]
        assert not updates[0].table.HasField("view")
        views.add(updates[1].table.view.value)
    assert len(views) == 3


async def test_a_version_is_drawn_as_it_was_drawn_then(embedded_site):
    table, pictures = await open_table(embedded_site.api), []
    for move in MOVES[:3]:
        pictures.append(await table.render_table())
        await table.play(move)
    await table.resign(seat=1)

    assert [await table.render_table(version=n) for n in (1, 2, 3)] == pictures


async def test_a_version_that_cannot_be_shown_is_refused_by_name(embedded_site):
    table = await open_table(embedded_site.api, seats=seated("ann", ""))
    await table.join_table(player_id="bob")

    for call in (table.get_table, table.render_table):
        with refused("NOT_FOUND", "UNKNOWN_VERSION") as caught:
            await call(version=3)
        assert caught.value.metadata == {"version": "3", "latest": "2"}
        with refused("INVALID_ARGUMENT", "BAD_VALUE"):
            await call(version=-1)
    with refused("FAILED_PRECONDITION", "NOT_STARTED"):
        await table.render_table(version=1)
    reply = await embedded_site.http.get(f"/v1/tables/{table.id}?version=1")
    assert reply.json()["table"]["phase"] == "PHASE_LOBBY"
