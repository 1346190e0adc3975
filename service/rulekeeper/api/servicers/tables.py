"""TableService: games that the service keeps."""

from collections.abc import AsyncIterator
from typing import Protocol, TypeVar

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from rulekeeper.api import paging
from rulekeeper.api.methods import Access, Call, Servicer, StreamWriter, allow
from rulekeeper.api.rate_limits import RateLimiter
from rulekeeper.api.servicers.move_pages import write_move_page
from rulekeeper.api.servicers.play_stream import PlayStream
from rulekeeper.api.servicers.suggestions import asker_at, suggestion
from rulekeeper.auth.permissions import acting_player
from rulekeeper.auth.player_tokens import PlayerTokens
from rulekeeper.bots.pool import BotPool
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.records.writer import write_record
from rulekeeper.tables.commands import forfeit, issue_tokens, lobby, undo
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.create import Create, new_table_id
from rulekeeper.tables.commands.executor import Outcome
from rulekeeper.tables.commands.play import Play
from rulekeeper.tables.commands.reputation_checks import warnings_in
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.state import people_to_move, require_playing, seats_of
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.queries import filter_for
from rulekeeper.tables.service import Tables
from rulekeeper.tables.views.render import picture_of
from rulekeeper.tables.watch.watcher import UpdateSink
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event
from rulekeeper.validation.fields import DAY_SECONDS, check_id, duration_ms

DEFAULT_TABLES_PER_PAGE = 50
MAX_TABLES_PER_PAGE = 200
DEFAULT_TOKEN_SECONDS = 3600
MAX_TOKEN_SECONDS = 30 * DAY_SECONDS


class _ChangeRequest(Protocol):
    table_id: str
    request_id: str


class _ChangeResponse(Protocol):
    table: pb.Table
    events: "RepeatedCompositeFieldContainer[Event]"


ResponseT = TypeVar("ResponseT", bound=_ChangeResponse)


class _StreamSink(UpdateSink):
    """Sends a watcher's updates on a call of their own."""

    def __init__(self, writer: StreamWriter, call: Call, table_id: str) -> None:
        self._writer = writer
        self._call = call
        self._table_id = table_id

    async def open(self) -> None:
        self._call.log_fields["table_id"] = self._table_id
        await self._writer.open()

    async def send(self, update: bytes, etag: str) -> None:
        await self._writer.send(update, resume_from=etag)


class TableServicer(Servicer):
    service = pb.DESCRIPTOR.services_by_name["TableService"]

    def __init__(
        self, tables: Tables, player_tokens: PlayerTokens, bots: BotPool, rate_limiter: RateLimiter
    ) -> None:
        self._tables = tables
        self._player_tokens = player_tokens
        self._bots = bots
        self._rate_limiter = rate_limiter

    @allow(Access.PLAYER)
    async def create_table(
        self, request: pb.CreateTableRequest, call: Call
    ) -> pb.CreateTableResponse:
        self._rate_limiter.count_table(call.caller)
        table_id = new_table_id(call.caller, request.request_id)
        outcome = await self._tables.execute(
            table_id, Create(request), call.caller, request.request_id
        )
        response = self._reply(pb.CreateTableResponse(), outcome, call)
        for seat in seats_of(outcome.table.moment):
            if token := outcome.token(seat):
                response.seat_tokens.add(seat=seat, token=token)
        return response

    @allow(Access.TABLE)
    async def get_table(self, request: pb.GetTableRequest, call: Call) -> pb.GetTableResponse:
        table = await self._read(request.table_id, call)
        seat = permissions.viewing_seat(table, call.caller, request.seat)
        return pb.GetTableResponse(
            table=await self._tables.show(table, seat, call.voice, request.version)
        )

    @allow(Access.TABLE)
    async def render_table(
        self, request: pb.RenderTableRequest, call: Call
    ) -> pb.RenderTableResponse:
        table = await self._read(request.table_id, call)
        seat = permissions.viewing_seat(table, call.caller, request.seat)
        version = await self._tables.version(table, request.version)
        return picture_of(table, version, seat, request.format, call.voice)

    @allow(Access.PLAYER)
    async def list_tables(self, request: pb.ListTablesRequest, call: Call) -> pb.ListTablesResponse:
        wanted = filter_for(request, call.caller)
        size = paging.page_size(request.page_size, DEFAULT_TABLES_PER_PAGE, MAX_TABLES_PER_PAGE)
        after = paging.position_in(request.page_token, repr(wanted))
        page, last = await self._tables.search(wanted, after, size)
        next_page_token = paging.page_token(last, repr(wanted)) if last else ""
        return pb.ListTablesResponse(tables=page, next_page_token=next_page_token)

    @allow(Access.PLAYER)
    async def join_table(self, request: pb.JoinTableRequest, call: Call) -> pb.JoinTableResponse:
        command = lobby.Join(acting_player(call.caller, request.player_id), request.seat)
        if request.validate_only:
            draft = await self._tables.dry_run(request.table_id, command, call.caller)
            return pb.JoinTableResponse(events=warnings_in(draft, call.voice))
        outcome = await self._execute(request, command, call)
        seat_token = pb.SeatToken(seat=outcome.seat, token=outcome.token(outcome.seat))
        return self._reply(pb.JoinTableResponse(seat_token=seat_token), outcome, call)

    @allow(Access.TABLE)
    async def leave_table(self, request: pb.LeaveTableRequest, call: Call) -> pb.LeaveTableResponse:
        outcome = await self._execute(request, lobby.Leave(request.seat), call)
        return self._reply(pb.LeaveTableResponse(), outcome, call)

    @allow(Access.TABLE)
    async def remove_player(
        self, request: pb.RemovePlayerRequest, call: Call
    ) -> pb.RemovePlayerResponse:
        check_id("player_id", request.player_id)
        outcome = await self._execute(request, lobby.Remove(request.player_id), call)
        return self._reply(pb.RemovePlayerResponse(), outcome, call)

    @allow(Access.TABLE)
    async def cancel_table(
        self, request: pb.CancelTableRequest, call: Call
    ) -> pb.CancelTableResponse:
        outcome = await self._execute(request, lobby.Cancel(), call)
        return self._reply(pb.CancelTableResponse(), outcome, call)

    async def delete_table(
        self, request: pb.DeleteTableRequest, call: Call
    ) -> pb.DeleteTableResponse:
        await self._tables.delete(request.table_id, call.caller, request.request_id)
        return pb.DeleteTableResponse()

    @allow(Access.TABLE)
    async def list_table_moves(
        self, request: pb.ListTableMovesRequest, call: Call
    ) -> pb.ListTableMovesResponse:
        table = await self._read(request.table_id, call)
        seat = permissions.moving_seat(table, call.caller, request.seat)
        if table.moment.to_move:
            seat = table.match.mover(seat)
        legal = table.match.legal_moves(seat) if seat in people_to_move(table.moment) else ()
        response = pb.ListTableMovesResponse(version=table.moment.version)
        write_move_page(table.match, seat, legal, request, response)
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
        move = await suggestion(self._bots, table.match, seat, request, asker)
        return pb.SuggestTableMoveResponse(move=move, version=table.moment.version)

    @allow(Access.TABLE)
    async def play_move(self, request: pb.PlayMoveRequest, call: Call) -> pb.PlayMoveResponse:
        if request.validate_only:
            await self._tables.dry_run(request.table_id, Play(request), call.caller)
            return pb.PlayMoveResponse()
        outcome = await self._execute(request, Play(request), call)
        return self._reply(pb.PlayMoveResponse(), outcome, call)

    @allow(Access.TABLE)
    async def watch_table(
        self, request: pb.WatchTableRequest, call: Call, writer: StreamWriter
    ) -> None:
        sink = _StreamSink(writer, call, request.table_id)
        await self._tables.watch(request, call.caller, call.voice, sink)

    @allow(Access.ANYONE)
    async def play_table(
        self, requests: AsyncIterator[pb.PlayTableRequest], call: Call, writer: StreamWriter
    ) -> None:
        await PlayStream(self._tables, self._rate_limiter, call, writer).serve(requests)

    @allow(Access.TABLE)
    async def resign(self, request: pb.ResignRequest, call: Call) -> pb.ResignResponse:
        outcome = await self._execute(request, forfeit.Resign(request.seat), call)
        return self._reply(pb.ResignResponse(), outcome, call)

    @allow(Access.TABLE)
    async def ask_for_time(
        self, request: pb.AskForTimeRequest, call: Call
    ) -> pb.AskForTimeResponse:
        outcome = await self._execute(request, forfeit.AskForTime(request.seat), call)
        return self._reply(pb.AskForTimeResponse(), outcome, call)

    @allow(Access.TABLE)
    async def expel(self, request: pb.ExpelRequest, call: Call) -> pb.ExpelResponse:
        outcome = await self._execute(request, forfeit.Expel(request.seat), call)
        return self._reply(pb.ExpelResponse(), outcome, call)

    @allow(Access.TABLE)
    async def request_undo(
        self, request: pb.RequestUndoRequest, call: Call
    ) -> pb.RequestUndoResponse:
        outcome = await self._execute(request, undo.RequestUndo(request.seat), call)
        return self._reply(pb.RequestUndoResponse(), outcome, call)

    @allow(Access.TABLE)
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

    async def issue_player_token(
        self, request: pb.IssuePlayerTokenRequest, call: Call
    ) -> pb.IssuePlayerTokenResponse:
        check_id("player_id", request.player_id)
        lifetime_ms = DEFAULT_TOKEN_SECONDS * 1000
        if request.HasField("ttl"):
            lifetime_ms = duration_ms("ttl", request.ttl, 1, MAX_TOKEN_SECONDS)
        player = await self._player_tokens.issue(
            request.player_id,
            lifetime_ms,
            may_translate=request.may_translate,
            may_translate_secrets=request.may_translate_secrets,
        )
        response = pb.IssuePlayerTokenResponse(token=player.secret)
        response.expire_time.FromMilliseconds(player.expire_time)
        return response

    async def _read(self, table_id: str, call: Call) -> Table:
        table = await self._tables.read(table_id, call.caller)
        call.log_fields["table_id"] = table.id
        return table

    async def _execute(self, request: _ChangeRequest, command: Command, call: Call) -> Outcome:
        return await self._tables.execute(
            request.table_id, command, call.caller, request.request_id
        )

    def _reply(self, response: ResponseT, outcome: Outcome, call: Call) -> ResponseT:
        """Fill in the table, the events and any move, as the seat that acted sees them."""
        call.log_fields.update(table_id=outcome.table.id, version=outcome.version.moment.version)
        views = self._tables.views_of(outcome, call.voice)
        views.write_table(response.table, outcome.seat)
        response.events.extend(views.events(outcome.seat, outcome.table.moment))
        if isinstance(response, pb.PlayMoveResponse) and (move := views.move(outcome.seat)):
            response.move.CopyFrom(move)
        return response
