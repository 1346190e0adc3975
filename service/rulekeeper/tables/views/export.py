"""Exports a table's game as states, moves and a record, which RulesService can take."""

from dataclasses import replace
from typing import NamedTuple

from rulekeeper.auth.callers import Backend, Caller
from rulekeeper.auth.permissions import require_backend
from rulekeeper.records.headers import header_for
from rulekeeper.records.record import Forfeit, Record, Step, WrittenMove
from rulekeeper.storage.v1.tables_pb2 import LogEntry
from rulekeeper.tables import reasons
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.state import forfeited, is_finished
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.views.deals import was_dealt_at_random
from rulekeeper.v1.game_pb2 import GameState, Move

_VERSIONS_READ_AT_ONCE = 128


class History(NamedTuple):
    initial_state: GameState | None
    state: GameState | None
    """Both are None for a caller who may not know the deal."""
    moves: list[Move]
    """Those that were not taken back."""
    record: Record


async def history_of(repository: TableRepository, table: Table, caller: Caller) -> History:
    """A game with no result could be resumed from its state, so only a backend may export it."""
    permissions.callers_seat(table, caller)
    moment = table.moment
    if not is_finished(moment):
        require_backend(caller)

    log = range(1, moment.version + 1)
    standing = _StandingMoves()
    for start in range(0, len(log), _VERSIONS_READ_AT_ONCE):
        for version in await repository.versions(
            table, log[start : start + _VERSIONS_READ_AT_ONCE]
        ):
            standing.follow(version.entry)
    if len(standing.moves) != moment.move_count:
        raise reasons.TABLE_BUSY()  # a failover took part of the log while it was being read

    first = await repository.version(table, table.data.deal_version or 1)
    record = replace(
        header_for(first.match, table.data.options),
        player_ids={seat: name for seat, name in enumerate(moment.roster.player_ids, 1) if name},
        bots=dict(sorted(moment.bots.items())),
        steps=standing.steps(),
    )
    if is_finished(moment):
        scores = [table.match.total(seat) for seat in table.match.seats]
        record = replace(record, winners=list(moment.winners), scores=scores)
    if isinstance(caller, Backend) or await was_dealt_at_random(repository, table, first.moment):
        return History(first.moment.state, moment.state, standing.moves, record)
    # Tables that are still being played may share a deal that the backend chose.
    return History(None, None, standing.moves, replace(record, seed=None, key=None, state=None))


class _StandingMoves:
    """The moves and forfeits in a log that have not been taken back.

    An undo takes moves back, but never a forfeit.
    """

    def __init__(self) -> None:
        self.moves: list[Move] = []
        self._forfeits: dict[Forfeit, int] = {}
        """How many moves come before each."""

    def follow(self, entry: LogEntry) -> None:
        moment = entry.moment
        if entry.HasField("move"):
            self.moves.append(Move(seat=entry.move.seat, notation=entry.move.notation))
        del self.moves[moment.move_count :]
        for seat in forfeited(moment):
            forfeit = Forfeit(seat, expelled=seat in moment.expelled)
            played = len(self.moves)
            self._forfeits[forfeit] = min(played, self._forfeits.get(forfeit, played))

    def steps(self) -> list[Step]:
        steps: list[Step] = [WrittenMove(move.seat, move.notation) for move in self.moves]
        for forfeit, place in reversed(self._forfeits.items()):
            steps.insert(place, forfeit)
        return steps
