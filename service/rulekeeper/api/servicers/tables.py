"""TableService: live games."""

from collections.abc import AsyncIterator
from typing import Protocol, TypeVar

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from rulekeeper.api import paging
from rulekeeper.api.methods import Access, Call, Outlet, Servicer, allow
from rulekeeper.api.quotas import Quotas
from rulekeeper.api.servicers.move_pages import write_move_page
from rulekeeper.api.servicers.play_stream import PlayStream
from rulekeeper.api.servicers.suggestions import asker_at, suggestion
from rulekeeper.api.servicers.table_streams import WatchStream, play
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.records.writing import write_record
from rulekeeper.tables import access, forfeits, issuing, limits, lobby, presenting, undoing
from rulekeeper.tables.command import Command
from rulekeeper.tables.creation import Create
from rulekeeper.tables.desk import Outcome
from rulekeeper.tables.exporting import history_of
from rulekeeper.tables.listing import filter_for, list_tables
from rulekeeper.tables.moments import players_due, require_playing, seats_of
from rulekeeper.tables.picturing import picture_of
from rulekeeper.tables.screening import warnings_in
from rulekeeper.tables.service import Tables
from rulekeeper.tables.table import Table
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event

DEFAULT_TABLES_A_PAGE = 50
MOST_TABLES_A_PAGE = 200
DEFAULT_TOKEN_SECONDS = 3600
LONGEST_TOKEN_SECONDS = 30 * limits.DAY_SECONDS


class _ChangeRequest(Protocol):
    table_id: str
    request_id: str


class _ChangeResponse(Protocol):
    table: pb.Table
    events: "RepeatedCompositeFieldContainer[Event]"


ResponseT = TypeVar("ResponseT", bound=_ChangeResponse)


class TableServicer(Servicer):
    service = pb.DESCRIPTOR.services_by_name["TableService"]

    def __init__(self, tables: Tables, quotas: Quotas) -> None:
        self._tables = tables
        self._quotas = quotas

    @allow(Access.PLAYER)
    async def create_table(
        self, request: pb.CreateTableRequest, call: Call
    ) -> pb.CreateTableResponse:
        self._quotas.spend_table(call.caller)
        outcome = await self._tables.desk.create(Create(request), call.caller, request.request_id)
        response = _reply(pb.CreateTableResponse(), outcome, call)
        for seat in seats_of(outcome.table.moment):
            if token := outcome.token(seat):
                response.seat_tokens.add(seat=seat, token=token)
        return response

    @allow(Access.TABLE)
    async def get_table(self, request: pb.GetTableRequest, call: Call) -> pb.GetTableResponse:
        table = await self._read(request.table_id, call)
        seat = access.viewing_seat(table, call.caller, request.seat)
        response = pb.GetTableResponse()
        response.table.MergeFromString(await self._tables.present(table, seat, call.voice))
        return response

    @allow(Access.TABLE)
    async def render_table(
        self, request: pb.RenderTableRequest, call: Call
    ) -> pb.RenderTableResponse:
        table = await self._read(request.table_id, call)
        seat = access.viewing_seat(table, call.caller, request.seat)
        return picture_of(table, seat, request.format, call.voice)

    @allow(Access.PLAYER)
    async def list_tables(self, request: pb.ListTablesRequest, call: Call) -> pb.ListTablesResponse:
        wanted = filter_for(request, call.caller)
        size = paging.page_size(request.page_size, DEFAULT_TABLES_A_PAGE, MOST_TABLES_A_PAGE)
        after = paging.place_in(request.page_token, repr(wanted))
        page, last = await list_tables(
            self._tables.store, self._tables.archive, wanted, after, size
        )
        response = pb.ListTablesResponse()
        for table in page:
            response.tables.add().MergeFromString(await self._tables.present_summary(table))
        if last:
            response.next_page_token = paging.page_token(last, repr(wanted))
        return response

    @allow(Access.PLAYER)
    async def join_table(self, request: pb.JoinTableRequest, call: Call) -> pb.JoinTableResponse:
        command = lobby.Join(access.acting_player(call.caller, request.player_id), request.seat)
        if request.validate_only:
            draft = await self._tables.desk.rehearse(request.table_id, command, call.caller)
            return pb.JoinTableResponse(events=warnings_in(draft, call.voice))
        outcome = await self._run(request, command, call)
        seat_token = pb.SeatToken(seat=outcome.seat, token=outcome.token(outcome.seat))
        return _reply(pb.JoinTableResponse(seat_token=seat_token), outcome, call)

    @allow(Access.TABLE)
    async def leave_table(self, request: pb.LeaveTableRequest, call: Call) -> pb.LeaveTableResponse:
        outcome = await self._run(request, lobby.Leave(request.seat), call)
        return _reply(pb.LeaveTableResponse(), outcome, call)

    @allow(Access.TABLE)
    async def remove_player(
        self, request: pb.RemovePlayerRequest, call: Call
    ) -> pb.RemovePlayerResponse:
        limits.check_id("player_id", request.player_id)
        outcome = await self._run(request, lobby.Remove(request.player_id), call)
        return _reply(pb.RemovePlayerResponse(), outcome, call)

    @allow(Access.TABLE)
    async def cancel_table(
        self, request: pb.CancelTableRequest, call: Call
    ) -> pb.CancelTableResponse:
        outcome = await self._run(request, lobby.Cancel(), call)
        return _reply(pb.CancelTableResponse(), outcome, call)

    @allow(Access.TABLE)
    async def list_table_moves(
        self, request: pb.ListTableMovesRequest, call: Call
    ) -> pb.ListTableMovesResponse:
        table = await self._read(request.table_id, call)
        seat = access.moving_seat(table, call.caller, request.seat)
        if table.moment.to_move:
            seat = table.match.mover(seat)
        legal = table.match.legal_moves(seat) if seat in players_due(table.moment) else ()
        response = pb.ListTableMovesResponse(version=table.moment.version)
        write_move_page(table.match, seat, legal, request, response)
        return response

    @allow(Access.TABLE)
    async def suggest_table_move(
        self, request: pb.SuggestTableMoveRequest, call: Call
    ) -> pb.SuggestTableMoveResponse:
        table = await self._read(request.table_id, call)
        seat = access.moving_seat(table, call.caller, request.seat)
        require_playing(table.moment)
        access.require_hints_allowed(table, call.caller)
        seat = table.match.mover(seat)
        require_playing(table.moment, seat)
        asker = asker_at(table, seat, call.caller)
        move = await suggestion(self._tables.bots, table.match, seat, request, asker)
        return pb.SuggestTableMoveResponse(move=move, version=table.moment.version)

    @allow(Access.TABLE)
    async def play_move(self, request: pb.PlayMoveRequest, call: Call) -> pb.PlayMoveResponse:
        response = pb.PlayMoveResponse()
        if outcome := await play(self._tables, request, call):
            shown = presenting.showing(outcome.table, outcome.version, call.voice)
            response.move.MergeFromString(shown.move(outcome.seat))
            _reply(response, outcome, call)
        return response

    @allow(Access.TABLE)
    async def watch_table(self, request: pb.WatchTableRequest, call: Call, outlet: Outlet) -> None:
        await WatchStream(self._tables, call, outlet).serve(request)

    @allow(Access.ANYONE)
    async def play_table(
        self, requests: AsyncIterator[pb.PlayTableRequest], call: Call, outlet: Outlet
    ) -> None:
        await PlayStream(self._tables, self._quotas, call, outlet).serve(requests)

    @allow(Access.TABLE)
    async def resign(self, request: pb.ResignRequest, call: Call) -> pb.ResignResponse:
        outcome = await self._run(request, forfeits.Resign(request.seat), call)
        return _reply(pb.ResignResponse(), outcome, call)

    @allow(Access.TABLE)
    async def ask_for_time(
        self, request: pb.AskForTimeRequest, call: Call
    ) -> pb.AskForTimeResponse:
        outcome = await self._run(request, forfeits.AskForTime(request.seat), call)
        return _reply(pb.AskForTimeResponse(), outcome, call)

    @allow(Access.TABLE)
    async def expel(self, request: pb.ExpelRequest, call: Call) -> pb.ExpelResponse:
        outcome = await self._run(request, forfeits.Expel(request.seat), call)
        return _reply(pb.ExpelResponse(), outcome, call)

    @allow(Access.TABLE)
    async def request_undo(
        self, request: pb.RequestUndoRequest, call: Call
    ) -> pb.RequestUndoResponse:
        outcome = await self._run(request, undoing.RequestUndo(request.seat), call)
        return _reply(pb.RequestUndoResponse(), outcome, call)

    @allow(Access.TABLE)
    async def answer_undo(self, request: pb.AnswerUndoRequest, call: Call) -> pb.AnswerUndoResponse:
        seen = request.expected_version if request.HasField("expected_version") else None
        command = undoing.AnswerUndo(request.seat, request.consent, seen)
        return _reply(pb.AnswerUndoResponse(), await self._run(request, command, call), call)

    @allow(Access.TABLE)
    async def export_table(
        self, request: pb.ExportTableRequest, call: Call
    ) -> pb.ExportTableResponse:
        table = await self._read(request.table_id, call)
        history = await history_of(self._tables.store, self._tables.archive, table, call.caller)
        response = pb.ExportTableResponse(
            state=history.state,
            initial_state=history.initial_state,
            moves=history.moves,
            record=write_record(history.record),
        )
        response.table.MergeFromString(await self._tables.present(table, SPECTATOR, call.voice))
        return response

    async def issue_seat_token(
        self, request: pb.IssueSeatTokenRequest, call: Call
    ) -> pb.IssueSeatTokenResponse:
        outcome = await self._run(request, issuing.IssueSeatToken(request.seat), call)
        seat_token = pb.SeatToken(seat=outcome.seat, token=outcome.token(outcome.seat))
        return pb.IssueSeatTokenResponse(seat_token=seat_token)

    @allow(Access.TABLE)
    async def issue_spectator_token(
        self, request: pb.IssueSpectatorTokenRequest, call: Call
    ) -> pb.IssueSpectatorTokenResponse:
        outcome = await self._run(request, issuing.IssueSpectatorToken(request.revoke_others), call)
        return pb.IssueSpectatorTokenResponse(token=outcome.token(SPECTATOR))

    async def issue_player_token(
        self, request: pb.IssuePlayerTokenRequest, call: Call
    ) -> pb.IssuePlayerTokenResponse:
        limits.check_id("player_id", request.player_id)
        lifetime_ms = DEFAULT_TOKEN_SECONDS * 1000
        if request.HasField("ttl"):
            lifetime_ms = limits.milliseconds("ttl", request.ttl, 1, LONGEST_TOKEN_SECONDS)
        player = await self._tables.player_tokens.issue(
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
        call.facts["table_id"] = table.id
        return table

    async def _run(self, request: _ChangeRequest, command: Command, call: Call) -> Outcome:
        desk = self._tables.desk
        outcome = await desk.run(request.table_id, command, call.caller, request.request_id)
        await self._tables.sweeper.let_report(outcome.table)
        return outcome


def _reply(response: ResponseT, outcome: Outcome, call: Call) -> ResponseT:
    table, version, seat = outcome.table, outcome.version, outcome.seat
    call.facts.update(table_id=table.id, version=version.moment.version)
    shown = presenting.showing(table, version, call.voice)
    response.table.MergeFromString(shown.table(seat))
    for event in shown.events(seat, table.moment):
        response.events.add().MergeFromString(event)
    return response
