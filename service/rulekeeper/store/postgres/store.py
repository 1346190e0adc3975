"""Documents and indexes as rows, and a transaction as one call of a stored function."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from asyncpg import SerializationError
from pydantic_core import to_json

from rulekeeper.store.interface import (
    SHARDS,
    Content,
    Fault,
    Key,
    Shape,
    Store,
    StoreStatus,
    StoreUnavailableError,
    Transaction,
    Verb,
    after_all_with,
)
from rulekeeper.store.postgres import schema
from rulekeeper.store.postgres.pool import Connection, Pool, place_of

T = TypeVar("T")

MAX_CONNECTIONS = 8
"""Besides the one that checks the server's health."""

_QUERY_TIMEOUT = 4.0
_CHECK_TIMEOUT = 3.0
_LONG_TIMEOUT = 60.0
_CHECK_PERIOD_SECONDS = 0.9
_KEYS_READ_AT_ONCE = 1000
_AFTER_ALL_ASCII = "\x80"
_TABLES = {Shape.DOCUMENT: "rulekeeper.documents", Shape.INDEX: "rulekeeper.indexes"}
_FIELDS = "SELECT field, value FROM rulekeeper.documents WHERE shard = $1 AND name = $2"
_MEMBERS = "SELECT member FROM rulekeeper.indexes WHERE shard = $1 AND name = $2"
_MERGED_MEMBERS = f"""
    SELECT member FROM generate_series({SHARDS[0]}, {SHARDS[-1]}) AS wanted, LATERAL (
        SELECT member FROM rulekeeper.indexes
        WHERE shard = wanted AND name = $1 AND member > $2 ORDER BY member LIMIT $3
    ) AS of_one_shard
    ORDER BY member LIMIT $3
"""
_COMMIT = "SELECT rulekeeper.commit_transaction($1, $2, $3, $4, $5, $6, $7)"
_NO_FSYNC = "PostgreSQL has fsync off, so a power cut could corrupt it"


class PostgresStore(Store):
    """Has a circuit breaker: after a failed check, the calls that would fail do so at once."""

    def __init__(self, url: str, *, read_only: bool = False) -> None:
        """Unless it is read-only, its first contact with the server migrates the schema."""
        self.description = f"PostgreSQL at {place_of(url)}"
        self._read_only = read_only
        self._pool = Pool(url, MAX_CONNECTIONS)
        self._checking_pool = Pool(url, 1)
        self._status: StoreStatus | None = None
        self._is_readable = False
        self._next_check_time = 0.0
        self._checking: asyncio.Task[StoreStatus] | None = None

    async def read(self, document: Key, *fields: str) -> Sequence[bytes | None]:
        rows = await self._fetch(f"{_FIELDS} AND field = ANY ($3)", *document, fields)
        return list(map(dict(rows).get, fields))

    async def read_each(
        self, documents: Sequence[Key], *fields: str
    ) -> Sequence[Sequence[bytes | None]]:
        query = (
            "SELECT shard, name, field, value FROM unnest($1::smallint[], $2::text[])"
            " AS wanted (shard, name) JOIN rulekeeper.documents USING (shard, name)"
            " WHERE field = ANY ($3)"
        )
        shards, names = [key.shard for key in documents], [key.name for key in documents]
        found = {tuple(row[:3]): row[3] for row in await self._fetch(query, shards, names, fields)}
        return [[found.get((*key, field)) for field in fields] for key in documents]

    async def read_all(self, document: Key) -> Mapping[str, bytes]:
        return dict(await self._fetch(_FIELDS, *document))

    async def members(
        self, index: Key, *, after: str = "", before: str = "", limit: int
    ) -> Sequence[str]:
        query = f"{_MEMBERS} AND member > $3 AND member < $4 ORDER BY member LIMIT $5"
        rows = await self._fetch(query, *index, after, before or _AFTER_ALL_ASCII, limit)
        return [row[0] for row in rows]

    async def merged_members(self, name: str, *, after: str, limit: int) -> Sequence[str]:
        return [row[0] for row in await self._fetch(_MERGED_MEMBERS, name, after, limit)]

    async def count(self, index: Key) -> int:
        query = "SELECT count(*) FROM rulekeeper.indexes WHERE shard = $1 AND name = $2"
        [[count]] = await self._fetch(query, *index)
        return int(count)

    async def read_together(self, keys: Mapping[Key, Shape]) -> Sequence[Content]:
        async def read_one(connection: Connection, key: Key) -> Content:
            if keys[key] is Shape.DOCUMENT:
                return {row[0]: row[1] for row in await connection.fetch(_FIELDS, *key)}
            return [row[0] for row in await connection.fetch(f"{_MEMBERS} ORDER BY member", *key)]

        async def read(connection: Connection) -> Sequence[Content]:
            async with connection.transaction(isolation="repeatable_read", readonly=True):
                return [await read_one(connection, key) for key in keys]

        return await self._run(read, _LONG_TIMEOUT)

    async def walk(self, shape: Shape, prefix: str = "") -> AsyncIterator[Key]:
        query = (
            f"SELECT DISTINCT name, shard FROM {_TABLES[shape]} WHERE (name, shard) > ($1, $2)"
            f" AND ($3::text IS NULL OR name < $3) ORDER BY name, shard LIMIT {_KEYS_READ_AT_ONCE}"
        )
        after, end = (prefix, -1), after_all_with(prefix) if prefix else None
        while page := await self._fetch(query, *after, end):
            after = page[-1]
            for name, shard in page:
                yield Key(shard, name)

    async def commit(self, transaction: Transaction) -> bool:
        if self._status and (error := (await self.status()).error):
            raise StoreUnavailableError(str(error), error.fault)
        return await self._run(lambda connection: _commit(connection, transaction))

    async def status(self) -> StoreStatus:
        if self._checking is None or (
            self._checking.done() and time.monotonic() >= self._next_check_time
        ):
            self._checking = asyncio.create_task(self._check())
        return self._status or await asyncio.shield(self._checking)

    async def close(self) -> None:
        if self._checking:
            self._checking.cancel()
        await self._checking_pool.close()
        await self._pool.close()

    async def _fetch(self, query: str, *values: object) -> list[Any]:
        return await self._run(lambda connection: connection.fetch(query, *values))

    async def _run(
        self, work: Callable[[Connection], Awaitable[T]], seconds: float = _QUERY_TIMEOUT
    ) -> T:
        error = None if self._is_readable else (await self.status()).error
        if error and not self._is_readable:
            raise StoreUnavailableError(str(error), error.fault)
        try:
            return await self._pool.run(work, seconds)
        except StoreUnavailableError as failure:
            raise self._naming_itself(failure) from failure

    def _naming_itself(self, error: StoreUnavailableError) -> StoreUnavailableError:
        return StoreUnavailableError(f"{self.description}: {error}", error.fault)

    async def _check(self) -> StoreStatus:
        run, is_readable = self._checking_pool.run, False
        try:
            version = await run(schema.version_of, _CHECK_TIMEOUT)
            if self._read_only and not version:
                raise StoreUnavailableError("it holds no Rulekeeper data", Fault.UNUSABLE)
            if not self._read_only and version < len(schema.MIGRATIONS):
                await run(schema.migrate, _LONG_TIMEOUT)
            is_readable = True
            status = StoreStatus(risks=await run(self._test, _CHECK_TIMEOUT))
        except StoreUnavailableError as error:
            status = StoreStatus(self._naming_itself(error))
            await self._checking_pool.reconnect()
            await self._pool.reconnect()
        self._status, self._is_readable = status, is_readable
        self._next_check_time = time.monotonic() + _CHECK_PERIOD_SECONDS
        return status

    async def _test(self, connection: Connection) -> tuple[str, ...]:
        """Try a write, and return the ways in which the server could lose data."""
        if not self._read_only:
            await _commit(connection, Transaction(SHARDS[-1]))
        return () if await connection.fetchval("SHOW fsync") == "on" else (_NO_FSYNC,)


async def _commit(connection: Connection, transaction: Transaction) -> bool:
    steps, games = transaction.expectations + transaction.writes, transaction.game_rows
    values = (
        transaction.shard,
        [step.verb for step in steps],
        [step.key.name for step in steps],
        [step.others[0].name if step.others else step.name for step in steps],
        [None if step.verb is Verb.EXPECT_ABSENT else step.value for step in steps],
        list(games),
        to_json([row._asdict() for row in games.values() if row]).decode(),
    )
    while True:
        with suppress(SerializationError):  # where the default isolation level is a strict one
            return bool(await connection.fetchval(_COMMIT, *values))
