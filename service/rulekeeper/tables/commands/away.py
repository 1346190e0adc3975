"""Marking a member of a team as away, so that the others can go on."""

from dataclasses import dataclass

from rulekeeper.auth.callers import Caller
from rulekeeper.engine.reasons import MISSING_FIELD
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.state import check_seat, require_playing
from rulekeeper.tables.model.table import Table


@dataclass(frozen=True)
class SetAway(Command):
    stored_name = "SetAway"

    seat: int
    """0 means the caller's own."""
    away: bool

    def authorize(self, table: Table, caller: Caller) -> int:
        """Going away stops a clock, so a player can only come back."""
        own = permissions.callers_seat(table, caller)
        is_coming_back = own and self.seat in (0, own) and not self.away
        return own if is_coming_back else permissions.host_seat(table, caller)

    async def apply(self, draft: Draft) -> None:
        moment, seat = draft.moment, self.seat or draft.seat
        if not seat:
            raise MISSING_FIELD(field="seat")
        check_seat(moment, seat)
        require_playing(moment, seat)
        if not draft.data.cooperative:
            raise reasons.NOT_A_TEAM_GAME()
        if self.away and seat not in moment.away:
            draft.require_room_in_log()
            moment.away.append(seat)
            moment.ClearField("undo")
            moment.thinking[:] = [other for other in moment.thinking if other != seat]
            draft.tell("away", seat=seat)
        elif not self.away and seat in moment.away:
            come_back(draft, seat)


def come_back(draft: Draft, seat: int) -> None:
    draft.moment.away.remove(seat)
    draft.moment.ClearField("undo")  # it was asked without this seat
    draft.tell("back", seat=seat)
