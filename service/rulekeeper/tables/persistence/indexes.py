"""The secondary indexes of tables. Entries follow from a table's data, and change in its commit.

Some serve `ListTables`. The three `due:` indexes are the queues of the background jobs.
"""

from rulekeeper.storage.v1.tables_pb2 import Moment, TableRecord
from rulekeeper.store.interface import Key, Transaction, dated
from rulekeeper.tables.model import clocks
from rulekeeper.tables.model.state import needs_work, people_to_move
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import PHASE_LOBBY

Entries = dict[str, str]
"""A table's member in each index that it is in, by the index's name."""

IDLE = "due:idle"
"""Tables with no clock running, by their last activity or by an earlier one."""
DEADLINES = "due:clocks"
"""Tables with a clock running, by the service time at which it runs out."""
WORK = "due:work"
"""Tables that need a bot's move or a report, by when that fell due or its lease ends."""

_END_OF_TIME = 10**14 - 1


def by_game_and_phase(game: str = "", phase: int = 0) -> str:
    return f"tables:{game}:{phase}"


def by_label(name: str, value: str) -> str:
    return f"label:{name}={value}"


def by_player(player_id: str) -> str:
    return f"player:{player_id}"


def by_player_to_move(player_id: str) -> str:
    return f"turn:{player_id}"


def update(transaction: Transaction, old: Table | None, new: Table | None) -> None:
    """Add the writes that take a table from its old entries to its new ones."""
    before = _entries_a_move_can_change(old.data) if old else {}
    after = _entries_a_move_can_change(new.data) if new else {}
    if not (old and new and _same_phase_and_players(old.moment, new.moment)):
        before |= _listing_entries(old.data) if old else {}
        after |= _listing_entries(new.data) if new else {}
    if before != after:
        for name, member in before.items() - after.items():
            transaction.remove(Key(transaction.shard, name), member)
        for name, member in after.items() - before.items():
            transaction.add(Key(transaction.shard, name), member)


def _same_phase_and_players(old: Moment, new: Moment) -> bool:
    return old.phase == new.phase and (new.phase != PHASE_LOBBY or old.roster == new.roster)


def _listing_entries(data: TableRecord) -> Entries:
    """The entries that change only with a table's phase and its players."""
    moment = data.moment
    games, phases = ("", moment.state.game), (0, moment.phase)
    names = [by_game_and_phase(game, phase) for game in games for phase in phases]
    names += [by_label(name, value) for name, value in data.labels.items()]
    names += map(by_player, filter(None, [moment.roster.host_id, *moment.roster.player_ids]))
    return dict.fromkeys(names, _newest_first(data))


def _entries_a_move_can_change(data: TableRecord) -> Entries:
    moment, entries = data.moment, {}
    if any(player_ids := moment.roster.player_ids[:]):
        for seat in people_to_move(moment):
            if player_id := player_ids[seat - 1]:
                entries[by_player_to_move(player_id)] = _newest_first(data)
    deadline = clocks.next_deadline(moment) if data.bank_ms else None
    if deadline is None:
        entries[IDLE] = dated(data.filed_active_time, data.id)
    else:
        entries[DEADLINES] = dated(deadline, data.id)
    if needs_work(data):
        entries[WORK] = dated(max(moment.update_time, data.search_claim_time), data.id)
    return entries


def _newest_first(data: TableRecord) -> str:
    return dated(_END_OF_TIME - data.create_time, data.id)
