"""Reads a store as entries, each of which is a key with all that it holds."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rulekeeper.store.interface import SHARDS, Key, Shape, Store

PERMANENT_PREFIXES = ("reputation:", "translation:")
"""The prefixes of the keys that never expire. All others count as belonging to tables."""

RESTORING = Key(0, "restoring")
"""A marker that exists from a restore's first write to its last, and is no part of the data."""

_KEYS_READ_AT_ONCE = 32
_MEMBERS_READ_AT_ONCE = 10_000


class BackupError(Exception):
    """A backup or a restore cannot be made. The message is for the operator."""


class Entry(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, ser_json_bytes="base64", val_json_bytes="base64"
    )

    shard: Annotated[int, Field(ge=SHARDS[0], le=SHARDS[-1])]
    name: str
    fields: dict[str, bytes] = {}
    members: list[str] = []

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if bool(self.fields) == bool(self.members):
            raise ValueError("a key holds either fields or members")
        return self

    @property
    def key(self) -> Key:
        return Key(self.shard, self.name)


@dataclass
class Digest:
    """A checksum of a set of entries, which does not depend on their order."""

    keys: int = 0
    total: int = 0

    def add(self, entry: Entry) -> None:
        parts = [str(entry.key).encode(), b"document" if entry.fields else b"index"]
        for field, value in sorted(entry.fields.items()):
            parts += (field.encode(), value)
        parts += (member.encode() for member in entry.members)
        digest = sha256(b"".join(b"%d:%b" % (len(part), part) for part in parts)).digest()
        self.keys += 1
        self.total = (self.total + int.from_bytes(digest)) % 2**256

    def __str__(self) -> str:
        return f"{self.total:064x}"


def is_wanted(key: Key, *, tables: bool) -> bool:
    return key != RESTORING and (tables or key.name.startswith(PERMANENT_PREFIXES))


async def keys_in(store: Store, *, tables: bool) -> AsyncIterator[tuple[Key, Shape]]:
    for shape in Shape:
        async for key in store.walk(shape):
            if is_wanted(key, tables=tables):
                yield key, shape


async def entries_in(store: Store, *, tables: bool) -> AsyncIterator[Entry]:
    batch = []
    async for key_and_shape in keys_in(store, tables=tables):
        batch.append(key_and_shape)
        if len(batch) == _KEYS_READ_AT_ONCE:
            for entry in await _read_each(store, batch):
                yield entry
            batch.clear()
    for entry in await _read_each(store, batch):
        yield entry


async def digest_of(store: Store, *, tables: bool) -> Digest:
    digest = Digest()
    async for entry in entries_in(store, tables=tables):
        digest.add(entry)
    return digest


async def _read_each(store: Store, keys: list[tuple[Key, Shape]]) -> list[Entry]:
    """Leaves out any key that has gone since it was listed."""
    found = await asyncio.gather(*(_read(store, key, shape) for key, shape in keys))
    return [entry for entry in found if entry]


async def _read(store: Store, key: Key, shape: Shape) -> Entry | None:
    if shape is Shape.DOCUMENT:
        fields = dict(await store.read_all(key))
        return Entry(shard=key.shard, name=key.name, fields=fields) if fields else None
    members: list[str] = []
    while True:
        after = members[-1] if members else ""
        page = await store.members(key, after=after, limit=_MEMBERS_READ_AT_ONCE)
        members += page
        if len(page) < _MEMBERS_READ_AT_ONCE:
            return Entry(shard=key.shard, name=key.name, members=members) if members else None
