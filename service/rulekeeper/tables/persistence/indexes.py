"""The secondary indexes of tables. Entries follow from a table's data, and change in its commit.

Some serve `ListTables`. The `due:` indexes are the queues of the background jobs.
"""

from rulekeeper.storage.v1.tables_pb2 import TableRecord
from rulekeeper.store.interface import Key, Transaction, dated, sortable
from rulekeeper.store.roles import ARCHIVE_PREFIX
from rulekeeper.tables.model import clocks
from rulekeeper.tables.model.seating import players_of
from rulekeeper.tables.model.state import is_finished, needs_work, people_to_move
from rulekeeper.v1.tables_pb2 import PHASE_ENDED

Entries = dict[str, str]
"""A table's member in each index that it is in, by the index's name."""

OPEN_TO_SPECTATORS = "spectators"

IDLE = "due:idle"
"""Tables with no clock running, by their last activity or by an earlier one."""
DEADLINES = "due:clocks"
"""Tables with a clock running, by the service time at which it runs out."""
WORK = "due:work"
"""Tables that need a bot's move or a report, by when that fell due or its lease ends."""
COPIED = "due:eviction"
"""Live tables whose copy in the archive is up to date. The archiver alone adds to it."""

FINISHED = f"{ARCHIVE_PREFIX}due:finished"
CANCELLED = f"{ARCHIVE_PREFIX}due:cancelled"
"""These two hold the archived tables, by when they ended."""

_END_OF_TIME = 10**14 - 1


def by_game_and_phase(game: str = "", phase: int = 0) -> str:
    return f"tables:{game}:{phase}"


def by_label(name: str, value: str) -> str:
    return f"label:{name}={value}"


def by_player(player_id: str) -> str:
    return f"player:{player_id}"


def by_former_player(player_id: str) -> str:
    return f"former:{player_id}"


def by_player_to_move(player_id: str) -> str:
    return f"turn:{player_id}"


def archived(listing: str) -> str:
    """The archive's counterpart of a listing that is not by phase or turn."""
    return ARCHIVE_PREFIX + listing


def update(transaction: Transaction, old: TableRecord | None, new: TableRecord | None) -> None:
    """Add the writes that take a live table from its old entries to its new ones."""
    if old and old.moment.phase == PHASE_ENDED:
        transaction.remove(Key(transaction.shard, COPIED), position_of(old))
    before = _entries_a_move_can_change(old) if old else {}
    after = _entries_a_move_can_change(new) if new else {}
    if not (old and new and _same_phase_and_players(old, new)):
        before |= _listing_entries(old) if old else {}
        after |= _listing_entries(new) if new else {}
    if before != after:
        _replace(transaction, before, after)


def update_archived(
    transaction: Transaction, old: TableRecord | None, new: TableRecord | None
) -> None:
    """The same for an archived table."""
    before, after = (_archived_entries(data) if data else {} for data in (old, new))
    _replace(transaction, before, after)


def position_of(data: TableRecord) -> str:
    """A table's member in every listing, live or archived, which puts the newest first.

    It also tells the table from any other that has had the same id.
    """
    return dated(_END_OF_TIME - data.create_time, data.id)


def position_at(create_time: int) -> str:
    """A bound that sorts after every table that was created later."""
    return sortable(_END_OF_TIME - create_time)


def _replace(transaction: Transaction, before: Entries, after: Entries) -> None:
    for name, member in before.items() - after.items():
        transaction.remove(Key(transaction.shard, name), member)
    for name, member in after.items() - before.items():
        transaction.add(Key(transaction.shard, name), member)


def _archived_entries(data: TableRecord) -> Entries:
    """Every archived table has ended, so none is listed by phase."""
    listings = _listing_entries(data, by_phase=False)
    entries = {archived(name): member for name, member in listings.items()}
    entries[FINISHED if is_finished(data.moment) else CANCELLED] = dated(data.active_time, data.id)
    return entries


def _same_phase_and_players(old: TableRecord, new: TableRecord) -> bool:
    return (
        old.moment.phase == new.moment.phase
        and old.moment.roster == new.moment.roster
        and len(old.former_player_ids) == len(new.former_player_ids)
    )


def _listing_entries(data: TableRecord, *, by_phase: bool = True) -> Entries:
    """The entries that change only with a table's phase and its players."""
    moment = data.moment
    games, phases = ("", moment.state.game), (0, moment.phase if by_phase else 0)
    names = [by_game_and_phase(game, phase) for game in games for phase in phases]
    names += [by_label(name, value) for name, value in data.labels.items()]
    names += map(by_player, players_of(moment.roster))
    names += map(by_former_player, data.former_player_ids)
    names += [OPEN_TO_SPECTATORS] * data.open_to_spectators
    return dict.fromkeys(names, position_of(data))


def _entries_a_move_can_change(data: TableRecord) -> Entries:
    moment, entries = data.moment, {}
    if any(player_ids := moment.roster.player_ids[:]):
        for seat in people_to_move(moment):
            if player_id := player_ids[seat - 1]:
                entries[by_player_to_move(player_id)] = position_of(data)
    deadline = clocks.next_deadline(moment) if data.bank_ms else None
    if deadline is None:
        entries[IDLE] = dated(data.filed_active_time, data.id)
    else:
        entries[DEADLINES] = dated(deadline, data.id)
    if needs_work(data):
        entries[WORK] = dated(max(moment.update_time, data.search_claim_time), data.id)
    return entries
