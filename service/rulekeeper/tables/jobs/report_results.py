"""Counts an ended game in its players' profiles, exactly once.

No transaction covers a table and a profile, so the report has two stages, and the table stores
which one it is at. In REPORT_DUE, each profile counts the game and keeps a mark, which makes
counting idempotent. In REPORT_COUNTED, the marks are cleared. Any replica can take over at any
point. While a backup is reading, a report stops short of REPORT_COUNTED: see `backup_hold`.
"""

import asyncio
from dataclasses import dataclass

from rulekeeper.auth.callers import SYSTEM
from rulekeeper.storage.v1 import tables_pb2 as stored
from rulekeeper.store.interface import shard_of
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import SystemCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.executor import CommandExecutor
from rulekeeper.tables.model.ranking import changes_ratings, ranks_of
from rulekeeper.tables.model.reputation_port import ReputationPort
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.backup_hold import BackupHold
from rulekeeper.tables.persistence.repository import TableRepository

_BACKUP_WAITS = 12
_BACKUP_WAIT_SECONDS = 0.25


@dataclass(frozen=True)
class _Advance(SystemCommand):
    game_id: str
    done: stored.Report
    following: stored.Report

    even_if_full = True

    async def apply(self, draft: Draft) -> None:
        if _is_at(draft.before, self.game_id, self.done):
            draft.data.report = self.following
            draft.data.ClearField("rated_result")


@dataclass(frozen=True)
class _NoteRatedResult(SystemCommand):
    """Fixes the players' skills before any is changed, so that all are rated against the same."""

    even_if_full = True

    async def apply(self, draft: Draft) -> None:
        data, game = draft.data, draft.moment.state.game
        if _needs_rated_result(data):
            result = data.rated_result
            result.game = game
            result.ranks[:], result.winners[:] = ranks_of(draft.before), draft.moment.winners
            for seat, player_id in enumerate(draft.moment.roster.player_ids, 1):
                noted = data.skills_of_erased.get(seat)
                result.skills.append(noted or await draft.reputation.skill_of(player_id, game))
            data.ClearField("skills_of_erased")


@dataclass
class ResultReporter:
    """A saga whose steps can each be repeated."""

    repository: TableRepository
    executor: CommandExecutor
    reputation: ReputationPort
    backup_hold: BackupHold

    async def finish(self, table: Table) -> None:
        """Finish a report, before its table or one of its players goes. A backup may prevent it."""
        for _ in range(_BACKUP_WAITS):
            if await self.report(table):
                return
            await asyncio.sleep(_BACKUP_WAIT_SECONDS)
        raise reasons.BACKUP_IN_PROGRESS()

    async def report(self, table: Table) -> bool:
        """Count a game in every profile, and close its report. False if a backup holds it open."""
        if _needs_rated_result(table.data):
            table = (await self.executor.execute(table.id, _NoteRatedResult(), SYSTEM)).table
        game_id = _game_id(table)
        seats = {name: seat for seat, name in enumerate(table.moment.roster.player_ids, 1) if name}
        if _is_at(table, game_id, stored.REPORT_DUE):
            for player_id in seats:
                await self._count(table, player_id, seats)
            if await self.backup_hold.is_on(shard_of(table.id)):
                return False
            table = await self._advance(table, stored.REPORT_DUE, stored.REPORT_COUNTED)
        if _is_at(table, game_id, stored.REPORT_COUNTED) and await self._is_durably_at(
            table, stored.REPORT_COUNTED
        ):
            for player_id in seats:
                await self.reputation.unmark_game(game_id, player_id)
            await self._advance(table, stored.REPORT_COUNTED, stored.REPORT_UNSPECIFIED)
        return True

    async def _count(self, table: Table, player_id: str, seats: dict[str, int]) -> None:
        game_id, seat = _game_id(table), seats[player_id]
        await self.reputation.count_game(
            game_id,
            player_id,
            [name for name in seats if name != player_id],
            finished=seat not in (*table.moment.expelled, *table.data.absent),
            late=seat in table.moment.late,
            rated=(table.data.rated_result, seat) if table.data.HasField("rated_result") else None,
            still_due=lambda: self._is_durably_at(table, stored.REPORT_DUE),
        )

    async def _is_durably_at(self, table: Table, stage: stored.Report) -> bool:
        """A profile can fail over apart from its table, so act only on what cannot be lost."""
        while True:
            present, _ = await self.repository.live.find(table.id)
            if present is None or await self.repository.confirm(present):
                return present is not None and _is_at(present, _game_id(table), stage)

    async def _advance(self, table: Table, done: stored.Report, following: stored.Report) -> Table:
        command = _Advance(_game_id(table), done, following)
        return (await self.executor.execute(table.id, command, SYSTEM)).table


def _game_id(table: Table) -> str:
    """A deleted table's id can be used again, so its last version's nonce is added."""
    return f"{table.id}:{table.moment.nonce:016x}"


def _needs_rated_result(data: stored.TableRecord) -> bool:
    is_due = data.report == stored.REPORT_DUE
    return is_due and changes_ratings(data) and not data.HasField("rated_result")


def _is_at(table: Table, game_id: str, stage: stored.Report) -> bool:
    return table.data.report == stage and _game_id(table) == game_id
