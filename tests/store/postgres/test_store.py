"""What PostgreSQL's adapter does beyond the contract: migrations, TLS and outages."""

import asyncio
from contextlib import asynccontextmanager

import pytest
import trustme

from harness.postgres_servers import PASSWORD, USER, PostgresServer
from rulekeeper.store.interface import Fault, StoreConfigError, StoreUnavailableError
from rulekeeper.store.postgres import schema
from rulekeeper.store.postgres.store import MAX_CONNECTIONS, PostgresStore
from tests.support.stores import DOCUMENT, commit, commit_when_able, status_when

pytestmark = pytest.mark.integration


@asynccontextmanager
async def connected(url, **options):
    store = PostgresStore(url, **options)
    try:
        yield store
    finally:
        await store.close()


async def error_of(url, **options):
    async with connected(url, **options) as store:
        return (await store.status()).error


async def test_replicas_that_start_together_apply_each_migration_once(empty_postgres, monkeypatch):
    for migrations in (schema.MIGRATIONS, [*schema.MIGRATIONS, "CREATE TABLE rulekeeper.next ()"]):
        monkeypatch.setattr(schema, "MIGRATIONS", migrations)
        errors = await asyncio.gather(*(error_of(empty_postgres.url) for _ in range(6)))
        assert errors == [None] * 6
        applied = empty_postgres.sql("SELECT count(*), max(version) FROM rulekeeper.migrations")
        assert applied == f"{len(migrations)}|{len(migrations)}"


async def test_a_migration_that_fails_leaves_nothing_behind(empty_postgres, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "SELECT 1 / 0"])
    assert "division by zero" in str(await error_of(empty_postgres.url))
    assert (
        empty_postgres.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'rulekeeper'") == "0"
    )


async def test_a_schema_from_a_newer_release_is_refused(empty_postgres):
    assert await error_of(empty_postgres.url) is None
    empty_postgres.sql("INSERT INTO rulekeeper.migrations VALUES (99)")

    async with connected(empty_postgres.url) as store:
        with pytest.raises(StoreUnavailableError, match="newer Rulekeeper") as caught:
            await store.read_all(DOCUMENT)
    assert caught.value.fault is Fault.UNUSABLE


async def test_a_database_that_cannot_hold_every_name_is_refused(shared_postgres):
    url = shared_postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    assert "create it as UTF8" in str(await error_of(url))


async def test_a_schema_that_was_made_for_the_user_needs_no_other_right(shared_postgres):
    shared_postgres.administer(f"CREATE SCHEMA rulekeeper AUTHORIZATION {USER}")
    assert await error_of(shared_postgres.url.rpartition("/")[0] + "/postgres") is None


async def test_a_reader_creates_nothing(empty_postgres):
    assert "holds no Rulekeeper data" in str(await error_of(empty_postgres.url, read_only=True))
    assert (
        empty_postgres.sql("SELECT count(*) FROM pg_namespace WHERE nspname = 'rulekeeper'") == "0"
    )


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
async def test_one_of_several_racers_commits_at_any_isolation_level(shared_postgres, level):
    url = shared_postgres.new_database()
    name = url.rpartition("/")[2]
    shared_postgres.sql(f"ALTER DATABASE {name} SET default_transaction_isolation = '{level}'", url)
    async with connected(url) as store:
        racers = [
            commit(store, ("expect", DOCUMENT, "a", None), ("put", DOCUMENT, "a", b"%d" % number))
            for number in range(30)
        ]
        assert sum(await asyncio.gather(*racers)) == 1


async def test_a_commit_is_on_disk_even_where_commits_are_asynchronous(tmp_path):
    config = ("synchronous_commit = off", "wal_writer_delay = 10s")
    with PostgresServer(tmp_path, *config) as postgres:
        async with connected(postgres.url) as store:
            await commit(store, ("put", DOCUMENT, "a", b"1"))
            postgres.kill()
            with pytest.raises(StoreUnavailableError):
                await store.read_all(DOCUMENT)
            postgres.start()

            await commit_when_able(store, ("put", DOCUMENT, "b", b"2"))
            assert await store.read_all(DOCUMENT) == {"a": b"1", "b": b"2"}


async def test_a_frozen_server_fails_calls_and_is_used_again_when_it_thaws(own_postgres):
    async with connected(own_postgres.url) as store:
        await asyncio.gather(*(store.read_all(DOCUMENT) for _ in range(20)))
        with own_postgres.frozen():
            reads = (store.read_all(DOCUMENT) for _ in range(20))
            errors = await asyncio.gather(*reads, return_exceptions=True)
            assert all("did not answer in time" in str(error) for error in errors)
            await status_when(store, lambda status: status.error)

        await commit_when_able(store, ("put", DOCUMENT, "a", b"1"))
        assert (
            await asyncio.gather(*(store.read(DOCUMENT, "a") for _ in range(20))) == [[b"1"]] * 20
        )


async def test_commits_that_time_out_waiting_for_a_standby_leave_no_process_behind(
    own_postgres, monkeypatch
):
    monkeypatch.setattr("rulekeeper.store.postgres.store._QUERY_TIMEOUT", 0.3)
    async with connected(own_postgres.url) as store:
        await store.status()
        own_postgres.administer("ALTER SYSTEM SET synchronous_standby_names = 'absent'")
        own_postgres.kill()
        own_postgres.start()
        for _ in range(3):
            commits = (commit(store, ("put", DOCUMENT, "a", b"1")) for _ in range(MAX_CONNECTIONS))
            await asyncio.gather(*commits, return_exceptions=True)
        processes = f"SELECT count(*) FROM pg_stat_activity WHERE usename = '{USER}'"
        assert int(own_postgres.administer(processes)) < 2 * MAX_CONNECTIONS


async def test_a_read_only_server_is_read_and_named(empty_postgres):
    async with connected(empty_postgres.url) as store:
        await commit(store, ("put", DOCUMENT, "a", b"1"))
    async with connected(f"{empty_postgres.url}?default_transaction_read_only=on") as store:
        assert (await store.status()).error.fault is Fault.READ_ONLY
        assert await store.read(DOCUMENT, "a") == [b"1"]


async def test_tls_is_used_and_the_certificate_checked_as_the_url_says(tmp_path):
    authority = trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "own")
    authority.cert_pem.write_to_path(tmp_path / "right")
    trustme.CA().cert_pem.write_to_path(tmp_path / "wrong")
    with PostgresServer(tmp_path, "fsync = off", certificate=tmp_path / "own") as postgres:
        verifying = f"{postgres.url}?sslmode=verify-full&sslrootcert={tmp_path}"
        assert await error_of(postgres.url) is None
        assert "certificate verify failed" in str(await error_of(f"{verifying}/wrong"))
        assert "no encryption" in str(await error_of(f"{postgres.url}?sslmode=disable"))
        async with connected(f"{verifying}/right") as store:
            status = await store.status()
        assert (status.error, "fsync" in status.risks[0]) == (None, True)


async def test_neither_the_description_nor_an_error_has_the_password(shared_postgres):
    async with connected(shared_postgres.url.replace(PASSWORD, "mis%40typed")) as store:
        assert store.description == f"PostgreSQL at 127.0.0.1:{shared_postgres.port}/rulekeeper"
        assert "password authentication failed" in str((await store.status()).error)


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ann:secret@127.0.0.1/games",
        "postgresql://ann:sec/ret@127.0.0.1/games",
        "postgresql://ann:1?ret@127.0.0.1/games",
        "postgresql://ann:sec@ret@127.0.0.1/games",
        "postgresql://ann:sec#ret@127.0.0.1/games",
        "postgresql://ann:a[secret]b@127.0.0.1/games",
        "postgresql://ann:secret＃@127.0.0.1/games",
        "host=127.0.0.1 password=secret",
    ],
)
def test_a_url_that_could_be_misread_is_refused_without_quoting_it(url):
    with pytest.raises(StoreConfigError, match="must look like") as caught:
        PostgresStore(url)
    assert "sec" not in str(caught.value)
