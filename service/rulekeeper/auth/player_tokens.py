"""Expiring tokens that act as one player."""

import os
import re

from rulekeeper.auth.callers import Player
from rulekeeper.auth.reasons import TOKEN_EXPIRED
from rulekeeper.auth.table_tokens import base32, hash_of
from rulekeeper.storage.v1.tables_pb2 import PlayerGrant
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
from rulekeeper.store.periodic import run_on_every_shard

PLAYER_TOKEN = re.compile(r"rkp_[a-z2-7]{32}")

_GRANT = "grant"
_DELETED_AT_ONCE = 256
_EXPIRY_PERIOD_SECONDS = 2.0


class PlayerTokens:
    """Issues opaque bearer tokens. The store keeps what each allows, under its hash."""

    def __init__(self, store: Store, now: WallClock) -> None:
        self._store = store
        self._now = now

    async def issue(
        self,
        player_id: str,
        lifetime_ms: int,
        *,
        may_translate: bool = False,
        may_translate_secrets: bool = False,
    ) -> Player:
        token = f"rkp_{base32(os.urandom(20))}"
        grant = PlayerGrant(
            player_id=player_id,
            expire_time=self._now() + lifetime_ms,
            may_translate=may_translate or may_translate_secrets,
            may_translate_secrets=may_translate_secrets,
        )
        digest = hash_of(token).hex()
        transaction = Transaction(shard_of(digest))
        transaction.put(_key(digest), _GRANT, grant.SerializeToString())
        transaction.add(_expiries(transaction.shard), dated(grant.expire_time, digest))
        await self._store.commit(transaction)
        return _holder(token, grant)

    async def holder_of(self, token: str) -> Player:
        [stored] = await self._store.read(_key(hash_of(token).hex()), _GRANT)
        grant = PlayerGrant.FromString(stored or b"")
        # An expired token is soon deleted, so an unknown one has most likely expired.
        if grant.expire_time <= self._now():
            raise TOKEN_EXPIRED()
        return _holder(token, grant)

    async def run(self) -> None:
        """Delete tokens as they expire, until cancelled."""
        await run_on_every_shard(self.delete_expired, _EXPIRY_PERIOD_SECONDS)

    async def delete_expired(self, shard: int) -> None:
        index = _expiries(shard)
        before = sortable(self._now())
        while expired := await self._store.members(index, before=before, limit=_DELETED_AT_ONCE):
            transaction = Transaction(shard)
            for member in expired:
                transaction.drop(_key(subject_of(member)))
                transaction.remove(index, member)
            await self._store.commit(transaction)


def _holder(token: str, grant: PlayerGrant) -> Player:
    return Player(
        token, grant.player_id, grant.expire_time, grant.may_translate, grant.may_translate_secrets
    )


def _key(digest: str) -> Key:
    return Key(shard_of(digest), f"player-token:{digest}")


def _expiries(shard: int) -> Key:
    return Key(shard, "due:player-tokens")
