"""The methods that draw a table and read its log, which are costly and which many viewers share."""

from functools import partial

from rulekeeper.api import paging
from rulekeeper.api.methods import Access, Call, Priority, allow
from rulekeeper.api.servicers.tables.base import TableMethods
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.state import etag_of
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.views.render import picture_of
from rulekeeper.tables.views.seat_view import events_of
from rulekeeper.tables.views.summary import roster_at
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.validation.reasons import BAD_VALUE

MAX_VERSIONS_PER_PAGE = 500
_VERSIONS_AT_ONCE = 50
"""Each holds a whole state, and stays in memory while its caller waits for a thread."""


class HistoryMethods(TableMethods):
    @allow(Access.TABLE)
    async def render_table(self, request: pb.RenderTableRequest, call: Call) -> bytes:
        table = await self._read(request.table_id, call)
        seat = permissions.viewing_seat(table, call.caller, request.seat)
        version, kind = await self._tables.version(table, request.version), request.format
        # Erasing a player changes the names in every version, and no etag.
        names = roster_at(table, version.moment).SerializeToString(deterministic=True)
        key = (table.id, etag_of(version.moment), names, seat, kind, call.voice)
        draw = partial(call.offload, picture_of, table, version, seat, kind, call.voice)
        return call.codec.encode(await self._replies.get(key, draw))

    @allow(Access.TABLE, Priority.RUNNING_GAME)
    async def list_table_events(self, request: pb.ListTableEventsRequest, call: Call) -> bytes:
        table = await self._read(request.table_id, call)
        seat = permissions.viewing_seat(table, call.caller, request.seat)
        wanted = _page_of_log(request, table.moment.version)
        key = (table.id, table.revision, wanted, seat, call.audience)
        return await self._replies.get(key, partial(self._events, table, wanted, seat, call))

    async def _events(self, table: Table, wanted: range, seat: int, call: Call) -> bytes:
        response = pb.ListTableEventsResponse()
        for start in range(0, len(wanted), _VERSIONS_AT_ONCE):
            versions = await self._tables.versions(table, wanted[start : start + _VERSIONS_AT_ONCE])
            response.versions.extend(
                await call.offload(events_of, table, versions, seat, call.voice)
            )
        if wanted and wanted[-1] < table.moment.version:
            response.next_page_token = paging.page_token(str(wanted[-1]), table.id)
        return await call.offload(call.codec.encode, response)


def _page_of_log(request: pb.ListTableEventsRequest, latest: int) -> range:
    if request.after_version < 0:
        raise BAD_VALUE(field="after_version", value=request.after_version)
    size = paging.page_size(request.page_size, MAX_VERSIONS_PER_PAGE, MAX_VERSIONS_PER_PAGE)
    after = paging.number_in(request.page_token, request.table_id) or request.after_version
    return range(after + 1, min(after + size, latest) + 1)
