"""Does something about one player at every table of theirs, live or archived."""

import asyncio
from collections.abc import AsyncIterator
from copy import deepcopy
from dataclasses import dataclass

from rulekeeper.auth.callers import SYSTEM
from rulekeeper.engine.refusals import Refusal
from rulekeeper.store.interface import SHARDS, Transaction, subject_of
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.dismissal import RevokeSeatToken, Withdraw, has_seat_token
from rulekeeper.tables.commands.executor import CommandExecutor
from rulekeeper.tables.feed.upkeep import FeedUpkeep
from rulekeeper.tables.jobs.report_results import ResultReporter
from rulekeeper.tables.model.erasure import erase_from_entry, erase_from_record
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence import feed_index, indexes
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.persistence.table_store import TableStore
from rulekeeper.v1.tables_pb2 import PHASE_ENDED

_TABLES_AT_ONCE = 16


@dataclass
class Dismissals:
    """Every step can be repeated, so a call that fails is finished by making it again.

    The live store always comes first. Tables only move from there to the archive, so none is
    missed, and an outage of the database leaves only old games undone.
    """

    repository: TableRepository
    executor: CommandExecutor
    reporter: ResultReporter
    feed_upkeep: FeedUpkeep

    async def revoke_seat_tokens(self, player_id: str, *, archived: bool) -> bool:
        """Return whether there were any."""
        home, found = self.repository.archive if archived else self.repository.live, False
        async for tables in self._pages(home, indexes.by_player(player_id)):
            with_tokens = [table for table in tables if has_seat_token(table, player_id)]
            await self._execute(with_tokens, RevokeSeatToken(player_id))
            found = found or bool(with_tokens)
        return found

    async def report_games_of(self, player_id: str) -> None:
        """Put a player's ended games into the profiles now, without waiting for the scheduler."""
        async for tables in self._pages(self.repository.live, indexes.by_player(player_id)):
            for table in tables:
                await self.reporter.finish(table)

    async def erase(self, player_id: str) -> None:
        """Afterwards, no table names the player, and so none can add to their profile."""
        await self.feed_upkeep.fill_all()  # which also notes who has left 0.1.0's lobbies
        live = self.repository.live
        async for tables in self._pages(live, indexes.by_player(player_id)):
            unended = [table for table in tables if table.moment.phase != PHASE_ENDED]
            await self._execute(unended, Withdraw(player_id))
        for home in (live, self.repository.archive):
            for index in (indexes.by_player(player_id), indexes.by_former_player(player_id)):
                async for tables in self._pages(home, index):
                    await asyncio.gather(*(self._erase_at(home, t.id, player_id) for t in tables))
        for shard in SHARDS:
            transaction = Transaction(shard)
            transaction.drop(feed_index.players_index(shard, player_id))
            await live.store.commit(transaction)

    async def _erase_at(self, home: TableStore, table_id: str, player_id: str) -> None:
        while table := await home.find_summary(table_id):
            if table.data.report:
                await self.reporter.finish(table)
                continue
            data, entries = deepcopy(table.data), await home.lobby_log(table)
            for entry in entries:
                erase_from_entry(entry, player_id, table.moment)
            erase_from_record(data, player_id)
            if await home.rewrite(table, data, entries):
                return

    async def _execute(self, tables: list[Table], command: Command) -> None:
        async def execute(table: Table) -> None:
            try:
                await self.executor.execute(table.id, command, SYSTEM)
            except Refusal as refusal:
                if refusal.reason is not reasons.UNKNOWN_TABLE:
                    raise

        await asyncio.gather(*map(execute, tables))

    async def _pages(self, home: TableStore, listing: str) -> AsyncIterator[list[Table]]:
        index = listing if home is self.repository.live else indexes.archived(listing)
        after = ""
        while page := await home.store.merged_members(index, after=after, limit=_TABLES_AT_ONCE):
            yield list(filter(None, await home.find_summaries(list(map(subject_of, page)))))
            after = page[-1]
