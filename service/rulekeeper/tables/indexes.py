"""Where a table is filed. Its entries follow from its record, and change in the same commit."""

from rulekeeper.storage.v1.tables_pb2 import Moment, TableRecord
from rulekeeper.store.interface import Key, Transaction
from rulekeeper.store.timeline import dated
from rulekeeper.tables import clocks
from rulekeeper.tables.moments import bot_due, players_due
from rulekeeper.tables.table import Table
from rulekeeper.v1.tables_pb2 import PHASE_LOBBY

Entries = dict[str, str]
"""A table's member in each index that it is in, by the index's name."""

IDLE = "due:idle"
"""Tables with no clock running, by a time at which they were active: the last, or one before."""
DEADLINES = "due:clocks"
"""Tables with a clock running, by the service time at which it runs out."""
WORK = "due:work"
"""Tables at which the service owes something, by when it fell due or its claim lapses."""

_END_OF_TIME = 10**14 - 1


def of_kind(game: str = "", phase: int = 0) -> str:
    return f"tables:{game}:{phase}"


def labelled(name: str, value: str) -> str:
    return f"label:{name}={value}"


def seating(player_id: str) -> str:
    return f"player:{player_id}"


def waiting_for(player_id: str) -> str:
    return f"turn:{player_id}"


def owes_work(table: Table) -> bool:
    return WORK in _due_entries(table)


def refile(transaction: Transaction, old: Table | None, new: Table | None) -> None:
    """Add the writes that take a table from its old entries to its new ones."""
    before, after = _due_entries(old), _due_entries(new)
    if not (old and new and _is_listed_alike(old.moment, new.moment)):
        before, after = before | _listed_entries(old), after | _listed_entries(new)
    if before != after:
        for name, member in before.items() - after.items():
            transaction.remove(Key(transaction.shard, name), member)
        for name, member in after.items() - before.items():
            transaction.add(Key(transaction.shard, name), member)


def _is_listed_alike(old: Moment, new: Moment) -> bool:
    return old.phase == new.phase and (new.phase != PHASE_LOBBY or old.roster == new.roster)


def _listed_entries(table: Table | None) -> Entries:
    """The entries that change only with a table's phase and its players."""
    if table is None:
        return {}
    moment = table.moment
    lists = [
        of_kind(game, phase) for game in ("", moment.state.game) for phase in (0, moment.phase)
    ]
    lists += [labelled(name, value) for name, value in table.record.labels.items()]
    lists += map(seating, filter(None, [moment.roster.host_id, *moment.roster.player_ids]))
    return dict.fromkeys(lists, _newest_first(table.record))


def _due_entries(table: Table | None) -> Entries:
    """The entries that any move can change. They are worked out once for each table."""
    if table is None:
        return {}
    if table.due_entries is None:
        table.due_entries = _what_is_due(table.record)
    return table.due_entries


def _what_is_due(record: TableRecord) -> Entries:
    moment, entries = record.moment, {}
    if any(player_ids := moment.roster.player_ids[:]):
        for seat in players_due(moment):
            if player_id := player_ids[seat - 1]:
                entries[waiting_for(player_id)] = _newest_first(record)
    deadline = clocks.next_deadline(moment) if record.bank_ms else None
    if deadline is None:
        entries[IDLE] = dated(record.filed_active_time, record.id)
    else:
        entries[DEADLINES] = dated(deadline, record.id)
    if record.report or bot_due(record):
        entries[WORK] = dated(max(moment.update_time, record.search_claim_time), record.id)
    return entries


def _newest_first(record: TableRecord) -> str:
    return dated(_END_OF_TIME - record.create_time, record.id)
