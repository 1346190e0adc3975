"""Draws a table: the game's picture, with the players' names and how the table ended."""

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.scene import short_name
from rulekeeper.engine.pictures import PictureContext, draw
from rulekeeper.storage.v1.tables_pb2 import Moment
from rulekeeper.tables import reasons
from rulekeeper.tables.model.state import has_started
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.views.names import SeatNames
from rulekeeper.tables.views.summary import roster_at, summary_of
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import PictureFormat

_ABSENCES = {
    pb.SEAT_STATE_RESIGNED: "table.picture.resigned",
    pb.SEAT_STATE_EXPELLED: "table.picture.expelled",
}
_ENDINGS = {
    pb.END_REASON_RESIGNED: "table.picture.ended_by_resigning",
    pb.END_REASON_EXPELLED: "table.picture.ended_by_expelling",
    pb.END_REASON_CANCELLED: "table.event.cancelled",
    pb.END_REASON_EXPIRED: "table.event.expired",
}


def picture_of(
    table: Table, version: Version, seat: int, kind: PictureFormat, voice: Voice
) -> pb.RenderTableResponse:
    if not has_started(version.moment):
        raise reasons.NOT_STARTED()
    shown = summary_of(table, version.moment)
    version.match.write_scores(shown.status, voice)
    names = SeatNames(roster_at(table, version.moment), version.moment.bots, voice).by_seat
    context = PictureContext(
        names,
        shown.status,
        _ending(version.moment, names, voice),
        {each.seat: voice.say(key) for each in shown.seats if (key := _ABSENCES.get(each.state))},
    )
    content, content_type = draw(kind, version.match, seat, voice, context)
    return pb.RenderTableResponse(
        content=content, content_type=content_type, version=shown.version, etag=shown.etag
    )


def _ending(moment: Moment, names: dict[int, str], voice: Voice) -> str:
    """Why a table ended, unless its game was simply played out."""
    if not (key := _ENDINGS.get(moment.end_reason)):
        return ""
    leavers = moment.resigned if moment.end_reason == pb.END_REASON_RESIGNED else moment.expelled
    return voice.say(key, {"name": short_name(names, leavers[-1], voice)} if leavers else None)
