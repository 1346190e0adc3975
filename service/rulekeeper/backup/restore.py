"""Puts a backup into the stores, and rebuilds their indexes.

No transaction is large enough for that. So the whole file is checked before the first write,
and a marker in each store keeps servers from starting until the last write has been read back.
"""

import asyncio
from collections.abc import Iterator
from typing import NamedTuple

from rulekeeper.backup import contents
from rulekeeper.backup.entries import BackupError, Digest, Entry, in_batches, read_document
from rulekeeper.backup.files import Reader
from rulekeeper.backup.writing import BatchWriter
from rulekeeper.reputation.repository import ProfileRepository
from rulekeeper.reputation.thumbs import Thumbs
from rulekeeper.store import pairing
from rulekeeper.store.interface import Fault, Key, Shape, Step, Store, Verb
from rulekeeper.store.pairing import DATABASE, RESTORING
from rulekeeper.store.roles import Stores
from rulekeeper.tables.persistence.archive import Archive

_DIGEST = "digest"
_TABLES = "tables"


class Restored(NamedTuple):
    keys: int
    tables: bool
    replaced: int
    """How many keys were deleted first."""


class Restore:
    """Verifies a whole backup when it is made, and can then write it into stores of any kind."""

    def __init__(self, backup: Reader, *, tables: bool) -> None:
        self._backup = backup
        self._tables = tables and backup.header.tables
        self._digest = Digest()
        for entry in self._entries():
            self._digest.add(entry)

    async def into(self, stores: Stores, *, replace: bool) -> Restored:
        for store in stores.each:
            if (error := (await store.status()).error) and error.fault is not Fault.FULL:
                raise error
        markers = [await store.read_all(RESTORING) for store in stores.each]
        signature = str(self._digest).encode()
        # Tables that an earlier attempt left half written must go, whatever this one brings.
        clear_tables = self._tables or any(marker.get(_TABLES) for marker in markers)
        if not clear_tables:
            await pairing.require_no_table_hidden(stores)
        old = {store: await _keys_in(store, tables=clear_tables) for store in stores.each}
        for store, marker in zip(stores.each, markers, strict=True):
            if old[store] and not replace and marker.get(_DIGEST) != signature:
                raise BackupError(
                    f"{store.description} already holds data, so nothing was restored:"
                    " back it up, and pass --replace to discard it"
                )

        writers = {store: BatchWriter(store) for store in stores.each}
        for writer in writers.values():
            await writer.add(Step(Verb.PUT, RESTORING, _DIGEST, signature))
            await writer.add(Step(Verb.PUT, RESTORING, _TABLES, b"1" if clear_tables else b""))
            await writer.flush()
        for store, writer in writers.items():
            if clear_tables:  # the database gets a new id, so that any other Redis is refused
                await writer.add(Step(Verb.DROP, DATABASE))
            await _clear(writer, old[store])
        await self._write(stores, writers)
        await self._verify(stores)
        await self._index_thumbs(stores.lasting)
        await pairing.pair(stores)
        for writer in writers.values():
            await writer.add(Step(Verb.DROP, RESTORING))
            await writer.flush()
        return Restored(self._digest.keys, self._tables, sum(map(len, old.values())))

    def _entries(self) -> Iterator[Entry]:
        for entry in self._backup.entries():
            shape = Shape.DOCUMENT if entry.fields else Shape.INDEX
            if contents.is_saved(entry.key, shape, tables=self._tables):
                yield entry

    async def _write(self, stores: Stores, writers: dict[Store, BatchWriter]) -> None:
        for entry in self._entries():
            key, writer = entry.key, writers[stores.holder_of(entry.key)]
            for field, value in entry.fields.items():
                await writer.add(Step(Verb.PUT, key, field, value))
            for member in entry.members:
                await writer.add(Step(Verb.ADD, key, member))
            for transaction in contents.derived_from(entry):
                await writer.add_all(transaction)
        await asyncio.gather(*(writer.flush() for writer in writers.values()))

    async def _verify(self, stores: Stores) -> None:
        async def read(found: tuple[Key, Shape]) -> Entry | None:
            key, shape = found
            store = stores.holder_of(key)
            if shape is Shape.DOCUMENT:
                return await read_document(store, key)
            return Entry.of(key, members) if (members := await store.all_members(key)) else None

        digest = Digest()
        for store in stores.each:
            keys = (await _keys_in(store, tables=self._tables)).items()
            saved = [each for each in keys if contents.is_saved(*each, tables=self._tables)]
            async for entry in in_batches(read, saved):
                digest.add(entry)
        if digest != self._digest:
            raise BackupError(
                "the store changed during the restore: stop every replica, and run it again"
            )

    async def _index_thumbs(self, store: Store) -> None:
        thumbs = Thumbs(ProfileRepository(store))
        profiles = filter(None, map(contents.profile_in, self._entries()))
        async for _ in in_batches(thumbs.index_received, profiles):
            pass


async def _keys_in(store: Store, *, tables: bool) -> dict[Key, Shape]:
    return {
        key: shape
        for shape in Shape
        for prefix in ([""] if tables else contents.NOT_TABLES)
        async for key in store.walk(shape, prefix)
        if key not in (RESTORING, DATABASE)
    }


async def _clear(writer: BatchWriter, keys: dict[Key, Shape]) -> None:
    for key in keys:
        is_archived = key.name.startswith(Archive.prefix)
        rows = {key.name.removeprefix(Archive.prefix): None} if is_archived else {}
        await writer.add(Step(Verb.DROP, key), rows)
    await writer.flush()
