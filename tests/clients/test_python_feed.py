"""The Python clients' `watch_changes`, which resumes by itself."""

import asyncio

import pytest

from harness.programs import eventually, free_port
from harness.relay import Relay
from rulekeeper_client import RefusedError
from tests.clients.proxy import closing_proxy
from tests.support.replicas import API_KEY
from tests.support.site import open_site


@pytest.fixture
def client(connect, embedded_site):
    return connect(embedded_site.server.grpc, token=API_KEY)


async def new_table(client):
    return (await client.create_table(game="lits")).table.id


async def next_ids(feed):
    return [table.id for table in (await anext(feed)).tables]


async def caught_up(client):
    """A feed that has shown one table and then its empty page."""
    first, feed = await new_table(client), client.watch_changes()
    assert [await next_ids(feed), await next_ids(feed)] == [[first], []]
    return feed


async def test_it_starts_from_a_cursor(client):
    await new_table(client)
    cursor = (await client.list_changes()).cursor
    second = await new_table(client)
    assert await next_ids(client.watch_changes(cursor=cursor)) == [second]


@pytest.mark.parametrize("fault", [Relay.cut, Relay.go_silent])
async def test_it_resumes_on_a_new_connection(client, connect, embedded_site, fault):
    with Relay(str(embedded_site.server.grpc)) as relay:
        feed = await caught_up(connect(relay.address, token=API_KEY, keepalive=0.3))
        fault(relay)
        missed = await new_table(client)
        assert await next_ids(feed) == [missed]
        later = await new_table(client)
        assert await next_ids(feed) == [later]
        assert relay.connections > 1


async def test_it_resumes_across_a_restart(connect, tmp_path):
    settings = {"data_dir": tmp_path, "grpc_port": free_port()}
    async with open_site(**settings) as site:
        client = connect(site.server.grpc, token=API_KEY)
        feed = await caught_up(client)
    async with open_site(**settings):
        missed = await new_table(client)
        assert await next_ids(feed) == [missed]
        await client.close()


async def test_it_resumes_when_a_proxy_closes_it_cleanly(client, connect, embedded_site):
    async with closing_proxy(embedded_site.server.grpc) as proxy:
        first = await new_table(client)
        feed = connect(proxy.address, token=API_KEY).watch_changes()
        assert [await next_ids(feed), await next_ids(feed)] == [[first], []]

        async def has_been_sent_another_empty_page():
            return proxy.streams > 3

        waiting = asyncio.ensure_future(next_ids(feed))
        await eventually(has_been_sent_another_empty_page, "more streams")
        second = await new_table(client)
        assert await waiting == [second]


@pytest.mark.integration
async def test_a_stream_that_is_too_old_resumes_and_renews_a_quiet_cursor(connect, tmp_path):
    async with open_site(data_dir=tmp_path, max_connection_age="1s") as site:
        client = connect(site.server.grpc, token=API_KEY)
        feed = client.watch_changes()
        old = await anext(feed)
        site.clock.jump(2 * 3600)
        new = await anext(feed)
        assert (new.tables, new.cursor != old.cursor) == ([], True)
        await client.close()


async def test_a_cursor_that_is_bad_or_has_expired_is_final(client, embedded_site):
    with pytest.raises(RefusedError, match="BAD_CURSOR"):
        await anext(client.watch_changes(cursor="nonsense"))
    cursor = (await client.list_changes()).cursor
    embedded_site.clock.jump(8 * 86_400)
    with pytest.raises(RefusedError, match="CURSOR_EXPIRED"):
        await anext(client.watch_changes(cursor=cursor))


async def test_closing_the_client_ends_it(client):
    waiting = asyncio.ensure_future(anext(await caught_up(client), None))
    await client.list_games()
    await client.close()
    assert await waiting is None
