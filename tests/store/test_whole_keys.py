"""Reading whole documents, and walking every key."""

import pytest

from rulekeeper.server.settings import Settings
from rulekeeper.server.stores import open_stores
from rulekeeper.store.interface import SHARDS, Key, Shape, StoreUnavailableError, Transaction
from rulekeeper.store.redis.store import RedisStore
from rulekeeper.store.redis.url import RedisUrl
from rulekeeper.store.sqlite import SqliteStore


@pytest.fixture
async def store(store_settings):
    stores = open_stores(Settings(**store_settings))
    yield stores.lasting
    await stores.close()


async def test_a_whole_document_is_read_with_its_bytes_and_names_intact(store):
    fields = {"plain": b"text", "名前": b"\x00\xff", "empty": b""}
    transaction = Transaction(3)
    for field, value in fields.items():
        transaction.put(Key(3, "document"), field, value)
    transaction.put(Key(3, "neighbour"), "other", b"other")
    await store.commit(transaction)

    assert await store.read_all(Key(3, "document")) == fields


async def test_a_missing_document_has_no_fields(store):
    assert await store.read_all(Key(3, "document")) == {}


async def keys_of(store, shape):
    return sorted([key async for key in store.walk(shape)])


async def test_a_walk_yields_every_key_of_a_shape_once(store):
    documents = [Key(shard, f"{n} {{odd}}: 名前*") for shard in SHARDS for n in range(80)]
    indexes = [Key(shard, "index") for shard in SHARDS]
    for shard in SHARDS:
        transaction = Transaction(shard)
        for name in ("a", "b"):
            transaction.add(indexes[shard], name)
            for document in documents[shard * 80 : (shard + 1) * 80]:
                transaction.put(document, name, b"")
        await store.commit(transaction)

    assert await keys_of(store, Shape.DOCUMENT) == sorted(documents)
    assert await keys_of(store, Shape.INDEX) == indexes


async def test_a_walk_can_keep_to_a_prefix(store):
    transaction = Transaction(3)
    for name in ("a", "a:", "a:名前", "a;", "b}:a:", "Ω"):
        transaction.put(Key(3, name), "field", b"")
    await store.commit(transaction)

    assert sorted([key.name async for key in store.walk(Shape.DOCUMENT, "a:")]) == ["a:", "a:名前"]


async def test_a_walk_passes_over_other_programs_keys(empty_redis):
    for name in ("sessions", "rulekeeper:notes", "other:{1}:document"):
        empty_redis.client.hset(name, "field", "value")
    store = RedisStore(RedisUrl.parse(empty_redis.url))

    assert await keys_of(store, Shape.DOCUMENT) == []
    await store.close()


async def test_a_snapshot_stands_still_beside_a_running_store_and_cannot_write(tmp_path):
    def putting(value):
        transaction = Transaction(3)
        transaction.put(Key(3, "document"), "field", value)
        return transaction

    store = SqliteStore(tmp_path)
    await store.commit(putting(b"before"))
    snapshot = SqliteStore(tmp_path, snapshot=True)
    assert await store.commit(putting(b"after"))

    assert await snapshot.read_all(Key(3, "document")) == {"field": b"before"}
    with pytest.raises(StoreUnavailableError):
        await snapshot.commit(putting(b"never"))
    await snapshot.close()
    await store.close()
