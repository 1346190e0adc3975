"""Takes a player's id and name out of a table's record and log. Their seat becomes a guest's."""

from rulekeeper.storage.v1.tables_pb2 import LogEntry, Moment, TableRecord
from rulekeeper.v1.game_pb2 import Event

THUMB_DOWN_WARNING = "table.event.thumb_down_warning"

_ERASED = "table.name.erased"


def erase_from_record(data: TableRecord, player_id: str) -> None:
    _erase_from_moment(data.moment, player_id)
    data.departures.pop(player_id, None)
    for players in (data.removed_player_ids, data.former_player_ids):
        players[:] = [other for other in players if other != player_id]


def erase_from_entry(entry: LogEntry, player_id: str, latest: Moment) -> None:
    """`latest` still names the player. An entry with no roster of its own has that one."""
    roster = (entry.moment if entry.moment.HasField("roster") else latest).roster
    seats = {seat for seat, holder in enumerate(roster.player_ids, 1) if holder == player_id}
    for event in entry.events[:]:
        is_about_them = event.key.startswith("table.") and event.params.get("player") == player_id
        if event.key == THUMB_DOWN_WARNING and (is_about_them or seats & set(event.visible_to)):
            entry.events.remove(event)
        elif is_about_them:
            _anonymise(event)
    if entry.moment.HasField("roster"):
        _erase_from_moment(entry.moment, player_id)


def _anonymise(event: Event) -> None:
    event.params["player"] = ""
    event.params.pop("name", None)
    event.terms["player"].key = _ERASED


def _erase_from_moment(moment: Moment, player_id: str) -> None:
    roster = moment.roster
    if roster.host_id == player_id:
        roster.host_id = ""
    for seat, holder in enumerate(roster.player_ids[:], 1):
        if holder == player_id:
            roster.player_ids[seat - 1] = ""
            roster.display_names.pop(seat, None)
            roster.erased.append(seat)
            moment.guests.append(seat)
        if roster.invitations.get(seat) == player_id:
            roster.invitations[seat] = ""
            roster.display_names.pop(seat, None)
