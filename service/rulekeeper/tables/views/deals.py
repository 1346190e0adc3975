"""Tells a random deal from one that the backend chose, which other tables may share."""

from rulekeeper.storage.v1.tables_pb2 import DEAL_SOURCE_RANDOM, Moment
from rulekeeper.tables.commands.executor import fingerprint_hash
from rulekeeper.tables.commands.issue_tokens import IssueSeatToken, IssueSpectatorToken
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.repository import TableRepository


async def was_dealt_at_random(repository: TableRepository, table: Table, first: Moment) -> bool:
    """`first` is the version that has the deal. Without proof, the answer is no."""
    if table.data.deal_source:
        return table.data.deal_source == DEAL_SOURCE_RANDOM
    # 0.1.0 noted no source, but it let no player choose a seed or a state.
    return first.version == 1 and await _was_created_by_a_player(repository, table, first)


async def _was_created_by_a_player(
    repository: TableRepository, table: Table, first: Moment
) -> bool:
    roster = (first if first.HasField("roster") else table.moment).roster
    if not roster.host_id:
        return False
    if roster.host_id not in roster.player_ids:
        return True  # the first host of a backend's table always has a seat

    # A creation's receipt has a seat only if that seat's player made the call. The only other
    # receipts at version 1 are for tokens that were issued afterwards.
    seat = roster.player_ids[:].index(roster.host_id) + 1
    issues = (IssueSeatToken(seat), IssueSpectatorToken(True), IssueSpectatorToken(False))
    issue_hashes = [fingerprint_hash(command, table) for command in issues]
    return any(
        (receipt.version, receipt.seat) == (1, seat) and receipt.fingerprint not in issue_hashes
        for receipt in await repository.receipts(table)
    )
