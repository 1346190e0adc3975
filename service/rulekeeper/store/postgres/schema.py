"""Brings a database's schema up to date, with the numbered files in `migrations/`."""

from importlib import resources

from rulekeeper.store.interface import Fault, StoreUnavailableError
from rulekeeper.store.postgres.pool import Connection

MIGRATIONS = [
    file.read_text("utf-8")
    for file in sorted((resources.files(__package__) / "migrations").iterdir(), key=str)
]
"""A released migration never changes. The schema's version is how many have been applied."""

_LOCK = int.from_bytes(b"rulekeep")
"""The advisory lock under which replicas that start together take turns."""


async def version_of(connection: Connection) -> int:
    """Refuses a schema from a newer release. 0 means that the database has none."""
    exists = "SELECT 1 FROM pg_tables WHERE schemaname = 'rulekeeper' AND tablename = 'migrations'"
    if not await connection.fetchval(exists):
        return 0
    version: int = await connection.fetchval("SELECT max(version) FROM rulekeeper.migrations")
    if version > len(MIGRATIONS):
        raise StoreUnavailableError(
            f"its schema is at version {version}, so it needs a newer Rulekeeper", Fault.UNUSABLE
        )
    return version


async def migrate(connection: Connection) -> None:
    """Apply every missing migration in one transaction, so that a kill leaves none half done."""
    encoding = await connection.fetchval("SHOW server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise StoreUnavailableError(
            f"its encoding, {encoding}, cannot hold every name: create it as UTF8", Fault.UNUSABLE
        )
    async with connection.transaction(isolation="read_committed"):
        # A replica that vanishes in the middle must not keep the others waiting.
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '10s'")
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _LOCK)
        version = await version_of(connection)
        if not version:
            await _create_schema(connection)
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            await connection.execute(migration)
            await connection.execute("INSERT INTO rulekeeper.migrations VALUES ($1)", number)


async def _create_schema(connection: Connection) -> None:
    # IF NOT EXISTS would need the right to create schemas, even where one was made for us.
    if not await connection.fetchval("SELECT 1 FROM pg_namespace WHERE nspname = 'rulekeeper'"):
        await connection.execute("CREATE SCHEMA rulekeeper")
    await connection.execute(
        "CREATE TABLE rulekeeper.migrations"
        " (version integer PRIMARY KEY, apply_time timestamptz NOT NULL DEFAULT now())"
    )
