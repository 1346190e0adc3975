import asyncio

import psutil

from tests.support.client import refused, server_sent_events
from tests.support.site import open_site


def connections_to(address):
    sockets = psutil.Process().net_connections()
    return {each.laddr for each in sockets if each.raddr and each.raddr.port == address.port}


async def test_an_old_grpc_stream_is_resumed_on_a_new_connection(tmp_path):
    async with open_site(data_dir=tmp_path, max_connection_age="1s") as site:
        api = site.api
        table_id = (await api.create_table(game="lits")).table.id
        first = connections_to(site.server.grpc)
        watch, play = api.watch_table(table_id=table_id), await api.play_table().opened()
        etag = (await watch.next()).table.etag
        for stream in watch, play:
            with refused("UNAVAILABLE", "STREAM_TOO_OLD"):
                await stream.next()

        move = (await api.list_table_moves(table_id=table_id)).moves[0]
        await api.play_move(table_id=table_id, move=move)
        update = await api.watch_table(table_id=table_id, etag=etag).next()
        assert (update.snapshot, update.move.notation) == (False, move.notation)
        assert connections_to(site.server.grpc) - first


async def test_an_old_event_stream_ends_with_its_connection(tmp_path):
    async with open_site(data_dir=tmp_path, max_connection_age="1s") as site:
        table_id = (await site.api.create_table(game="lits")).table.id
        async with site.http.stream("GET", f"/v1/tables/{table_id}:watch") as response:
            *_, last = [event async for event in server_sent_events(response)]

        error = last["data"]["error"]
        assert (error["status"], error["details"][0]["reason"]) == ("UNAVAILABLE", "STREAM_TOO_OLD")
        assert response.headers["connection"] == "close"


async def test_busy_connections_are_replaced_without_a_failed_call(tmp_path):
    async with open_site(data_dir=tmp_path, max_connection_age="1s") as site:

        async def keep_calling(call, address):
            seen = set()
            while len(seen) < 2:
                await call()
                seen |= connections_to(address)

        async def over_rest():
            (await site.http.get("/v1/games")).raise_for_status()

        async with asyncio.timeout(60):
            await asyncio.gather(
                keep_calling(site.api.list_games, site.server.grpc),
                keep_calling(over_rest, site.server.http),
            )
