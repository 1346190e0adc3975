"""What is particular to Redis: its URLs, its failures and its settings."""

import asyncio
import subprocess
from contextlib import asynccontextmanager, suppress

import pytest

from rulekeeper.store.interface import StoreConfigError, StoreUnavailableError
from rulekeeper.store.redis.address import RedisAddress
from rulekeeper.store.redis.store import RedisStore
from tests.store.test_contract import DOCUMENT, INDEX, OTHER, commit
from tests.support.programs import eventually, free_port, program
from tests.support.redis_servers import RedisServer


@asynccontextmanager
async def connected(url, password=None):
    store = RedisStore(RedisAddress.parse(url, password))
    try:
        yield store
    finally:
        await store.close()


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
    address = RedisAddress.parse(url)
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
        ("rediss://host?ssl_ca_certs=no-such.pem", "names no file"),
    ],
)
def test_a_bad_url_is_explained_without_repeating_its_password(url, complaint):
    with pytest.raises(StoreConfigError, match=complaint) as caught:
        RedisAddress.parse(url)
    assert "hunter2" not in str(caught.value)


async def test_tls_and_a_password(tmp_path):
    certificate, key, port = tmp_path / "tls.crt", tmp_path / "tls.key", free_port()
    request = (
        "req -x509 -nodes -newkey rsa:2048 -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(  # noqa: ASYNC221
        [program("openssl"), *request.split(), "-out", certificate, "-keyout", key],
        check=True,
        capture_output=True,
    )
    config = (f"tls-port {port}", f"tls-cert-file {certificate}", f"tls-key-file {key}")
    with RedisServer(tmp_path, *config, "tls-auth-clients no", "requirepass pw", password="pw"):
        url = f"rediss://127.0.0.1:{port}"
        async with connected(f"{url}?ssl_ca_certs={certificate}", "pw") as store:
            assert await commit(store, ("put", DOCUMENT, "a", b"1"))
        async with connected(f"{url}?ssl_ca_certs={certificate}", "wrong") as store:
            with pytest.raises(StoreUnavailableError, match="password"):
                await store.ping()
        async with connected(url, "pw") as store:
            with pytest.raises(StoreUnavailableError, match="certificate"):
                await store.ping()


async def test_flushing_scripts_is_harmless(empty_redis):
    async with connected(empty_redis.url) as store:
        for value in (b"1", b"2"):
            assert await commit(store, ("put", DOCUMENT, "a", value))
            empty_redis.client.script_flush()
        assert await store.read(DOCUMENT, "a") == [b"2"]


async def test_cancelled_calls_leak_no_connection(own_redis):
    async with connected(own_redis.url) as store:
        for wait in range(300):
            read = asyncio.create_task(store.read(DOCUMENT, "a"))
            for _ in range(wait % 7):
                await asyncio.sleep(0)
            read.cancel()
        await store.ping()
        assert own_redis.client.info("stats")["total_connections_received"] == 2  # ours and its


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
            await store.ping()
        notes.clear()
        own_redis.start()
        await eventually(lambda: heard(b"after"), "a new subscription")
        assert b"" in notes


async def test_a_demoted_primary_is_dialled_again_as_its_address_may_have_moved(own_redis):
    async with connected(own_redis.url) as store:
        await commit(store, ("put", DOCUMENT, "a", b"1"))
        connections = [each["id"] for each in own_redis.client.client_list("normal")]
        own_redis.client.replicaof("127.0.0.1", own_redis.port)
        with pytest.raises(StoreUnavailableError, match="read only"):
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
        own_redis.client.config_resetstat()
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
        assert own_redis.client.info("commandstats")["cmdstat_eval"]["calls"] == 1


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
    monkeypatch.setattr("rulekeeper.store.redis.notifications._SILENCE_SECONDS", 0.05)
    notes = []

    async def subscribed_twice():
        return notes.count(b"") >= 2

    async with connected(own_redis.url) as store:
        store.listen(DOCUMENT, notes.append)
        await eventually(subscribed_twice, "a second subscription")


async def test_eviction_and_a_lack_of_persistence_are_reported(own_redis):
    async with connected(own_redis.url) as store:
        assert await store.risks() == []
        own_redis.client.config_set("maxmemory-policy", "allkeys-lru", "appendonly", "no")
        persistence, eviction = await store.risks()
        assert "appendonly" in persistence
        assert "allkeys-lru" in eviction
