"""Counts each player's revocations, and tells every replica of the latest ones."""

from rulekeeper.auth.table_tokens import hash_of
from rulekeeper.store.interface import (
    Key,
    Store,
    Transaction,
    WallClock,
    dated,
    shard_of,
    sortable,
    subject_of,
)

_COUNT = "count"
_RECENT = Key(0, "recent-revocations")
_RECENT_MS = 3_600_000
_MAX_READ_AT_ONCE = 10_000


def digest_of(player_id: str) -> str:
    """A count outlasts its player's erasure, so it is kept under a hash."""
    return hash_of(player_id).hex()


class Revocations:
    """A player token is good only while its player's count is what it was at its issue."""

    def __init__(self, store: Store, now: WallClock) -> None:
        self._store = store
        self._now = now

    async def count(self, player_id: str) -> int:
        [stored] = await self._store.read(_key(player_id), _COUNT)
        return int(stored or 0)

    async def add(self, player_id: str) -> None:
        key = _key(player_id)
        while True:
            [stored] = await self._store.read(key, _COUNT)
            transaction = Transaction(key.shard, even_if_full=True)
            transaction.expect(key, _COUNT, stored)
            transaction.put(key, _COUNT, b"%d" % (int(stored or 0) + 1))
            if await self._store.commit(transaction):
                return

    async def announce(self, player_id: str) -> None:
        """Have every replica check this player's streams again."""
        now, transaction = self._now(), Transaction(_RECENT.shard, even_if_full=True)
        before = sortable(now - _RECENT_MS)
        for old in await self._store.members(_RECENT, before=before, limit=_MAX_READ_AT_ONCE):
            transaction.remove(_RECENT, old)
        transaction.add(_RECENT, dated(now, digest_of(player_id)))
        await self._store.commit(transaction)

    async def announced_since(self, time: int) -> set[str]:
        """The digests of the players."""
        members = await self._store.members(_RECENT, after=sortable(time), limit=_MAX_READ_AT_ONCE)
        return set(map(subject_of, members))


def _key(player_id: str) -> Key:
    digest = digest_of(player_id)
    return Key(shard_of(digest), f"revocations:{digest}")
