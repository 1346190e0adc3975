"""The commands that take a player's access, or the player, away from one table."""

from dataclasses import dataclass

from rulekeeper.tables.commands import seats
from rulekeeper.tables.commands.base import SystemCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.forfeit import resign
from rulekeeper.tables.model import permissions, seating
from rulekeeper.tables.model.state import forfeited
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import PHASE_LOBBY, PHASE_PLAYING

_NO_TOKEN = b"revoked"
"""In place of a hash. An empty one would mean that the seat is open."""


def has_seat_token(table: Table, player_id: str) -> bool:
    seat = permissions.seat_of(table, player_id)
    return seat is not None and table.data.seat_token_hashes[seat - 1] != _NO_TOKEN


@dataclass(frozen=True)
class RevokeSeatToken(SystemCommand):
    player_id: str

    even_if_full = True

    async def apply(self, draft: Draft) -> None:
        if seat := permissions.seat_of(draft.before, self.player_id):
            draft.data.seat_token_hashes[seat - 1] = _NO_TOKEN


@dataclass(frozen=True)
class Withdraw(SystemCommand):
    """Leaves, declines or resigns for a player, so that nobody is left waiting for them."""

    player_id: str

    async def apply(self, draft: Draft) -> None:
        moment, seat = draft.moment, permissions.seat_of(draft.before, self.player_id)
        if moment.phase == PHASE_PLAYING and seat:
            if draft.data.rated:
                skill = await draft.reputation.skill_of(self.player_id, moment.state.game)
                draft.data.skills_of_erased[seat].CopyFrom(skill)
            if seat not in forfeited(moment):
                resign(draft, seat)
        elif moment.phase != PHASE_LOBBY:
            return
        elif seat:
            seats.vacate(draft, seat, "left")
        elif invited := seating.seats_awaiting(moment, self.player_id):
            seats.end_invitation(draft, invited[0], "declined")
        elif moment.roster.host_id == self.player_id:
            draft.data.former_player_ids.append(self.player_id)
            seats.pass_host_on(draft)
            seats.cancel_if_deserted(draft)
