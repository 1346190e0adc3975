"""The entries of a backup, each of which is a key with all that it holds."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rulekeeper.store.interface import SHARDS, Content, Key, Store

T = TypeVar("T")
R = TypeVar("R")

_READ_AT_ONCE = 32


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

    @classmethod
    def of(cls, key: Key, content: Content) -> Self:
        if isinstance(content, Mapping):
            return cls(shard=key.shard, name=key.name, fields=dict(content))
        return cls(shard=key.shard, name=key.name, members=list(content))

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


async def read_document(store: Store, key: Key) -> Entry | None:
    fields = await store.read_all(key)
    return Entry.of(key, fields) if fields else None


async def in_batches(
    work: Callable[[T], Awaitable[R | None]], items: Iterable[T]
) -> AsyncIterator[R]:
    """Work on a few items at once, and yield the results that are not None, in order."""
    remaining = iter(items)
    while batch := list(islice(remaining, _READ_AT_ONCE)):
        for result in await asyncio.gather(*map(work, batch)):
            if result is not None:
                yield result
