"""TableService: games that the service keeps."""

from collections.abc import AsyncIterator

from rulekeeper.api.limits.rate_limits import RateLimiter
from rulekeeper.api.methods import Access, Call, Priority, Servicer, StreamWriter, allow
from rulekeeper.api.servicers.limited_sink import LimitedSink
from rulekeeper.api.servicers.move_pages import write_move_page
from rulekeeper.api.servicers.play_stream import PlayStream
from rulekeeper.api.servicers.suggestions import asker_at, suggestion
from rulekeeper.api.servicers.tables.base import log_outcome
from rulekeeper.api.servicers.tables.history import HistoryMethods
from rulekeeper.api.servicers.tables.listings import ListingMethods
from rulekeeper.api.servicers.tables.lobby import LobbyMethods
from rulekeeper.api.servicers.tables.players import PlayerMethods
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.records.writer import write_record
from rulekeeper.tables.commands import forfeit, issue_tokens, undo
from rulekeeper.tables.commands.away import SetAway
from rulekeeper.tables.commands.play import Play
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.state import people_to_move, require_playing
from rulekeeper.tables.model.table import Table
from rulekeeper.v1 import tables_pb2 as pb


class _StreamSink(LimitedSink):
    """Sends a watcher's updates on a call of their own."""

    def __init__(self, writer: StreamWriter, call: Call, rate_limiter: RateLimiter) -> None:
        super().__init__(call, rate_limiter)
        self._writer = writer

    async def open(self, table: Table) -> None:
        await super().open(table)
        self._call.log_fields["table_id"] = table.id
        await self._writer.open()

    async def send(self, update: bytes, etag: str) -> None:
        await self._writer.send(update, resume_from=etag)

    @property
    def has_room(self) -> bool:
        return self._writer.has_room

    def send_now(self, update: bytes, etag: str) -> None:
        self._writer.send_now(update, resume_from=etag)


class TableServicer(LobbyMethods, ListingMethods, HistoryMethods, PlayerMethods, Servicer):
    """Adds the methods that read and play at one table."""

    service = pb.DESCRIPTOR.services_by_name["TableService"]

    @allow(Access.TABLE, Priority.RUNNING_GAME)
    async def get_table(self, request: pb.GetTableRequest, call: Call) -> pb.GetTableResponse:
        table = await self._read(request.table_id, call)
        seat = permissions.viewing_seat(table, call.caller, request.seat)
        return pb.GetTableResponse(
            table=await self._tables.show(table, seat, call.voice, request.version)
        )

    async def delete_table(
        self, request: pb.DeleteTableRequest, call: Call
    ) -> pb.DeleteTableResponse:
        await self._tables.delete(request.table_id, call.caller, request.request_id)
        return pb.DeleteTableResponse()

    @allow(Access.TABLE, Priority.RUNNING_GAME)
    async def list_table_moves(
        self, request: pb.ListTableMovesRequest, call: Call
    ) -> pb.ListTableMovesResponse:
        table = await self._read(request.table_id, call)
        seat = permissions.moving_seat(table, call.caller, request.seat)
        if table.moment.to_move:
            seat = table.match.mover(seat)
        may_move = seat in people_to_move(table.moment) or seat in table.moment.away
        legal = table.match.legal_moves(seat) if may_move and table.moment.to_move else ()
        response = pb.ListTableMovesResponse(version=table.moment.version)
        await write_move_page(table.match, seat, legal, request, response, call)
        return response

    @allow(Access.TABLE)
    async def suggest_table_move(
        self, request: pb.SuggestTableMoveRequest, call: Call
    ) -> pb.SuggestTableMoveResponse:
        table = await self._read(request.table_id, call)
        seat = permissions.moving_seat(table, call.caller, request.seat)
        require_playing(table.moment)
        permissions.require_hints_allowed(table, call.caller)
        seat = table.match.mover(seat)
        require_playing(table.moment, seat)
        asker = asker_at(table, seat, call.caller)
        move = await suggestion(self._bots, table.match, seat, request, call, asker)
        return pb.SuggestTableMoveResponse(move=move, version=table.moment.version)

    @allow(Access.TABLE, Priority.MOVE)
    async def play_move(self, request: pb.PlayMoveRequest, call: Call) -> bytes:
        if request.validate_only:
            self._rate_limiter.check_cpu_time(call.caller)
            await self._tables.dry_run(request.table_id, Play(request), call.caller)
            return call.codec.encode(pb.PlayMoveResponse())
        outcome = await self._execute(request, Play(request), call)
        log_outcome(outcome, call)
        return self._tables.play_move_response(outcome, call.audience)

    @allow(Access.TABLE, Priority.RUNNING_GAME)
    async def watch_table(
        self, request: pb.WatchTableRequest, call: Call, writer: StreamWriter
    ) -> None:
        sink = _StreamSink(writer, call, self._rate_limiter)
        await self._tables.watch(request, call.caller, sink)

    @allow(Access.ANYONE, Priority.MOVE)
    async def play_table(
        self, requests: AsyncIterator[pb.PlayTableRequest], call: Call, writer: StreamWriter
    ) -> None:
        await PlayStream(self._tables, self._rate_limiter, call, writer).serve(requests)

    @allow(Access.TABLE, Priority.MOVE)
    async def resign(self, request: pb.ResignRequest, call: Call) -> pb.ResignResponse:
        outcome = await self._execute(request, forfeit.Resign(request.seat), call)
        return self._reply(pb.ResignResponse(), outcome, call)

    @allow(Access.TABLE, Priority.MOVE)
    async def ask_for_time(
        self, request: pb.AskForTimeRequest, call: Call
    ) -> pb.AskForTimeResponse:
        outcome = await self._execute(request, forfeit.AskForTime(request.seat), call)
        return self._reply(pb.AskForTimeResponse(), outcome, call)

    @allow(Access.TABLE, Priority.MOVE)
    async def set_away(self, request: pb.SetAwayRequest, call: Call) -> pb.SetAwayResponse:
        outcome = await self._execute(request, SetAway(request.seat, request.away), call)
        return self._reply(pb.SetAwayResponse(), outcome, call)

    @allow(Access.TABLE, Priority.MOVE)
    async def expel(self, request: pb.ExpelRequest, call: Call) -> pb.ExpelResponse:
        outcome = await self._execute(request, forfeit.Expel(request.seat), call)
        return self._reply(pb.ExpelResponse(), outcome, call)

    @allow(Access.TABLE, Priority.MOVE)
    async def request_undo(
        self, request: pb.RequestUndoRequest, call: Call
    ) -> pb.RequestUndoResponse:
        outcome = await self._execute(request, undo.RequestUndo(request.seat), call)
        return self._reply(pb.RequestUndoResponse(), outcome, call)

    @allow(Access.TABLE, Priority.MOVE)
    async def answer_undo(self, request: pb.AnswerUndoRequest, call: Call) -> pb.AnswerUndoResponse:
        seen = request.expected_version if request.HasField("expected_version") else None
        command = undo.AnswerUndo(request.seat, request.consent, seen)
        outcome = await self._execute(request, command, call)
        return self._reply(pb.AnswerUndoResponse(), outcome, call)

    @allow(Access.TABLE)
    async def export_table(
        self, request: pb.ExportTableRequest, call: Call
    ) -> pb.ExportTableResponse:
        table = await self._read(request.table_id, call)
        history = await self._tables.export(table, call.caller)
        return pb.ExportTableResponse(
            table=await self._tables.show(table, SPECTATOR, call.voice),
            state=history.state,
            initial_state=history.initial_state,
            moves=history.moves,
            record=write_record(history.record),
        )

    async def issue_seat_token(
        self, request: pb.IssueSeatTokenRequest, call: Call
    ) -> pb.IssueSeatTokenResponse:
        outcome = await self._execute(request, issue_tokens.IssueSeatToken(request.seat), call)
        seat_token = pb.SeatToken(seat=outcome.seat, token=outcome.token(outcome.seat))
        return pb.IssueSeatTokenResponse(seat_token=seat_token)

    @allow(Access.TABLE)
    async def issue_spectator_token(
        self, request: pb.IssueSpectatorTokenRequest, call: Call
    ) -> pb.IssueSpectatorTokenResponse:
        outcome = await self._execute(
            request, issue_tokens.IssueSpectatorToken(request.revoke_others), call
        )
        return pb.IssueSpectatorTokenResponse(token=outcome.token(SPECTATOR))
