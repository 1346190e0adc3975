"""Questions about who has, or may take, each seat of a lobby."""

from rulekeeper.storage.v1.tables_pb2 import Moment, Roster
from rulekeeper.tables.model.state import seats_of

ANYONE = ""
"""In place of a player's id, whoever holds the table's invitation."""


def empty_seats(moment: Moment) -> list[int]:
    """The seats that no named player, bot or guest has taken."""
    taken = {*moment.bots, *moment.guests}
    seated = enumerate(moment.roster.player_ids, 1)
    return [seat for seat, player_id in seated if not player_id and seat not in taken]


def open_seats(moment: Moment) -> list[int]:
    """The empty seats that need no invitation."""
    kept = {*moment.roster.invitations, *moment.roster.closed}
    return [seat for seat in empty_seats(moment) if seat not in kept]


def seats_awaiting(moment: Moment, player_id: str) -> list[int]:
    """The empty seats to which a player, or ANYONE, is invited."""
    invitations = moment.roster.invitations
    if not invitations:
        return []
    return [seat for seat in empty_seats(moment) if invitations.get(seat) == player_id]


def seats_that_can_fill(moment: Moment) -> list[int]:
    return [seat for seat in seats_of(moment) if seat not in moment.roster.closed]


def players_of(roster: Roster) -> set[str]:
    """Everyone whose table it is: the host, those who are seated and those who are invited."""
    players = {roster.host_id, *roster.player_ids[:]}
    if roster.invitations:
        players.update(roster.invitations.values())
    players.discard("")
    return players
