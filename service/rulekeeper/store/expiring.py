"""Documents that are deleted at a set time."""

from typing import NamedTuple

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

_DELETED_AT_ONCE = 256
_PERIOD_SECONDS = 2.0


class ExpiringDocuments(NamedTuple):
    """One kind of them, with an index by expiry time. Their ids are ASCII."""

    kind: str

    @property
    def prefix(self) -> str:
        return f"{self.kind}:"

    def key(self, document_id: str) -> Key:
        return Key(shard_of(document_id), self.prefix + document_id)

    def expire_at(self, transaction: Transaction, document: Key, time: int) -> None:
        document_id = document.name.removeprefix(self.prefix)
        transaction.add(self._index(document.shard), dated(time, document_id))

    async def run_expiry(self, store: Store, now: WallClock) -> None:
        """Run until cancelled."""
        await run_on_every_shard(
            lambda shard: self.delete_expired(store, shard, now()), _PERIOD_SECONDS
        )

    async def delete_expired(self, store: Store, shard: int, now: int) -> None:
        index = self._index(shard)
        while expired := await store.members(index, before=sortable(now), limit=_DELETED_AT_ONCE):
            transaction = Transaction(shard)
            for member in expired:
                transaction.drop(self.key(subject_of(member)))
                transaction.remove(index, member)
            await store.commit(transaction)

    def _index(self, shard: int) -> Key:
        return Key(shard, f"due:{self.kind}s")
