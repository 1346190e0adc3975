"""Reads a page of the change feed."""

import asyncio
from collections.abc import Sequence
from heapq import merge
from itertools import islice
from typing import NamedTuple

from rulekeeper.engine.catalogue import Voice
from rulekeeper.storage.v1.tables_pb2 import FeedEnding
from rulekeeper.store.interface import SHARDS, Key, WallClock, shard_of, subject_of
from rulekeeper.tables import reasons
from rulekeeper.tables.feed.cursor import Cursor
from rulekeeper.tables.model.seating import players_of
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence import feed_index
from rulekeeper.tables.persistence.feed_index import POSITIONS, POSITIONS_PER_MS
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.views.presenter import Presenter
from rulekeeper.v1 import tables_pb2 as pb

_MAX_ROUNDS_WITHOUT_PROGRESS = 50
_MAX_PAGE_BYTES = 1 << 20
"""A class's table is large, and gRPC clients refuse a message of over 4 MiB."""
_SETTLED_MS = 60_000
"""No failover takes back a change that is this old."""


class _Change(NamedTuple):
    """A member of the feed, with what was found of its table, in this order."""

    position: int
    subject: str
    table_id: str
    table: Table | None
    latest_position: bytes | None
    ending: bytes | None

    @property
    def is_current(self) -> bool:
        """If not, the table has changed again, and comes later in the feed."""
        return self.position == int(self.latest_position or 0)


class FeedReader:
    """A cursor only passes changes that no failover can take back, so no position is reused."""

    def __init__(self, repository: TableRepository, presenter: Presenter, now: WallClock) -> None:
        self._repository = repository
        self._store = repository.live.store
        self._presenter = presenter
        self._now = now

    async def page(self, player_id: str, cursor: Cursor, size: int, voice: Voice) -> list[pb.Table]:
        """Move a cursor on, and return the tables that it has passed. Empty means caught up."""
        cursor.require_recent(self._now())
        rounds_without_progress = 0
        while rounds_without_progress < _MAX_ROUNDS_WITHOUT_PROGRESS:
            started, members = self._now(), await self._members_after(cursor, player_id, size)
            by_shard = [[each for each in members if _shard(each) == shard] for shard in SHARDS]
            passed = await asyncio.gather(*map(self._settled, filter(None, by_shard)))
            changes = sorted((each for one in passed for each in one), key=lambda each: each[:2])
            tables, page_bytes = [], 0
            for change in changes:
                cursor.positions[shard_of(change.table_id)] = change.position
                if table := await self._shown(change, player_id, cursor, voice):
                    tables.append(table)
                    page_bytes += table.ByteSize()
                if page_bytes > _MAX_PAGE_BYTES:
                    return tables

            if len(changes) == len(members):
                is_last = len(members) < size
                cursor.note_complete(
                    started if is_last else changes[-1].position // POSITIONS_PER_MS
                )
            if tables or not members:
                return tables
            rounds_without_progress += not changes
        raise reasons.TABLE_BUSY()

    async def _members_after(self, cursor: Cursor, player_id: str, size: int) -> list[str]:
        async def of_shard(shard: int, epoch: bytes | None, last: bytes | None) -> Sequence[str]:
            cursor.follow_epoch(shard, epoch)
            if int(last or 0) <= cursor.positions[shard]:
                return []
            index = feed_index.EVERYONE[shard]
            if player_id:
                index = feed_index.players_index(shard, player_id)
            after = f"{cursor.positions[shard]:017d};"
            return await self._store.members(index, after=after, limit=size)

        heads = await self._store.read_each(POSITIONS, "epoch", "last")
        by_shard = await asyncio.gather(*(of_shard(n, *head) for n, head in enumerate(heads)))
        return list(islice(merge(*by_shard), size))

    async def _settled(self, members: list[str]) -> list[_Change]:
        """Read one shard's changes, and keep those up to the last that can be confirmed."""
        key, subjects = POSITIONS[_shard(members[0])], list(map(subject_of, members))
        table_ids = [feed_index.split(subject)[0] for subject in subjects]
        found = await asyncio.gather(*map(self._repository.find, table_ids))
        # A position that is unchanged after its table was read is that version's.
        latest, endings = await asyncio.gather(
            self._store.read(key, *subjects),
            self._store.read(key, *map(feed_index.ending_field, subjects)),
        )
        positions = [int(member.partition(":")[0]) for member in members]
        tables = [table for table, _ in found]
        changes = list(map(_Change, positions, subjects, table_ids, tables, latest, endings))
        while changes and not await self._confirm(key, changes[-1]):
            changes.pop()
        return changes

    async def _confirm(self, positions: Key, change: _Change) -> bool:
        is_missing = int(change.latest_position or 0) < change.position
        is_recent = change.position > (self._now() - _SETTLED_MS) * POSITIONS_PER_MS
        if is_missing and is_recent:
            return False  # a failover has just taken it back
        return await self._store.confirm(positions, change.subject, change.latest_position)

    async def _shown(
        self, change: _Change, player_id: str, cursor: Cursor, voice: Voice
    ) -> pb.Table | None:
        if not change.is_current:
            return None
        table, is_notice = change.table, change.subject != change.table_id
        if table and (not player_id or player_id in players_of(table.moment.roster)):
            return None if is_notice else await self._presenter.current_with_scores(table, voice)
        if change.position < cursor.start_time * POSITIONS_PER_MS:
            return None  # a reader who began later has never heard of this table
        if is_notice:
            return pb.Table(id=change.table_id)
        if table or not change.ending:
            return None
        deleted = FeedEnding.FromString(change.ending).table
        deleted.id, deleted.phase, deleted.status.over = change.table_id, pb.PHASE_ENDED, True
        return deleted


def _shard(member: str) -> int:
    return shard_of(feed_index.split(subject_of(member))[0])
