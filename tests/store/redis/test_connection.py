"""TLS to Redis, and which names its certificate may hold."""

import pytest
import trustme

from harness.redis_servers import RedisServer
from harness.redis_topologies import RedisCluster, SentinelGroup
from rulekeeper.store.interface import StoreUnavailableError
from tests.support.stores import DOCUMENT, commit, connected


def certificate_for(folder, *names):
    authority, files = trustme.CA(), (folder / "ca.pem", folder / "redis.pem")
    authority.cert_pem.write_to_path(files[0])
    authority.issue_cert(*names).private_key_and_cert_chain_pem.write_to_path(files[1])
    return files


def with_tls(url, certificate, host="127.0.0.1", **parameters):
    query = "&".join(f"{n}={v}" for n, v in {"ssl_ca_certs": certificate[0], **parameters}.items())
    url = url.replace("redis", "rediss", 1).replace("127.0.0.1", host)
    return f"{url}{'&' if '?' in url else '?'}{query}"


async def assert_works(url, password=None):
    async with connected(url, password) as store:
        assert await commit(store, ("put", DOCUMENT, "a", b"1"))


async def assert_fails(url, password, cause):
    async with connected(url, password) as store:
        with pytest.raises(StoreUnavailableError, match=cause):
            await store.read(DOCUMENT, "a")


async def test_the_password_and_the_authority_are_checked(tmp_path):
    certificate = certificate_for(tmp_path, "127.0.0.1")
    with RedisServer(tmp_path, "requirepass pw", certificate=certificate, password="pw") as redis:
        await assert_works(with_tls(redis.url, certificate), "pw")
        await assert_fails(with_tls(redis.url, certificate), "wrong", "password")
        await assert_fails(redis.url.replace("redis", "rediss"), "pw", "certificate")


async def test_a_certificate_has_to_hold_the_host_or_the_name_that_is_given(tmp_path):
    certificate = certificate_for(tmp_path, "cache.test")
    with RedisServer(tmp_path, certificate=certificate) as redis:
        await assert_works(with_tls(redis.url, certificate, ssl_server_name="cache.test"))
        for url in (
            with_tls(redis.url, certificate),
            with_tls(redis.url, certificate, "localhost"),
            with_tls(redis.url, certificate, ssl_server_name="other.test"),
        ):
            await assert_fails(url, None, "certificate is not valid")


@pytest.mark.integration
@pytest.mark.parametrize("topology", [SentinelGroup, RedisCluster])
async def test_a_node_given_by_its_address_may_hold_a_name_from_the_url(tmp_path, topology):
    certificate = certificate_for(tmp_path, "localhost")
    with topology(tmp_path, certificate=certificate) as redis:
        await assert_works(with_tls(redis.url, certificate, "localhost"))
        await assert_works(with_tls(redis.url, certificate, ssl_server_name="localhost"))
        await assert_fails(with_tls(redis.url, certificate), None, "certificate is not valid")
