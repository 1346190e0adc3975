"""Uses a store directly."""

from contextlib import asynccontextmanager, suppress

from harness.programs import eventually
from rulekeeper.store.interface import Key, Shape, StoreUnavailableError, Transaction
from rulekeeper.store.redis.store import RedisStore
from rulekeeper.store.redis.url import RedisUrl

DOCUMENT, OTHER, INDEX = Key(3, "document"), Key(3, "{odd} 名前\n"), Key(3, "index")
"""In the tests' Cluster, shard 3 is on the primary that has replicas."""


@asynccontextmanager
async def connected(url, password=None, **options):
    store = RedisStore(RedisUrl.parse(url, password), **options)
    try:
        yield store
    finally:
        await store.close()


async def commit(store, *steps, even_if_full=False):
    transaction = Transaction(3, even_if_full=even_if_full)
    for verb, *arguments in steps:
        getattr(transaction, verb)(*arguments)
    return await store.commit(transaction)


async def contents_of(store):
    """Every key with its fields or members."""
    documents = {key: await store.read_all(key) async for key in store.walk(Shape.DOCUMENT)}
    return documents | {key: await store.all_members(key) async for key in store.walk(Shape.INDEX)}


async def commit_when_able(store, *steps):
    async def attempt():
        with suppress(StoreUnavailableError):
            return await commit(store, *steps)

    await eventually(attempt, "the store to take a change")


async def status_when(store, condition):
    """Wait for a status of which something is true, and return it."""

    async def look():
        status = await store.status()
        return condition(status) and status

    return await eventually(look, "the store's status to change")
