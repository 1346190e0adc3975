"""Finds tables by game, phase, label and player."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rulekeeper.auth.callers import Backend, Caller
from rulekeeper.auth.permissions import acting_player
from rulekeeper.tables import limits, reasons
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.seating import players_of
from rulekeeper.tables.model.state import has_started, people_to_move
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence import indexes
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.v1.tables_pb2 import PHASE_ENDED, PHASE_LOBBY, ListTablesRequest, Phase
from rulekeeper.validation.fields import check_id
from rulekeeper.validation.reasons import BAD_VALUE

_MAX_TABLES_READ = 1000
_MIN_READ_AT_ONCE = 20


@dataclass(frozen=True)
class Filter:
    game: str
    phase: int
    labels: Mapping[str, str]
    player_id: str
    to_move: bool
    open_to_spectators: bool
    only_listed: bool
    """Whether lobbies with an invited seat are left out."""

    @property
    def narrowest_index(self) -> str:
        if self.player_id:
            index_of = indexes.by_player_to_move if self.to_move else indexes.by_player
            return index_of(self.player_id)
        if self.labels:
            return indexes.by_label(*min(self.labels.items()))
        if self.open_to_spectators:
            return indexes.OPEN_TO_SPECTATORS
        return indexes.by_game_and_phase(self.game, self.phase)

    @property
    def archive_index(self) -> str | None:
        """None if no ended table can match."""
        if self.to_move or self.phase not in (0, PHASE_ENDED):
            return None
        return indexes.archived(replace(self, phase=0).narrowest_index)

    def matches(self, table: Table) -> bool:
        moment = table.moment
        if self.player_id:
            seat = permissions.seat_of(table, self.player_id)
            if self.player_id not in players_of(moment.roster):
                return False
            if self.to_move and seat not in people_to_move(moment):
                return False
        return (
            self.game in ("", moment.state.game)
            and self.phase in (0, moment.phase)
            and (table.data.open_to_spectators or not self.open_to_spectators)
            and not (self.only_listed and table.data.private and not has_started(moment))
            and all(table.data.labels.get(name) == value for name, value in self.labels.items())
        )


def filter_for(request: ListTablesRequest, caller: Caller) -> Filter:
    """Check a caller's filters. A player may see only public tables and their own."""
    if request.game:
        check_id("game", request.game)
    limits.check_labels(request.labels)
    if request.phase not in Phase.values():
        raise BAD_VALUE(field="phase", value=request.phase)
    player_id = ""
    if request.player_id or request.to_move:
        player_id = acting_player(caller, request.player_id)
    is_public = not (player_id or isinstance(caller, Backend))
    if is_public and request.phase != PHASE_LOBBY and not request.open_to_spectators:
        raise reasons.LISTING_TOO_WIDE()
    return Filter(
        request.game,
        request.phase,
        dict(sorted(request.labels.items())),
        player_id,
        request.to_move,
        request.open_to_spectators,
        only_listed=is_public,
    )


async def list_tables(
    repository: TableRepository, wanted: Filter, after: str, page_size: int
) -> tuple[list[Table], str]:
    """Return a page, newest first, and the position to go on from, which is empty at the end.

    The work is bounded, so a filter that few tables pass may give a short page.
    """
    batch = max(page_size + 1, _MIN_READ_AT_ONCE)
    page: list[Table] = []
    for _ in range(_MAX_TABLES_READ // batch):
        listed = await repository.listed(wanted.narrowest_index, wanted.archive_index, after, batch)
        for position, table in listed.items():
            if table and wanted.matches(table):
                if len(page) == page_size:
                    return page, after
                page.append(table)
            after = position
        if len(listed) < batch:
            return page, ""
    return page, after
