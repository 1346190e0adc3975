"""Counts tables, for the metrics."""

import asyncio
from typing import NamedTuple

from rulekeeper.store.interface import SHARDS, Key
from rulekeeper.store.roles import Stores
from rulekeeper.tables.persistence import indexes
from rulekeeper.v1.tables_pb2 import PHASE_ENDED, PHASE_LOBBY, PHASE_PLAYING


class LiveCounts(NamedTuple):
    lobby: int
    playing: int
    awaiting_archive: int


class Census(NamedTuple):
    stores: Stores

    async def live(self) -> LiveCounts:
        phases = (PHASE_LOBBY, PHASE_PLAYING, PHASE_ENDED)
        names = [*(indexes.by_game_and_phase(phase=phase) for phase in phases), indexes.COPIED]
        lobby, playing, ended, archived = await asyncio.gather(*map(self._count, names))
        return LiveCounts(lobby, playing, max(0, ended - archived))

    async def archived(self) -> int:
        """In SQL this reads an entry for each table, so one shard is counted at a time."""
        name = indexes.archived(indexes.by_game_and_phase())
        return sum([await self.stores.lasting.count(Key(shard, name)) for shard in SHARDS])

    async def _count(self, name: str) -> int:
        counts = (self.stores.live.count(Key(shard, name)) for shard in SHARDS)
        return sum(await asyncio.gather(*counts))
