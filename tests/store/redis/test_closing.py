"""Closing always ends the background tasks, whatever they are doing, or a server would not stop."""

import asyncio

import pytest
from redis import exceptions

from rulekeeper.store.redis.monitor import Monitor
from rulekeeper.store.redis.pubsub import Subscriber
from rulekeeper.store.redis.url import RedisUrl

PATIENCE = 20


@pytest.mark.parametrize("turns", range(4))
async def test_a_monitor_closes_just_as_it_is_woken(own_redis, turns):
    monitor = Monitor(RedisUrl.parse(own_redis.url), lambda: None, allow_data_loss=True)
    await monitor.check()
    await asyncio.sleep(0.3)

    monitor.check_soon()
    for _ in range(turns):
        await asyncio.sleep(0)
    running = asyncio.all_tasks()
    async with asyncio.timeout(PATIENCE):
        await monitor.close()
    assert asyncio.all_tasks() < running


async def test_a_subscriber_closes_just_as_its_connection_fails(own_redis):
    url = RedisUrl.parse(own_redis.url)
    subscriber = Subscriber(url, lambda: url.nodes[0])
    failed = asyncio.Event()

    def fail(note):
        failed.set()
        raise exceptions.ConnectionError

    subscriber.listen(b"channel", fail)
    await failed.wait()
    running = asyncio.all_tasks()
    async with asyncio.timeout(PATIENCE):
        await subscriber.close()
    assert asyncio.all_tasks() < running
