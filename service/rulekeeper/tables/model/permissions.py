"""What each caller may see and do at a table."""

from rulekeeper.auth.callers import Backend, Caller, Player, TableTokenHolder
from rulekeeper.auth.reasons import BAD_CREDENTIAL
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.reasons import MISSING_FIELD
from rulekeeper.tables import reasons
from rulekeeper.tables.model import seating
from rulekeeper.tables.model.state import check_seat, has_several_named_players, has_started
from rulekeeper.tables.model.table import Table
from rulekeeper.validation.fields import check_id


def check_table_id(table_id: str, caller: Caller) -> None:
    """Refuse before reading the store, so that a table token cannot probe for other tables."""
    check_id("table_id", table_id)
    if isinstance(caller, TableTokenHolder) and caller.table_id != table_id:
        raise reasons.NOT_YOUR_TABLE()


def callers_seat(table: Table, caller: Caller) -> int:
    """The caller's seat, or SPECTATOR. Refuses whoever may not see the table at all."""
    if isinstance(caller, TableTokenHolder):
        seats = table.data.seat_token_hashes[:]
        if caller.digest in seats:
            return seats.index(caller.digest) + 1
        if caller.digest == table.data.invitation_hash:
            if has_started(table.moment):
                raise reasons.INVITATION_OVER()
        elif caller.digest not in table.data.spectator_token_hashes:
            raise BAD_CREDENTIAL()
    elif isinstance(caller, Player):
        if held := seat_of(table, caller.player_id):
            return held
        if not (is_public(table) or caller.player_id in seating.players_of(table.moment.roster)):
            raise reasons.NOT_YOUR_TABLE()
    return SPECTATOR


def is_public(table: Table) -> bool:
    """Whether any player may look at it. One who could join it may, even if it is not listed."""
    if table.data.open_to_spectators:
        return True
    return not has_started(table.moment) and (
        not table.data.private or bool(seating.open_seats(table.moment))
    )


def seat_of(table: Table, player_id: str) -> int | None:
    seated = enumerate(table.moment.roster.player_ids[:], 1)
    return next((seat for seat, holder in seated if holder == player_id), None)


def viewing_seat(table: Table, caller: Caller, asked: int) -> int:
    """Whose view the caller gets: the seat asked for, or with 0 their own."""
    own = callers_seat(table, caller)
    if asked and asked != own:
        if not isinstance(caller, Backend):
            raise reasons.NOT_YOUR_SEAT(seat=asked)
        check_seat(table.moment, asked)
    return asked or own


def moving_seat(table: Table, caller: Caller, asked: int) -> int:
    """The seat that the caller plays. A backend may get 0, which means the only seat to move."""
    seat = viewing_seat(table, caller, asked)
    if seat == SPECTATOR and not isinstance(caller, Backend):
        raise reasons.NO_SEAT_HELD()
    return seat


def acting_seat(table: Table, caller: Caller, asked: int) -> int:
    """The seat that the caller acts for. A backend has to name it."""
    if seat := moving_seat(table, caller, asked):
        return seat
    raise MISSING_FIELD(field="seat")


def host_seat(table: Table, caller: Caller) -> int:
    """Require the host or a backend, and return their seat or SPECTATOR."""
    seat = callers_seat(table, caller)
    if not (isinstance(caller, Backend) or is_host(table, player_behind(table, caller))):
        raise reasons.NOT_THE_HOST()
    return seat


def player_behind(table: Table, caller: Caller) -> str:
    """The player whose token, or whose seat's token, the caller holds. Empty if there is none."""
    if isinstance(caller, Player):
        return caller.player_id
    seat = callers_seat(table, caller)
    return table.moment.roster.player_ids[seat - 1] if seat else ""


def is_host(table: Table, player_id: str) -> bool:
    return bool(player_id) and player_id == table.moment.roster.host_id


def require_hints_allowed(table: Table, caller: Caller) -> None:
    """Nobody else sees a hint, so named rivals get none unless the table says that they may."""
    if isinstance(caller, Backend) or table.data.allow_hints or table.data.cooperative:
        return
    if table.data.rated or has_several_named_players(table.moment):
        raise reasons.HINTS_NOT_ALLOWED()
