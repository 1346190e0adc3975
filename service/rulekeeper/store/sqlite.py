"""The embedded store: one SQLite file, which one process writes."""

import asyncio
import fcntl
import shutil
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from rulekeeper.store.interface import (
    MAX_FULLNESS,
    Fault,
    Key,
    Listener,
    Shape,
    Step,
    Store,
    StoreConfigError,
    StoreStatus,
    StoreUnavailableError,
    Transaction,
    Verb,
)

T = TypeVar("T")

FILE_NAME = "rulekeeper.sqlite3"

_SCHEMA_VERSION = 1
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS documents (
        key TEXT NOT NULL, field TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (key, field)
    );
    CREATE TABLE IF NOT EXISTS indexes (
        key TEXT NOT NULL, member TEXT NOT NULL, PRIMARY KEY (key, member)
    ) WITHOUT ROWID;
    PRAGMA user_version = {_SCHEMA_VERSION};
    COMMIT;
"""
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
_LOCK_TIMEOUT_MS = 500
_AMPLE_ROOM_BYTES = 256 << 20
"""With this much free there is room, however much of a large disk other programs have taken."""
_WRITE_TEST = """
    CREATE TABLE IF NOT EXISTS write_test AS SELECT zeroblob(256 * 1024);
    DROP TABLE write_test;
"""


class SqliteStore(Store):
    """All work runs on one thread, in order, so that waiting for the disk blocks no call."""

    def __init__(self, directory: Path, *, snapshot: bool = False) -> None:
        """A snapshot is read-only, stays as the store was on opening, and disturbs no server."""
        path = directory.absolute() / FILE_NAME
        self.description = f"SQLite at {path}"
        with ExitStack() as resources:
            self._database = _connect(path, resources, snapshot)
            self._resources = resources.pop_all()
        self._folder = path.parent
        self._write_has_failed = False
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._listeners: dict[Key, Listener] = {}

    async def read(self, document: Key, *fields: str) -> Sequence[bytes | None]:
        return await self._run(lambda: [self._field(document, field) for field in fields])

    async def read_all(self, document: Key) -> Mapping[str, bytes]:
        query = "SELECT field, value FROM documents WHERE key = ?"
        return await self._run(lambda: dict(self._database.execute(query, (str(document),))))

    async def members(
        self, index: Key, *, after: str = "", before: str = "", limit: int
    ) -> Sequence[str]:
        query = (
            "SELECT member FROM indexes WHERE key = ? AND member > ? AND member < ?"
            " ORDER BY member LIMIT ?"
        )
        values = (str(index), after, before or _AFTER_ALL_ASCII, limit)
        return await self._run(lambda: [row[0] for row in self._database.execute(query, values)])

    async def walk(self, shape: Shape) -> AsyncIterator[Key]:
        query = f"SELECT DISTINCT key FROM {_TABLES[shape]} WHERE key > ? ORDER BY key LIMIT ?"
        after = ""

        def next_page() -> list[str]:
            return [row[0] for row in self._database.execute(query, (after, _KEYS_READ_AT_ONCE))]

        while page := await self._run(next_page):
            after = page[-1]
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
        await self._run(self._resources.close)
        self._thread.shutdown()

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreUnavailableError(str(error)) from error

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
            self._database.execute(f"PRAGMA busy_timeout = {_LOCK_TIMEOUT_MS}")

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

    def _holds(self, expectation: Step) -> bool:
        expected = expectation.value if expectation.verb is Verb.EXPECT else None
        return self._field(expectation.key, expectation.name) == expected

    def _commit(self, transaction: Transaction) -> bool:
        if not all(map(self._holds, transaction.expectations)):
            return False
        with self._writing():
            for verb, key, name, value, other in transaction.writes:
                values = {"key": str(key), "name": name, "value": value, "other": str(other)}
                for statement in _STATEMENTS[verb]:
                    self._database.execute(statement, values)
        return True


def _connect(path: Path, resources: ExitStack, snapshot: bool) -> sqlite3.Connection:
    try:
        if not snapshot:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite's own exclusive lock would keep a backup out as well as a second server.
            lock = resources.enter_context(path.with_suffix(".lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        elif not path.exists():
            raise StoreConfigError(f"there is no store at {path}: give --data-dir or --redis-url")
        database = sqlite3.connect(path, timeout=_LOCK_TIMEOUT_MS / 1000, check_same_thread=False)
        resources.callback(database.close)
        if snapshot:
            database.executescript(
                "PRAGMA query_only = ON; BEGIN; SELECT count(*) FROM sqlite_master"
            )
        if database.execute("PRAGMA user_version").fetchone()[0] > _SCHEMA_VERSION:
            raise StoreConfigError(f"{path} was written by a newer Rulekeeper")
        if not snapshot:
            database.executescript(_SCHEMA)
    except BlockingIOError:
        raise StoreConfigError(
            f"another server is using {path}: stop it, give each its own --data-dir, or use Redis"
        ) from None
    except OSError as error:
        raise StoreConfigError(f"cannot use the folder {path.parent}: {error.strerror}") from None
    except sqlite3.Error as error:
        raise StoreConfigError(f"cannot open {path}: {error}") from None
    return database
