"""Writes a backup, so that the file is either whole or not there."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from rulekeeper.backup import files
from rulekeeper.backup.contents import MARKERS
from rulekeeper.backup.entries import BackupError
from rulekeeper.backup.reading import MovedOnError, entries_in
from rulekeeper.store.interface import LiveStore
from rulekeeper.store.leases import Leases
from rulekeeper.store.pairing import require_nothing_hidden
from rulekeeper.store.roles import Stores

_ATTEMPTS = 3
_MARKER_MS = 7 * 86_400_000


async def save(stores: Stores, path: Path, *, tables: bool, overwrite: bool) -> int:
    """Return the number of keys saved."""
    with _atomic_file(path, overwrite) as file:
        for _ in range(_ATTEMPTS):
            await require_nothing_hidden(stores)
            now = datetime.now(UTC).replace(microsecond=0)
            try:
                async with (
                    _failing_if_wiped(stores.live),
                    aclosing(entries_in(stores, tables=tables)) as entries,
                ):
                    written = await files.write(file, entries, now, tables=tables)
            except MovedOnError as error:
                cause = error
            else:
                await require_nothing_hidden(
                    stores, search=False
                )  # a restore may have begun meanwhile
                if not written.keys and _has_content(path):
                    raise BackupError(f"{stores.description} is empty, so {path} was not replaced")
                return written.keys
        raise BackupError(f"no whole backup could be taken in {_ATTEMPTS} attempts: {cause}")


@asynccontextmanager
async def _failing_if_wiped(store: LiveStore) -> AsyncIterator[None]:
    """To a reader, a wipe looks like many deletions. So leave a marker, and look for it after."""
    markers = Leases(store, MARKERS)
    marked = await markers.take(_MARKER_MS)
    try:
        yield
        if not all([await markers.is_held_in(shard) for shard in marked]):
            raise BackupError(f"{store.description} lost its data while it was being read")
    finally:
        await markers.release()


@contextmanager
def _atomic_file(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that appears once it is complete and on disk."""
    if path == Path("-") or (path.exists() and not path.is_file()):
        raise BackupError(f"{path} is not a file: name the file to write")
    if path.exists() and not overwrite:
        raise BackupError(f"{path} exists: choose another name, or pass --overwrite")
    if _has_content(path):
        _require_backup(path)
    target = path.resolve()
    with NamedTemporaryFile(dir=target.parent, suffix=".partial", delete=False) as file:
        partial = Path(file.name)
        try:
            yield file
            file.flush()
            os.fsync(file.fileno())
            partial.replace(target)
            folder = os.open(target.parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
        finally:
            partial.unlink(missing_ok=True)


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _require_backup(path: Path) -> None:
    """A mistyped name must not overwrite another kind of file, such as the store's own."""
    with path.open("rb") as file:
        try:
            files.Reader(file, str(path))
        except BackupError as error:
            raise BackupError(f"{error}, and is left as it is: choose another name") from None
