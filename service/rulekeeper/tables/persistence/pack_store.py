"""Keeps each pack in the store for as long as a table uses it.

Editing or removing a pack file therefore cannot break a game in progress. Each shard has
its own copy, so that a table and its pack are written and dropped in one transaction.
"""

from typing import Any

from cachetools import LRUCache

from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.registry import Registry
from rulekeeper.store.interface import Key, Store, Transaction
from rulekeeper.v1 import pack_pb2
from rulekeeper.v1.game_pb2 import GameState

_CONTENT = "content"
_KEPT = "kept"
_MAX_CACHED = 32


class PackStore:
    """Content-addressed and reference-counted: a pack goes with the last table that uses it."""

    def __init__(self, store: Store, registry: Registry) -> None:
        self._store = store
        self._formats = {game.id: game.pack_format for game in registry.games}
        self._installed = {
            pack.digest: pack for game in registry.games for pack in registry.packs(game)
        }
        self._cache: LRUCache[str, Pack[Any]] = LRUCache(_MAX_CACHED)

    async def find(self, shard: int, state: GameState) -> Pack[Any] | None:
        """The pack that a stored state names. If it is missing, opening the state will say so."""
        digest = state.pack.digest
        pack_format = self._formats.get(state.game)
        if not digest or not pack_format:
            return None
        if pack := self._installed.get(digest) or self._cache.get(digest):
            return pack
        [stored] = await self._store.read(_document(shard, digest), _CONTENT)
        if stored is None:
            return None
        pack = self._cache[digest] = Pack(pack_pb2.Pack.FromString(stored), pack_format)
        return pack

    async def retain(self, transaction: Transaction, pack: Pack[Any], table_id: str) -> None:
        document = _document(transaction.shard, pack.digest)
        [kept] = await self._store.read(document, _KEPT)
        if kept:
            transaction.expect(document, _KEPT, kept)
        else:
            transaction.put(document, _CONTENT, pack.content.SerializeToString())
            transaction.put(document, _KEPT, b"1")
        transaction.add(_users(transaction.shard, pack.digest), table_id)

    def release(self, transaction: Transaction, digest: str, table_id: str) -> None:
        users = _users(transaction.shard, digest)
        transaction.remove(users, table_id)
        transaction.drop_if_unused(_document(transaction.shard, digest), users)


def _document(shard: int, digest: str) -> Key:
    return Key(shard, f"pack:{digest}")


def _users(shard: int, digest: str) -> Key:
    return Key(shard, f"pack-users:{digest}")
