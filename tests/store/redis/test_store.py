"""What is particular to Redis: its URLs, its failures and its settings."""

import asyncio
from contextlib import suppress

import pytest

from harness.programs import eventually
from rulekeeper.store.interface import Fault, StoreConfigError, StoreUnavailableError
from rulekeeper.store.redis.url import RedisUrl
from tests.support.stores import DOCUMENT, INDEX, OTHER, commit, connected


@pytest.mark.parametrize(
    ("url", "description", "password", "database"),
    [
        ("redis://cache", "Redis at cache:6379", None, 0),
        ("rediss://me:p%2Fw@d@[::1]:7000/3\n", "Redis at [::1]:7000 with TLS", "p/w@d", 3),
        ("redis+sentinel://:pw@a,b:1/games/2", "Redis Sentinel games at a:26379,b:1", "pw", 2),
        ("rediss+cluster://a:1,b:2", "Redis Cluster at a:1,b:2 with TLS", None, 0),
    ],
)
def test_each_form_of_url_is_read_and_shown_without_its_password(
    url, description, password, database
):
    address = RedisUrl.parse(url)
    assert (str(address), address.password, address.database) == (description, password, database)


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("localhost:6379", "must start with"),
        ("redis://:hunter2/x@host", "write / as %2F"),
        ("redis://:hunter2@host:port", "bad host or port"),
        ("redis://a,b", "several Redis hosts"),
        ("redis://host/first", "database number"),
        ("redis+sentinel://host", "names its master"),
        ("redis+cluster://host/1", "only database 0"),
        ("redis://host?hunter2=1", "unknown parameter"),
        ("redis://host?ssl_ca_certs=ca.pem", "must start with rediss"),
        ("redis://host?ssl_server_name=cache", "must start with rediss"),
        ("rediss://host?ssl_ca_certs=no-such.pem", "names no file"),
    ],
)
def test_a_bad_url_is_explained_without_repeating_its_password(url, complaint):
    with pytest.raises(StoreConfigError, match=complaint) as caught:
        RedisUrl.parse(url)
    assert "hunter2" not in str(caught.value)


async def test_flushing_scripts_is_harmless(empty_redis):
    async with connected(empty_redis.url) as store:
        for value in (b"1", b"2"):
            assert await commit(store, ("put", DOCUMENT, "a", value))
            empty_redis.client.script_flush()
        assert await store.read(DOCUMENT, "a") == [b"2"]


async def test_cancelled_calls_leak_no_connection(own_redis):
    async with connected(own_redis.url) as store:
        await store.read(DOCUMENT, "a")
        opened = own_redis.client.info("stats")["total_connections_received"]
        for wait in range(300):
            read = asyncio.create_task(store.read(DOCUMENT, "a"))
            for _ in range(wait % 7):
                await asyncio.sleep(0)
            read.cancel()
        await store.read(DOCUMENT, "a")
        assert own_redis.client.info("stats")["total_connections_received"] == opened


async def test_a_frozen_redis_is_unavailable_and_its_late_replies_reach_nobody(own_redis):
    async with connected(own_redis.url) as store:
        await commit(store, ("put", DOCUMENT, "a", b"1"), ("put", DOCUMENT, "b", b"2"))
        with own_redis.frozen(), pytest.raises(StoreUnavailableError):
            await store.read(DOCUMENT, "a")
        assert await store.read(DOCUMENT, "b") == [b"2"]


async def test_calls_and_listeners_recover_from_a_restart(own_redis):
    notes = []

    async def heard(note):
        with suppress(StoreUnavailableError):
            await commit(store, ("notify", DOCUMENT, note))
        return note in notes

    async with connected(own_redis.url) as store:
        store.listen(DOCUMENT, notes.append)
        await eventually(lambda: heard(b"before"), "the subscription")
        own_redis.kill()
        with pytest.raises(StoreUnavailableError):
            await store.read(DOCUMENT, "a")
        notes.clear()
        own_redis.start()
        await eventually(lambda: heard(b"after"), "a new subscription")
        assert b"" in notes


async def test_a_demoted_primary_is_dialled_again_as_its_address_may_have_moved(own_redis):
    async with connected(own_redis.url) as store:
        await commit(store, ("put", DOCUMENT, "a", b"1"))
        connections = [each["id"] for each in own_redis.client.client_list("normal")]
        own_redis.client.replicaof("127.0.0.1", own_redis.port)
        with pytest.raises(StoreUnavailableError, match=r"read only|is a replica"):
            await commit(store, ("put", DOCUMENT, "a", b"2"))

        own_redis.client.replicaof("NO", "ONE")
        assert await commit(store, ("put", DOCUMENT, "a", b"3"))
        assert [each["id"] for each in own_redis.client.client_list("normal")] != connections


async def test_a_full_redis_refuses_a_whole_transaction_and_quotes_none_of_it(own_redis):
    async with connected(own_redis.url) as store:
        own_redis.client.config_set("maxmemory", 1)
        with pytest.raises(StoreUnavailableError, match="maxmemory") as caught:
            await commit(store, ("put", DOCUMENT, "a", b"secret"), ("put", DOCUMENT, "b", b"2"))
        assert "secret" not in str(caught.value)
        assert await store.read(DOCUMENT, "a", "b") == [None, None]


async def test_commits_that_travel_together_succeed_or_fail_each_by_itself(own_redis):
    async with connected(own_redis.url) as store:
        await commit(store, ("add", INDEX, "member"))
        own_redis.client.script_flush()
        first, lost, broken, last = await asyncio.gather(
            commit(store, ("expect", DOCUMENT, "a", None), ("put", DOCUMENT, "a", b"1")),
            commit(store, ("expect", DOCUMENT, "a", None), ("put", DOCUMENT, "a", b"2")),
            commit(store, ("put", INDEX, "a", b"3")),
            commit(store, ("put", OTHER, "a", b"4"), ("drop_if_unused", OTHER, INDEX)),
            return_exceptions=True,
        )
        assert (first, lost, last) == (True, False, True)
        assert isinstance(broken, StoreUnavailableError)
        assert [await store.read(key, "a") for key in (DOCUMENT, OTHER)] == [[b"1"], [b"4"]]


async def test_a_full_redis_can_be_emptied_while_writes_are_being_refused(own_redis):
    async with connected(own_redis.url) as store:
        await commit(store, ("put", DOCUMENT, "a", b"1"))
        own_redis.client.config_set("maxmemory", 1)
        before, dropped, after = await asyncio.gather(
            commit(store, ("put", OTHER, "a", b"2")),
            commit(store, ("drop", DOCUMENT)),
            commit(store, ("put", OTHER, "b", b"3")),
            return_exceptions=True,
        )
        assert dropped is True
        assert type(before) is type(after) is StoreUnavailableError
        assert own_redis.client.dbsize() == 0


async def test_a_subscriber_that_hears_nothing_connects_again(own_redis, monkeypatch):
    monkeypatch.setattr("rulekeeper.store.redis.pubsub._SILENCE_TIMEOUT", 0.05)
    notes = []

    async def subscribed_twice():
        return notes.count(b"") >= 2

    async with connected(own_redis.url) as store:
        store.listen(DOCUMENT, notes.append)
        await eventually(subscribed_twice, "a second subscription")


async def test_a_transaction_may_be_let_into_a_full_redis_and_lets_no_other_in(own_redis):
    async with connected(own_redis.url) as store:
        own_redis.client.config_set("maxmemory", 1)
        allowed, other = await asyncio.gather(
            commit(store, ("put", DOCUMENT, "a", b"1"), even_if_full=True),
            commit(store, ("put", OTHER, "a", b"2")),
            return_exceptions=True,
        )
        assert (allowed, other.fault) == (True, Fault.FULL)
        assert own_redis.client.keys() == [b"rulekeeper:{3}:document"]
