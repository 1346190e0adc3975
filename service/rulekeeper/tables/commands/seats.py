"""Filling and emptying the seats of a lobby, for the commands that do so."""

from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.refusals import Param, Term
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.model import seating
from rulekeeper.v1.tables_pb2 import CREATOR_PLAYER, END_REASON_CANCELLED
from rulekeeper.validation.fields import check_id

_GUEST = Term("", "table.name.guest")


def checked_name(field: str, display_name: str) -> str:
    if name := display_name.strip():
        check_id(field, name)
    return name


def take_seat(draft: Draft, seat: int, player_id: str, display_name: str = "") -> None:
    """Seat a named player or, with no id, a guest, and issue the seat's token."""
    roster = draft.moment.roster
    if player_id:
        roster.player_ids[seat - 1] = player_id
        roster.host_id = roster.host_id or player_id
    else:
        draft.moment.guests.append(seat)
    if display_name:
        roster.display_names[seat] = display_name
    draft.issue_token(seat)
    draft.tell("joined", seat=seat, **naming(draft, seat))


def seat_bot(draft: Draft, seat: int, bot: str, display_name: str) -> None:
    draft.moment.bots[seat] = bot
    if display_name:
        draft.moment.roster.display_names[seat] = display_name
    draft.tell("bot_joined", seat=seat, bot=bot)


def invite(draft: Draft, seat: int, player_id: str, display_name: str = "") -> None:
    roster = draft.moment.roster
    draft.data.private = True
    roster.invitations[seat] = player_id
    if display_name:
        roster.display_names[seat] = display_name
    if player_id:
        draft.tell("invited", seat=seat, **naming(draft, seat))


def start_if_full(draft: Draft) -> None:
    if not seating.empty_seats(draft.moment):
        draft.start()


def vacate(draft: Draft, seat: int, event: str) -> None:
    """Empty a seat. One that was kept for a particular person is closed to all others."""
    moment, roster = draft.moment, draft.moment.roster
    player_id = roster.player_ids[seat - 1]
    draft.tell(event, seat=seat, **naming(draft, seat))
    roster.player_ids[seat - 1] = ""
    roster.display_names.pop(seat, None)
    draft.data.seat_token_hashes[seat - 1] = b""
    if draft.seat == seat:
        draft.seat = SPECTATOR
    draft.data.departures[player_id] += 1
    if player_id:
        _note_former(draft, player_id)
    else:
        moment.guests.remove(seat)
    if roster.invitations.get(seat) or draft.data.HasField("rematch_of"):
        _close(draft, seat)
    if player_id and roster.host_id == player_id:
        pass_host_on(draft)
    cancel_if_deserted(draft)


def end_invitation(draft: Draft, seat: int, event: str) -> None:
    """Close an invited seat that is still empty."""
    roster = draft.moment.roster
    player_id = roster.invitations[seat]
    draft.tell(event, seat=seat, **naming(draft, seat))
    _close(draft, seat)
    if player_id:
        _note_former(draft, player_id)
        if roster.host_id == player_id:
            pass_host_on(draft)
    cancel_if_deserted(draft)


def pass_host_on(draft: Draft) -> None:
    roster = draft.moment.roster
    roster.host_id = next(filter(None, roster.player_ids), "")
    if roster.host_id:
        seat = roster.player_ids[:].index(roster.host_id) + 1
        draft.tell("new_host", seat=0, **naming(draft, seat))


def cancel_if_deserted(draft: Draft) -> None:
    """Cancel a lobby that has too few seats left, or a player's that has nobody left."""
    moment = draft.moment
    seats_left = len(seating.seats_that_can_fill(moment))
    is_too_small = moment.roster.closed and seats_left < draft.before.match.game.players[0]
    # A rematch belongs to all who are invited, and not to whoever asked first.
    is_a_players = draft.data.creator == CREATOR_PLAYER and not draft.data.HasField("rematch_of")
    guests_who_came = set(moment.guests).intersection(moment.roster.invitations)
    has_people = moment.roster.host_id or guests_who_came or any(moment.roster.player_ids)
    if is_too_small or (is_a_players and not has_people):
        draft.tell("cancelled")
        draft.end(END_REASON_CANCELLED)


def _close(draft: Draft, seat: int) -> None:
    del draft.moment.roster.invitations[seat]
    draft.moment.roster.display_names.pop(seat, None)
    draft.moment.roster.closed.append(seat)


def _note_former(draft: Draft, player_id: str) -> None:
    if player_id not in draft.data.former_player_ids:
        draft.data.former_player_ids.append(player_id)


def naming(draft: Draft, seat: int) -> dict[str, Param]:
    """The parameters of an event about whoever is in a seat, or is invited to it."""
    roster = draft.moment.roster
    player_id = roster.player_ids[seat - 1] or roster.invitations.get(seat)
    params: dict[str, Param] = {"player": player_id or _GUEST}
    if seat in roster.display_names:
        params["name"] = roster.display_names[seat]
    return params
