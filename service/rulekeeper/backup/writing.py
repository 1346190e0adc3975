"""Writes much to a store, in transactions large enough to be quick and too small to stall it."""

from collections.abc import Mapping

from rulekeeper.store.interface import SHARDS, GameRow, Step, Store, Transaction

_MAX_WRITES_AT_ONCE = 1000
_MAX_BYTES_AT_ONCE = 1 << 20


class BatchWriter:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._batches = [Transaction(shard) for shard in SHARDS]
        self._sizes = [0] * len(SHARDS)

    async def add(self, step: Step, game_rows: Mapping[str, GameRow | None] | None = None) -> None:
        shard = step.key.shard
        batch = self._batches[shard]
        batch.writes.append(step)
        batch.game_rows.update(game_rows or {})
        self._sizes[shard] += len(step.value)
        if len(batch.writes) >= _MAX_WRITES_AT_ONCE or self._sizes[shard] > _MAX_BYTES_AT_ONCE:
            await self._commit(shard)

    async def add_all(self, transaction: Transaction) -> None:
        for step in transaction.writes:
            await self.add(step, transaction.game_rows)

    async def flush(self) -> None:
        for shard in SHARDS:
            await self._commit(shard)

    async def _commit(self, shard: int) -> None:
        if self._batches[shard].writes:
            await self._store.commit(self._batches[shard])
            self._batches[shard], self._sizes[shard] = Transaction(shard), 0
