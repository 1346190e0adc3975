"""Opens the embedded store's file, for its one server or for a backup."""

import fcntl
import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from rulekeeper.store.interface import StoreConfigError, StoreUnavailableError

LOCK_TIMEOUT_MS = 500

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


def connect(
    path: Path, resources: ExitStack, snapshot: bool
) -> tuple[sqlite3.Connection, Callable[[], None]]:
    """Return a connection, and a function that raises if what it has read may be torn."""
    try:
        if snapshot:
            return _open_snapshot(path, resources)
        return _open_for_writing(path, resources), lambda: None
    except BlockingIOError:
        raise StoreConfigError(
            f"another server is using {path}: stop it, give each its own --data-dir, or use Redis"
        ) from None
    except OSError as error:
        raise StoreConfigError(f"cannot use the folder {path.parent}: {error.strerror}") from None
    except sqlite3.Error as error:
        raise StoreConfigError(f"cannot open {path}: {error}") from None


def _open_for_writing(path: Path, resources: ExitStack) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # SQLite's own exclusive lock would keep a backup out as well as a second server.
    lock = resources.enter_context(path.with_suffix(".lock").open("a"))
    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    database = _open(path, resources)
    database.executescript(_SCHEMA)
    return database


def _open_snapshot(
    path: Path, resources: ExitStack
) -> tuple[sqlite3.Connection, Callable[[], None]]:
    """Readers keep their locks in the `-shm` file, which exists while a server runs.

    Where it neither exists nor can be made, the file is read without locks. A server could still
    start through another mount, so the files are watched for changes.
    """
    if not path.exists():
        raise StoreConfigError(f"there is no store at {path}: give --data-dir or --redis-url")
    begin = "PRAGMA query_only = ON; BEGIN; SELECT count(*) FROM sqlite_master"
    if os.access(path.parent, os.W_OK) or Path(f"{path}-shm").exists():
        return _open(path, resources, "mode=rw", begin), lambda: None

    log = Path(f"{path}-wal")
    files = [path, log] if log.exists() else [path]
    times = [file.stat().st_mtime_ns for file in files]

    def require_unchanged() -> None:
        if [file.stat().st_mtime_ns for file in files] != times:
            raise StoreUnavailableError(f"a server has started to write to {path}")

    # An immutable file's log is ignored. In exclusive mode, the log's index is built in memory.
    options = "mode=ro&vfs=unix-none" if log in files else "immutable=1"
    database = _open(path, resources, options, f"PRAGMA locking_mode = EXCLUSIVE; {begin}")
    return database, require_unchanged


def _open(
    path: Path, resources: ExitStack, options: str = "", first: str = ""
) -> sqlite3.Connection:
    uri = f"{path.as_uri()}?{options}"
    database = sqlite3.connect(uri, LOCK_TIMEOUT_MS / 1000, check_same_thread=False, uri=True)
    resources.callback(database.close)
    database.executescript(first)
    if database.execute("PRAGMA user_version").fetchone()[0] > _SCHEMA_VERSION:
        raise StoreConfigError(f"{path} was written by a newer Rulekeeper")
    return database
