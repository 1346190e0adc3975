"""Whether a table's deal is its own, so that showing it gives no other table away."""

import re

from rulekeeper.storage.v1.tables_pb2 import DEAL_SOURCE_RANDOM, Moment, Receipt
from rulekeeper.store.interface import Store
from rulekeeper.tables.issuing import IssueSeatToken, IssueSpectatorToken
from rulekeeper.tables.table import Table
from rulekeeper.tables.tokens import hash_of

_RECEIPT_FIELD = re.compile(r"r[0-9a-f]{24}")


async def was_dealt_at_random(store: Store, table: Table, first: Moment) -> bool:
    """`first` is the table's version 1. Where the source cannot be proved, the answer is no."""
    if table.record.deal_source:
        return table.record.deal_source == DEAL_SOURCE_RANDOM
    # 0.1.0 noted no source, but it let no player choose a seed or a state.
    return await _was_created_by_a_player(store, table, first)


async def _was_created_by_a_player(store: Store, table: Table, first: Moment) -> bool:
    roster = (first if first.HasField("roster") else table.moment).roster
    if not roster.host_id:
        return False
    if roster.host_id not in roster.player_ids:
        return True  # the first host of a backend's table always has a seat

    # A creation's receipt has a seat only if that seat's player made the call. The only other
    # receipts at version 1 are for tokens that were issued afterwards.
    seat = roster.player_ids[:].index(roster.host_id) + 1
    issues = (IssueSeatToken(seat), IssueSpectatorToken(True), IssueSpectatorToken(False))
    issue_hashes = [hash_of(command.fingerprint(table)) for command in issues]
    fields = await store.read_all(table.constants.key)
    receipts = [Receipt.FromString(fields[name]) for name in filter(_RECEIPT_FIELD.match, fields)]
    return any(
        (receipt.version, receipt.seat) == (1, seat)
        and not any(issue.startswith(receipt.fingerprint) for issue in issue_hashes)
        for receipt in receipts
    )
