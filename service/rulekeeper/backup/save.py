"""Writes a backup, so that the file is either whole or not there."""

import os
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from rulekeeper.backup import files
from rulekeeper.backup.entries import BackupError
from rulekeeper.backup.reading import MovedOnError, entries_in
from rulekeeper.store.pairing import require_whole
from rulekeeper.store.roles import Stores

_ATTEMPTS = 3


async def save(stores: Stores, path: Path, *, tables: bool, overwrite: bool) -> int:
    """Return the number of keys saved."""
    with _atomic_file(path, overwrite) as file:
        for _ in range(_ATTEMPTS):
            await require_whole(stores)
            now = datetime.now(UTC).replace(microsecond=0)
            try:
                async with aclosing(entries_in(stores, tables=tables)) as entries:
                    written = await files.write(file, entries, now, tables=tables)
            except MovedOnError as error:
                cause = error
            else:
                await require_whole(stores, search=False)  # a restore may have begun meanwhile
                return written.keys
        raise BackupError(f"no whole backup could be taken in {_ATTEMPTS} attempts: {cause}")


@contextmanager
def _atomic_file(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that appears once it is complete and on disk."""
    if path == Path("-") or (path.exists() and not path.is_file()):
        raise BackupError(f"{path} is not a file: name the file to write")
    if path.exists() and not overwrite:
        raise BackupError(f"{path} exists: choose another name, or pass --overwrite")
    if path.exists() and path.stat().st_size:
        _require_backup(path)
    target = path.resolve()
    with NamedTemporaryFile(dir=target.parent, suffix=".partial", delete=False) as file:
        partial = Path(file.name)
        try:
            yield file
            file.flush()
            os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _require_backup(path: Path) -> None:
    """A mistyped name must not overwrite another kind of file, such as the store's own."""
    with path.open("rb") as file:
        try:
            files.Reader(file, str(path))
        except BackupError as error:
            raise BackupError(f"{error}, and is left as it is: choose another name") from None
