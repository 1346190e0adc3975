"""The embedded store: one SQLite file, which one process writes."""

import asyncio
import shutil
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from rulekeeper.store import sqlite_file
from rulekeeper.store.interface import (
    MAX_FULLNESS,
    SHARDS,
    Content,
    Fault,
    Key,
    Listener,
    LiveStore,
    Shape,
    Step,
    StoreStatus,
    StoreUnavailableError,
    Transaction,
    Verb,
    after_all_with,
)

T = TypeVar("T")

FILE_NAME = "rulekeeper.sqlite3"

_STATEMENTS = {
    Verb.PUT: ["INSERT OR REPLACE INTO documents VALUES (:key, :name, :value)"],
    Verb.UNSET: ["DELETE FROM documents WHERE key = :key AND field = :name"],
    Verb.DROP: ["DELETE FROM documents WHERE key = :key", "DELETE FROM indexes WHERE key = :key"],
    Verb.DROP_IF_UNUSED: [
        "DELETE FROM documents WHERE key = :key"
        " AND NOT EXISTS (SELECT 1 FROM indexes WHERE key = :other)"
    ],
    Verb.ADD: ["INSERT OR IGNORE INTO indexes VALUES (:key, :name)"],
    Verb.REMOVE: ["DELETE FROM indexes WHERE key = :key AND member = :name"],
    Verb.NOTIFY: [],
}
_AFTER_ALL_ASCII = "\x80"
_TABLES = {Shape.DOCUMENT: "documents", Shape.INDEX: "indexes"}
_KEYS_READ_AT_ONCE = 1000
_AMPLE_ROOM_BYTES = 256 << 20
"""With this much free there is room, however much of a large disk other programs have taken."""
_WRITE_TEST = """
    CREATE TABLE IF NOT EXISTS write_test AS SELECT zeroblob(256 * 1024);
    DROP TABLE write_test;
"""


class SqliteStore(LiveStore):
    """All work runs on one thread, in order, so that waiting for the disk blocks no call."""

    def __init__(self, directory: Path, *, snapshot: bool = False) -> None:
        """A snapshot is read-only, stays as the store was on opening, and disturbs no server."""
        path = directory.absolute() / FILE_NAME
        self.description = f"SQLite at {path}"
        with ExitStack() as resources:
            self._database, self._require_unchanged = sqlite_file.connect(path, resources, snapshot)
            self._resources = resources.pop_all()
        self._folder = path.parent
        self._write_has_failed = False
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._listeners: dict[Key, Listener] = {}

    async def read(self, document: Key, *fields: str) -> Sequence[bytes | None]:
        return await self._run(lambda: [self._field(document, field) for field in fields])

    async def read_all(self, document: Key) -> Mapping[str, bytes]:
        return await self._run(lambda: self._fields(document))

    async def members(
        self, index: Key, *, after: str = "", before: str = "", limit: int
    ) -> Sequence[str]:
        query = (
            "SELECT member FROM indexes WHERE key = ? AND member > ? AND member < ?"
            " ORDER BY member LIMIT ?"
        )
        values = (str(index), after, before or _AFTER_ALL_ASCII, limit)
        return await self._run(lambda: [row[0] for row in self._database.execute(query, values)])

    async def count(self, index: Key) -> int:
        query = "SELECT count(*) FROM indexes WHERE key = ?"
        [count] = await self._run(lambda: self._database.execute(query, (str(index),)).fetchone())
        return int(count)

    async def read_together(self, keys: Mapping[Key, Shape]) -> Sequence[Content]:
        def read(key: Key) -> Content:
            if keys[key] is Shape.DOCUMENT:
                return self._fields(key)
            query = "SELECT member FROM indexes WHERE key = ? ORDER BY member"
            return [row[0] for row in self._database.execute(query, (str(key),))]

        return await self._run(lambda: list(map(read, keys)))

    async def walk(self, shape: Shape, prefix: str = "") -> AsyncIterator[Key]:
        query = (
            f"SELECT DISTINCT key FROM {_TABLES[shape]} WHERE key >= ? AND key < ?"
            f" ORDER BY key LIMIT {_KEYS_READ_AT_ONCE}"
        )

        def page_between(start: str, end: str) -> list[str]:
            return [row[0] for row in self._database.execute(query, (start, end))]

        for shard in SHARDS:
            start = str(Key(shard, prefix))
            end = after_all_with(start)
            while page := await self._run(partial(page_between, start, end)):
                start = page[-1] + "\x01"
                for key in page:
                    yield Key.parse(key)

    async def commit(self, transaction: Transaction) -> bool:
        if not await self._run(lambda: self._commit(transaction)):
            return False
        for step in transaction.writes:
            if step.verb is Verb.NOTIFY and (listener := self._listeners.get(step.key)):
                listener(step.value)
        return True

    def listen(self, key: Key, listener: Listener) -> None:
        self._listeners[key] = listener

    def stop_listening(self, key: Key) -> None:
        self._listeners.pop(key, None)

    def now(self) -> int:
        return time.time_ns() // 1_000_000

    async def has_room(self, shard: int) -> bool:
        free, fullness = await self._run(self._space)
        return free > _AMPLE_ROOM_BYTES or fullness < MAX_FULLNESS

    async def status(self) -> StoreStatus:
        fullness = 0.0
        try:
            free, fullness = await self._run(self._space)
            await self._run(lambda: self._test_write(low_on_space=free < 1 << 20))
        except StoreUnavailableError as error:
            return StoreStatus(error, fullness)
        return StoreStatus(None, fullness)

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._resources.close)
        self._thread.shutdown()

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._thread, work)
            self._require_unchanged()
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreUnavailableError(str(error)) from error
        return result

    def _space(self) -> tuple[int, float]:
        """The free bytes, pages that the file can reuse included, and the share that is in use."""
        query = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
        disk = shutil.disk_usage(self._folder)
        free = disk.free + self._database.execute(query).fetchone()[0]
        return free, 1 - free / max(1, disk.used + disk.free)

    def _test_write(self, *, low_on_space: bool) -> None:
        """Taking the lock is test enough for a healthy file, and spares an idle disk a write."""
        in_doubt = low_on_space or self._write_has_failed
        with self._writing():
            self._database.executescript(_WRITE_TEST if in_doubt else "BEGIN IMMEDIATE; ROLLBACK")
        if self._write_has_failed:
            self._write_has_failed = False
            self._database.execute(f"PRAGMA busy_timeout = {sqlite_file.LOCK_TIMEOUT_MS}")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._database:
                yield
        except sqlite3.OperationalError as error:
            self._write_has_failed = True
            # Reads share this thread, so writes must not each wait for a lock that stays held.
            self._database.execute("PRAGMA busy_timeout = 0")
            is_full = error.sqlite_errorcode == sqlite3.SQLITE_FULL
            fault = Fault.FULL if is_full else Fault.READ_ONLY
            raise StoreUnavailableError(str(error), fault) from error

    def _field(self, document: Key, field: str) -> bytes | None:
        query = "SELECT value FROM documents WHERE key = ? AND field = ?"
        row = self._database.execute(query, (str(document), field)).fetchone()
        return row[0] if row else None

    def _fields(self, document: Key) -> dict[str, bytes]:
        query = "SELECT field, value FROM documents WHERE key = ?"
        return dict(self._database.execute(query, (str(document),)))

    def _holds(self, expectation: Step) -> bool:
        expected = expectation.value if expectation.verb is Verb.EXPECT else None
        return self._field(expectation.key, expectation.name) == expected

    def _plain_writes(self, transaction: Transaction) -> Iterator[Step]:
        """Turns a stamp and its moves into steps that have statements."""
        old_member = ""
        for step in transaction.writes:
            verb, key, subject = step[:3]
            if verb is Verb.STAMP:
                last, old = self._field(key, "last"), self._field(key, subject)
                position = b"%017d" % max(int(last or 0) + 1, int(step.value))
                if not last:
                    yield Step(Verb.PUT, key, "epoch", b"%d" % time.time_ns())
                for field in ("last", subject):
                    yield Step(Verb.PUT, key, field, position)
                old_member = f"{old.decode()}:{subject}" if old else ""
                for index in step.others:
                    yield Step(Verb.REMOVE, index, old_member)
                    yield Step(Verb.ADD, index, f"{position.decode()}:{subject}")
            elif verb is Verb.UNSTAMP:
                yield Step(Verb.REMOVE, key, old_member)
            else:
                yield step

    def _commit(self, transaction: Transaction) -> bool:
        if not all(map(self._holds, transaction.expectations)):
            return False
        with self._writing():
            for verb, key, name, value, others in self._plain_writes(transaction):
                other = str(others[0]) if others else None
                values = {"key": str(key), "name": name, "value": value, "other": other}
                for statement in _STATEMENTS[verb]:
                    self._database.execute(statement, values)
        return True
