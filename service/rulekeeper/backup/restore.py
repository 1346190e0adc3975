"""Puts a backup into a store.

No transaction is large enough for that. So the whole file is checked before the first write,
and a marker in the store keeps servers from starting until the last write has been read back.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulekeeper.backup import entries
from rulekeeper.backup.entries import RESTORING, BackupError, Entry
from rulekeeper.backup.files import Reader
from rulekeeper.store.interface import (
    SHARDS,
    Fault,
    Step,
    Store,
    StoreConfigError,
    Transaction,
    Verb,
)

_DIGEST = "digest"
_TABLES = "tables"
_MAX_WRITES_AT_ONCE = 1000
_MAX_BYTES_AT_ONCE = 1 << 20


class Restored(NamedTuple):
    keys: int
    tables: bool
    replaced: int
    """How many keys were deleted first."""


async def require_no_unfinished_restore(store: Store) -> None:
    if await store.read_all(RESTORING):
        raise StoreConfigError(
            f"a restore into {store.description} has not finished: run `rulekeeper restore` again"
        )


class Restore:
    """Verifies a whole backup when it is made, and can then write it into a store."""

    def __init__(self, backup: Reader, *, tables: bool) -> None:
        self._backup = backup
        self._tables = tables and backup.header.tables
        self._digest = entries.Digest()
        for entry in self._entries():
            self._digest.add(entry)

    async def into(self, store: Store, *, replace: bool) -> Restored:
        if (error := (await store.status()).error) and error.fault is not Fault.FULL:
            raise error
        unfinished = await store.read_all(RESTORING)
        signature = str(self._digest).encode()
        # Tables that an earlier attempt left half written must go, whatever this one brings.
        clear_tables = self._tables or bool(unfinished.get(_TABLES))
        old = [key async for key, _ in entries.keys_in(store, tables=clear_tables)]
        if old and not replace and unfinished.get(_DIGEST) != signature:
            raise BackupError(
                f"{store.description} already holds data, so nothing was restored:"
                " back it up, and pass --replace to discard it"
            )

        marker = {_DIGEST: signature, _TABLES: b"1" if clear_tables else b""}
        await _write(store, (Step(Verb.PUT, RESTORING, *field) for field in marker.items()))
        await _write(store, (Step(Verb.DROP, key) for key in old))
        await _write(store, (step for entry in self._entries() for step in _steps(entry)))
        if await entries.digest_of(store, tables=self._tables) != self._digest:
            raise BackupError(
                "the store changed during the restore: stop every replica, and run it again"
            )
        await _write(store, [Step(Verb.DROP, RESTORING)])
        return Restored(self._digest.keys, self._tables, len(old))

    def _entries(self) -> Iterator[Entry]:
        return (e for e in self._backup.entries() if entries.is_wanted(e.key, tables=self._tables))


def _steps(entry: Entry) -> Iterator[Step]:
    key = entry.key
    yield from (Step(Verb.PUT, key, field, value) for field, value in entry.fields.items())
    yield from (Step(Verb.ADD, key, member) for member in entry.members)


async def _write(store: Store, steps: Iterable[Step]) -> None:
    """Commit in batches, which are large enough to be quick and too small to stall Redis."""
    batches = [Transaction(shard) for shard in SHARDS]
    sizes = [0] * len(SHARDS)
    for step in steps:
        shard = step.key.shard
        batches[shard].writes.append(step)
        sizes[shard] += len(step.value)
        if len(batches[shard].writes) >= _MAX_WRITES_AT_ONCE or sizes[shard] > _MAX_BYTES_AT_ONCE:
            await store.commit(batches[shard])
            batches[shard], sizes[shard] = Transaction(shard), 0
    for batch in batches:
        if batch.writes:
            await store.commit(batch)
