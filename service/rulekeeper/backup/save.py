"""Takes a backup, and finds out whether it shows the store at one instant.

Redis has no snapshot to read from, so the store is read twice. If both readings agree,
nothing changed in between. Tables are worth keeping only then: one copied apart from its
indexes or its players' profiles could lose its clock, or count twice.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, NamedTuple

from rulekeeper.backup import files
from rulekeeper.backup.entries import BackupError, digest_of, entries_in
from rulekeeper.backup.restore import require_no_unfinished_restore
from rulekeeper.store.interface import Store


class Saved(NamedTuple):
    keys: int
    tables: bool
    consistent: bool
    """Whether the store was unchanged while it was read."""


async def save(store: Store, path: Path, *, tables: bool | None, overwrite: bool) -> Saved:
    """With `tables` as None, they are included if the store does not change meanwhile."""
    await require_no_unfinished_restore(store)
    with _atomic_file(path, overwrite) as file:
        saved = await _copy(store, file, tables=tables is not False)
        if saved.consistent or not saved.tables:
            return saved
        if tables:
            raise BackupError(
                "the store changed while it was read, so its tables cannot be copied:"
                " stop every replica first, or pass --no-tables"
            )
        return await _copy(store, file, tables=False)


async def _copy(store: Store, file: IO[bytes], *, tables: bool) -> Saved:
    now = datetime.now(UTC).replace(microsecond=0)
    written = await files.write(file, entries_in(store, tables=tables), now, tables=tables)
    return Saved(written.keys, tables, written == await digest_of(store, tables=tables))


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
