"""What every store has to do. The integration suite runs it on Sentinel and Cluster too."""

import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from harness.programs import eventually
from harness.redis_topologies import RedisCluster, SentinelGroup
from rulekeeper.store.interface import Key, Shape, StoreConfigError, StoreStatus, Transaction
from rulekeeper.store.postgres.store import PostgresStore
from rulekeeper.store.redis.store import RedisStore
from rulekeeper.store.redis.url import RedisUrl
from rulekeeper.store.sqlite import SqliteStore
from tests.support.stores import DOCUMENT, INDEX, OTHER, commit


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with RedisCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def sentinel(tmp_path_factory):
    with SentinelGroup(tmp_path_factory.mktemp("sentinel")) as group:
        yield group


LIVE_STORES = [
    "sqlite",
    "empty_redis",
    pytest.param("sentinel", marks=pytest.mark.integration),
    pytest.param("cluster", marks=pytest.mark.integration),
]
only_live_stores = pytest.mark.parametrize("url", LIVE_STORES, indirect=True)


@pytest.fixture(params=[*LIVE_STORES, "empty_postgres"])
def url(request):
    return None if request.param == "sqlite" else request.getfixturevalue(request.param).url


@pytest.fixture
async def store(url, tmp_path):
    if url is None:
        store = SqliteStore(tmp_path)
    else:
        store = RedisStore(RedisUrl.parse(url)) if url.startswith("redis") else PostgresStore(url)
    await commit(store, *(("drop", key) for key in (DOCUMENT, OTHER, INDEX)))
    yield store
    await store.close()


async def test_any_bytes_come_back_as_they_went_in(store):
    await commit(store, ("put", OTHER, "all", bytes(range(256))), ("put", OTHER, "空", b""))
    assert await store.read(OTHER, "all", "missing", "空") == [bytes(range(256)), None, b""]
    assert await store.read(DOCUMENT, "all") == [None]
    assert await store.read_each([DOCUMENT, OTHER], "空", "no") == [[None, None], [b"", None]]


@pytest.mark.parametrize(
    ("field", "expected", "holds"),
    [
        ("a", b"1", True),
        ("a", b"2", False),
        ("a", None, False),
        ("b", None, True),
        ("b", b"", False),
    ],
)
async def test_writes_all_happen_or_none_do(store, field, expected, holds):
    await commit(store, ("put", DOCUMENT, "a", b"1"))
    committed = await commit(
        store,
        ("put", OTHER, "x", b"new"),
        ("add", INDEX, "member"),
        ("expect", DOCUMENT, field, expected),
    )
    assert committed is holds
    assert await store.read(OTHER, "x") == [b"new" if holds else None]
    assert await store.members(INDEX, limit=9) == ["member"] * holds


async def test_only_the_value_that_a_field_holds_is_confirmed(store):
    await commit(store, ("put", DOCUMENT, "a", b"1"))
    confirmed = [await store.confirm(DOCUMENT, "a", value) for value in (b"1", b"2", None)]
    assert confirmed == [True, False, False]


async def test_a_sound_store_reports_no_trouble(store):
    assert (await store.status())._replace(fullness=0) == StoreStatus()


@only_live_stores
async def test_a_live_store_has_room_and_tells_the_time(store):
    assert await store.has_room(3)
    assert store.now() == pytest.approx(time.time() * 1000, abs=60_000)


async def test_of_racing_transactions_exactly_one_commits(store):
    racers = [
        commit(store, ("expect", DOCUMENT, "a", None), ("put", DOCUMENT, "a", b"%d" % number))
        for number in range(50)
    ]
    results = await asyncio.gather(*racers)
    assert sum(results) == 1
    assert await store.read(DOCUMENT, "a") == [b"%d" % results.index(True)]


async def test_an_index_is_a_sorted_set_read_between_exclusive_bounds(store):
    await commit(
        store, *(("add", INDEX, m) for m in ["d", "b", "a", "c", "b", "e"]), ("remove", INDEX, "e")
    )
    assert await store.members(INDEX, limit=9) == ["a", "b", "c", "d"]
    assert await store.members(INDEX, after="a", before="d", limit=9) == ["b", "c"]
    assert await store.members(INDEX, after="a", limit=1) == ["b"]


async def test_indexes_are_counted_and_merged_across_shards_in_byte_order(store):
    by_shard = {0: ["B", "a-b"], 7: ["ab"], 15: ["A", "a", "a:"]}
    for shard, members in by_shard.items():
        transaction = Transaction(shard)
        for member in members:
            transaction.add(Key(shard, "merged"), member)
        await store.commit(transaction)

    assert [await store.count(Key(shard, "merged")) for shard in (0, 1, 15)] == [2, 0, 3]
    assert await store.merged_members("merged", after="", limit=3) == ["A", "B", "a"]
    assert await store.merged_members("merged", after="a", limit=9) == ["a-b", "a:", "ab"]


async def test_keys_that_are_read_together_are_of_one_instant(store):
    async def write():
        for number in range(30):
            await commit(store, ("put", DOCUMENT, str(number), b""), ("add", INDEX, f"{number}"))

    keys = {DOCUMENT: Shape.DOCUMENT, OTHER: Shape.DOCUMENT, INDEX: Shape.INDEX}
    writing, members = asyncio.create_task(write()), []
    while len(members) < 30:
        fields, nothing, members = await store.read_together(keys)
        assert (sorted(fields), nothing) == (members, {})
    await writing


async def test_fields_and_keys_can_be_removed(store):
    await commit(
        store, ("put", DOCUMENT, "a", b"1"), ("put", DOCUMENT, "b", b"2"), ("add", INDEX, "m")
    )
    await commit(store, ("unset", DOCUMENT, "a"), ("drop", INDEX))
    assert await store.read(DOCUMENT, "a", "b") == [None, b"2"]
    assert await store.members(INDEX, limit=9) == []


async def test_a_shared_document_goes_with_its_last_user(store):
    await commit(store, ("put", DOCUMENT, "a", b"1"), ("add", INDEX, "x"), ("add", INDEX, "y"))
    await commit(store, ("remove", INDEX, "x"), ("drop_if_unused", DOCUMENT, INDEX))
    assert await store.read(DOCUMENT, "a") == [b"1"]
    await commit(store, ("remove", INDEX, "y"), ("drop_if_unused", DOCUMENT, INDEX))
    assert await store.read(DOCUMENT, "a") == [None]


@only_live_stores
async def test_stamps_follow_commit_order_and_each_subject_has_one_member(store):
    for subject, at_least in (("a", 10**15), ("b", 5), ("a", 5)):
        await commit(store, ("stamp", DOCUMENT, subject, at_least, [INDEX]))
    assert await store.members(INDEX, limit=9) == ["01000000000000001:b", "01000000000000002:a"]

    await commit(store, ("stamp", DOCUMENT, "b", 2 * 10**15, []), ("unstamp", INDEX))
    assert await store.members(INDEX, limit=9) == ["01000000000000002:a"]
    positions = await store.read(DOCUMENT, "last", "b")
    assert list(map(int, positions)) == [2 * 10**15] * 2

    epoch = await store.read(DOCUMENT, "epoch")
    await commit(store, ("drop", DOCUMENT), ("stamp", DOCUMENT, "a", 10**15, []))
    assert await store.read(DOCUMENT, "epoch") != epoch


@only_live_stores
async def test_a_listener_hears_only_of_what_was_committed(store):
    notes = []
    store.listen(DOCUMENT, notes.append)

    async def heard(note):
        await commit(store, ("expect", DOCUMENT, "a", b"wrong"), ("notify", DOCUMENT, b"failed"))
        await commit(store, ("notify", DOCUMENT, note))
        return note in notes

    await eventually(lambda: heard(b"first"), "the subscription")
    await eventually(lambda: heard(b"second"), "a later note")
    assert b"failed" not in notes


async def test_a_storm_of_cancellations_mixes_up_no_reply(store):
    await commit(store, *(("put", DOCUMENT, str(n), b"%d" % n) for n in range(200)))
    for storm in range(20):
        reads = [asyncio.create_task(store.read(DOCUMENT, str(n))) for n in range(200)]
        for _ in range(storm % 5):
            await asyncio.sleep(0)
        for read in reads[storm % 2 :: 2]:
            read.cancel()
        for number, reply in enumerate(await asyncio.gather(*reads, return_exceptions=True)):
            assert isinstance(reply, asyncio.CancelledError) or reply == [b"%d" % number]


def test_a_transaction_cannot_cross_shards():
    with pytest.raises(ValueError, match="outside shard"):
        Transaction(4).put(DOCUMENT, "a", b"")


async def test_sqlite_keeps_its_data_and_admits_one_server_at_a_time(tmp_path):
    first = SqliteStore(tmp_path)
    await commit(first, ("put", DOCUMENT, "a", b"1"))
    with pytest.raises(StoreConfigError, match="another server"):
        SqliteStore(tmp_path)
    await first.close()

    second = SqliteStore(tmp_path)
    assert await second.read(DOCUMENT, "a") == [b"1"]
    await second.close()


def test_sqlite_refuses_a_file_that_is_not_its_own(tmp_path):
    (tmp_path / "rulekeeper.sqlite3").write_text("a shopping list, and a long one too" * 9)
    with pytest.raises(StoreConfigError, match="not a database"):
        SqliteStore(tmp_path)


async def test_writes_to_a_locked_sqlite_file_stop_waiting_until_it_is_free(tmp_path):
    def lock_timeout():
        return store._database.execute("PRAGMA busy_timeout").fetchone()[0]

    store = SqliteStore(tmp_path)
    with closing(sqlite3.connect(tmp_path / "rulekeeper.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in str((await store.status()).error)
        assert lock_timeout() == 0
    assert ((await store.status()).error, lock_timeout()) == (None, 500)
    await store.close()
