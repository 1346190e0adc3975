"""Issuing a table's tokens after it has been created."""

from dataclasses import dataclass

from rulekeeper.auth.callers import Caller
from rulekeeper.auth.permissions import require_backend
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import Command, SeatCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.limits import MAX_SPECTATOR_TOKENS
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.state import refuse_bot
from rulekeeper.tables.model.table import Table


@dataclass(frozen=True)
class IssueSeatToken(SeatCommand):
    stored_name = "IssueSeatToken"

    def authorize(self, table: Table, caller: Caller) -> int:
        require_backend(caller)
        return super().authorize(table, caller)

    async def apply(self, draft: Draft) -> None:
        refuse_bot(draft.moment, draft.seat)
        if not draft.data.seat_token_hashes[draft.seat - 1]:
            raise reasons.SEAT_OPEN(seat=draft.seat)
        draft.issue_token(draft.seat)


@dataclass(frozen=True)
class IssueSpectatorToken(Command):
    stored_name = "IssueSpectatorToken"

    revoke_others: bool

    def authorize(self, table: Table, caller: Caller) -> int:
        return permissions.host_seat(table, caller)

    async def apply(self, draft: Draft) -> None:
        if self.revoke_others:
            draft.data.ClearField("spectator_token_hashes")
        if len(draft.data.spectator_token_hashes) >= MAX_SPECTATOR_TOKENS:
            raise reasons.TOO_MANY_SPECTATOR_TOKENS(limit=MAX_SPECTATOR_TOKENS)
        draft.issue_token(SPECTATOR)
