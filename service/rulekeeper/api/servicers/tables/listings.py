"""The methods that return many tables: the lists and the change feed."""

from contextlib import aclosing

from rulekeeper.api import paging
from rulekeeper.api.methods import Access, Call, Priority, StreamWriter, allow
from rulekeeper.api.servicers.tables.base import TableMethods
from rulekeeper.auth.callers import Player
from rulekeeper.tables.persistence.queries import filter_for
from rulekeeper.v1 import tables_pb2 as pb

DEFAULT_TABLES_PER_PAGE = 50
MAX_TABLES_PER_PAGE = 200


class ListingMethods(TableMethods):
    @allow(Access.PLAYER)
    async def list_tables(self, request: pb.ListTablesRequest, call: Call) -> pb.ListTablesResponse:
        wanted = filter_for(request, call.caller)
        size = paging.page_size(request.page_size, DEFAULT_TABLES_PER_PAGE, MAX_TABLES_PER_PAGE)
        after = paging.position_in(request.page_token, repr(wanted))
        page, last = await self._tables.search(wanted, after, size)
        next_page_token = paging.page_token(last, repr(wanted)) if last else ""
        return pb.ListTablesResponse(tables=page, next_page_token=next_page_token)

    @allow(Access.PLAYER)
    async def list_changes(
        self, request: pb.ListChangesRequest, call: Call
    ) -> pb.ListChangesResponse:
        size = paging.page_size(request.page_size, DEFAULT_TABLES_PER_PAGE, MAX_TABLES_PER_PAGE)
        tables, cursor = await self._tables.feed.page(
            _reader(call), request.cursor, size, call.voice
        )
        return pb.ListChangesResponse(tables=tables, cursor=cursor)

    @allow(Access.PLAYER, Priority.RUNNING_GAME)
    async def watch_changes(
        self, request: pb.WatchChangesRequest, call: Call, writer: StreamWriter
    ) -> None:
        async with aclosing(
            self._tables.feed.pages(_reader(call), request.cursor, call.voice)
        ) as pages:
            tables, cursor = await anext(pages)  # so that a bad cursor is a plain error
            await writer.open()
            while True:
                page = pb.WatchChangesResponse(tables=tables, cursor=cursor)
                await writer.send(call.codec.encode(page), resume_from=cursor)
                tables, cursor = await anext(pages)


def _reader(call: Call) -> str:
    return call.caller.player_id if isinstance(call.caller, Player) else ""
