"""Takes an ended game to its players' profiles, exactly once.

No transaction covers a table and a profile, so the table owes the work in two stages. While
the report is due, each profile counts the game and marks it as counted. Once all have, the
marks are cleared. Any replica can take over at any point, and nothing is left behind.
"""

from dataclasses import dataclass

from rulekeeper.storage.v1.tables_pb2 import (
    REPORT_COUNTED,
    REPORT_DUE,
    REPORT_UNSPECIFIED,
    Report,
)
from rulekeeper.tables.archive import Archive
from rulekeeper.tables.callers import Backend
from rulekeeper.tables.command import Chore
from rulekeeper.tables.community import Community
from rulekeeper.tables.desk import Desk
from rulekeeper.tables.draft import Draft
from rulekeeper.tables.table import Table


@dataclass(frozen=True)
class _Advance(Chore):
    game_id: str
    done: Report
    following: Report

    even_if_full = True

    async def apply(self, draft: Draft) -> None:
        if _is_at(draft.before, self.game_id, self.done):
            draft.record.report = self.following


@dataclass
class Reporter:
    archive: Archive
    desk: Desk
    community: Community

    async def report(self, table: Table) -> None:
        """Do whatever is left of a table's report."""
        game_id = _game_id(table)
        seats = {name: seat for seat, name in enumerate(table.moment.roster.player_ids, 1) if name}
        if _is_at(table, game_id, REPORT_DUE):
            for player_id in seats:
                await self._count(table, player_id, seats)
            table = await self._advance(table, REPORT_DUE, REPORT_COUNTED)
        if _is_at(table, game_id, REPORT_COUNTED) and await self._is_surely_at(
            table, REPORT_COUNTED
        ):
            for player_id in seats:
                await self.community.unmark_game(game_id, player_id)
            await self._advance(table, REPORT_COUNTED, REPORT_UNSPECIFIED)

    async def _count(self, table: Table, player_id: str, seats: dict[str, int]) -> None:
        game_id, seat = _game_id(table), seats[player_id]
        await self.community.count_game(
            game_id,
            player_id,
            [name for name in seats if name != player_id],
            finished=seat not in (*table.moment.expelled, *table.record.absent),
            late=seat in table.moment.late,
            still_due=lambda: self._is_surely_at(table, REPORT_DUE),
        )

    async def _is_surely_at(self, table: Table, stage: Report) -> bool:
        """A profile can fail over apart from its table, so act only on what cannot be lost."""
        while True:
            present, _ = await self.archive.find(table.id)
            if present is None or await self.archive.confirm(present):
                return present is not None and _is_at(present, _game_id(table), stage)

    async def _advance(self, table: Table, done: Report, following: Report) -> Table:
        command = _Advance(_game_id(table), done, following)
        return (await self.desk.run(table.id, command, Backend())).table


def _game_id(table: Table) -> str:
    """A table's id can be used again once it is deleted. That of its last version cannot."""
    return f"{table.id}:{table.moment.nonce:016x}"


def _is_at(table: Table, game_id: str, stage: Report) -> bool:
    return table.record.report == stage and _game_id(table) == game_id
