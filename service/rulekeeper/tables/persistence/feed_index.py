"""How the change feed is kept in the live store.

Each new version moves its table to the end of its shard's index, and of an index for each of its
players. The store gives out the positions, so they follow commit order. A position is never less
than its commit's time in microseconds, which tells its age.
"""

from collections.abc import Iterable
from functools import lru_cache

from rulekeeper.auth.table_tokens import hash_of
from rulekeeper.storage.v1.tables_pb2 import FeedEnding, TableRecord
from rulekeeper.store.interface import SHARDS, Key, Transaction
from rulekeeper.tables.model.seating import players_of
from rulekeeper.tables.model.state import etag_of
from rulekeeper.v1.tables_pb2 import PHASE_LOBBY

PREFIX = "feed:"
POSITIONS = [Key(shard, f"{PREFIX}positions") for shard in SHARDS]
"""By shard, the document of each table's position, and of its `FeedEnding` if it has one."""
EVERYONE = [Key(shard, f"{PREFIX}all") for shard in SHARDS]
DROPPED = [Key(shard, f"{PREFIX}dropped") for shard in SHARDS]
"""The notices that a lobby is no longer some player's. Each is in that player's index too."""

POSITIONS_PER_MS = 1000

_NOTICE_FOR = "~"


def reader_of(player_id: str) -> bytes:
    """The feed knows players only by hashes, so it holds nothing to erase."""
    return hash_of(player_id)[:12]


def readers_index(shard: int, reader: bytes) -> Key:
    return Key(shard, f"{PREFIX}{reader.hex()}")


@lru_cache(maxsize=1 << 14)
def players_index(shard: int, player_id: str) -> Key:
    return readers_index(shard, reader_of(player_id))


def ending_field(table_id: str) -> str:
    return f"{table_id}:ending"


def split(subject: str) -> tuple[str, bytes]:
    """A member's table id and, if it is a notice, its one reader."""
    table_id, _, reader = subject.partition(_NOTICE_FOR)
    return table_id, bytes.fromhex(reader)


def add_change(transaction: Transaction, old: TableRecord, new: TableRecord, now: int) -> None:
    shard, before, players = transaction.shard, old.moment, players_of(new.moment.roster)
    indexes = [EVERYONE[shard], *[players_index(shard, player_id) for player_id in players]]
    transaction.stamp(POSITIONS[shard], new.id, now * POSITIONS_PER_MS, indexes)
    if before.phase == PHASE_LOBBY:
        dropped = players_of(before.roster) - players
        for player_id in dropped:
            transaction.unstamp(players_index(shard, player_id))
        for player_id in dropped:
            notice = f"{new.id}{_NOTICE_FOR}{reader_of(player_id).hex()}"
            indexes = [DROPPED[shard], players_index(shard, player_id)]
            transaction.stamp(POSITIONS[shard], notice, now * POSITIONS_PER_MS, indexes)
    if not before.version:  # a deleted table may have had this id
        transaction.unset(POSITIONS[shard], ending_field(new.id))


def add_ending(transaction: Transaction, data: TableRecord) -> None:
    """For a table that leaves the live store: what to show if it is deleted, and to clean up."""
    moment = data.moment
    ending = FeedEnding(readers=sorted(map(reader_of, players_of(moment.roster))))
    ending.table.game, ending.table.etag = moment.state.game, etag_of(moment)
    ending.table.version, ending.table.end_reason = moment.version, moment.end_reason
    key = POSITIONS[transaction.shard]
    transaction.put(key, ending_field(data.id), ending.SerializeToString())


def remove(transaction: Transaction, member: str, readers: Iterable[bytes]) -> None:
    """Forget a notice, or a table that has left the live store, unless it has changed since."""
    shard = transaction.shard
    position, _, subject = member.partition(":")
    transaction.expect(POSITIONS[shard], subject, position.encode())
    for index in (EVERYONE[shard], DROPPED[shard], *(readers_index(shard, r) for r in readers)):
        transaction.remove(index, member)
    for field in (subject, ending_field(subject)):
        transaction.unset(POSITIONS[shard], field)
