"""RulesService: the stateless referee."""

from rulekeeper.api.errors import status_of, write_refusal
from rulekeeper.api.methods import Access, Call, Priority, Servicer, allow
from rulekeeper.api.observability import metrics
from rulekeeper.api.servicers.describe_game import guide_to, summary_of
from rulekeeper.api.servicers.move_pages import write_move_page
from rulekeeper.api.servicers.suggestions import suggestion
from rulekeeper.api.servicers.verify_record import verdict_on
from rulekeeper.bots.pool import BotPool
from rulekeeper.engine.match import Match
from rulekeeper.engine.moves import write_typed
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.pictures import draw
from rulekeeper.engine.recent_states import RecentStates
from rulekeeper.engine.refusals import Kind, Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.engine.secrecy.audit import require_safe
from rulekeeper.engine.secrecy.concealment import concealed_if_secret
from rulekeeper.v1 import rules_pb2 as pb
from rulekeeper.v1.game_pb2 import GameState
from rulekeeper.validation.reasons import TOO_MANY

MAX_MOVES_PER_CALL = 1000
MAX_REQUESTS_PER_BATCH = 256

_MAX_MOVES_ON_THE_LOOP = 32


class RulesServicer(Servicer):
    service = pb.DESCRIPTOR.services_by_name["RulesService"]
    is_stateless = True

    def __init__(self, registry: Registry, bots: BotPool) -> None:
        self._bots = bots
        self._registry = registry
        self._states = RecentStates(registry)

    @allow(Access.ANYONE)
    async def list_games(self, request: pb.ListGamesRequest, call: Call) -> pb.ListGamesResponse:
        return pb.ListGamesResponse(games=[summary_of(g, call.voice) for g in self._registry.games])

    @allow(Access.ANYONE)
    async def get_game(self, request: pb.GetGameRequest, call: Call) -> pb.GetGameResponse:
        return guide_to(self._registry, self._registry.game(request.game), request.pack, call.voice)

    async def new_game(self, request: pb.NewGameRequest, call: Call) -> pb.NewGameResponse:
        seed = request.seed if request.HasField("seed") else None
        match, events, _ = new_match(
            self._registry, request.game, request.players, seed, request.options
        )
        call.log_fields["game"] = match.game.id
        require_safe(match)
        response = pb.NewGameResponse(events=events)
        self._states.write_state(match, response.state)
        match.write_status(response.status, call.voice)
        for event in response.events:
            call.voice.knowing(match.texts).narrate(event)
        return response

    @allow(Access.BACKEND, Priority.RUNNING_GAME)
    async def apply_moves(self, request: pb.ApplyMovesRequest, call: Call) -> pb.ApplyMovesResponse:
        response = pb.ApplyMovesResponse()
        if len(request.moves) > _MAX_MOVES_ON_THE_LOOP:
            await call.offload(self._apply, request, call, response)
        else:
            self._apply(request, call, response)
        return response

    @allow(Access.BACKEND, Priority.RUNNING_GAME)
    async def batch_apply_moves(
        self, request: pb.BatchApplyMovesRequest, call: Call
    ) -> pb.BatchApplyMovesResponse:
        if len(request.requests) > MAX_REQUESTS_PER_BATCH:
            raise TOO_MANY(field="requests", limit=MAX_REQUESTS_PER_BATCH)
        response = await call.offload(self._apply_each, request, call)
        call.log_fields.pop("game", None)
        return response

    async def verify_record(
        self, request: pb.VerifyRecordRequest, call: Call
    ) -> pb.VerifyRecordResponse:
        response = await call.offload(verdict_on, self._registry, request.record, call.voice)
        call.log_fields["game"] = response.state.game
        return response

    @allow(Access.BACKEND, Priority.RUNNING_GAME)
    async def check_move(self, request: pb.CheckMoveRequest, call: Call) -> pb.CheckMoveResponse:
        match = self._open(request.state, call)
        response = pb.CheckMoveResponse()
        try:
            played = match.play(request.move)
        except Refusal as refusal:
            if refusal.reason.kind is not Kind.ILLEGAL:
                raise
            write_refusal(response.refusal, refusal, call.voice)
        else:
            response.legal = True
            response.move.seat = played.seat
            response.move.notation = played.notation
            write_typed(match.game, response.move)
        return response

    @allow(Access.BACKEND, Priority.RUNNING_GAME)
    async def list_legal_moves(
        self, request: pb.ListLegalMovesRequest, call: Call
    ) -> pb.ListLegalMovesResponse:
        match = self._open(request.state, call)
        seat = match.mover(request.seat)
        response = pb.ListLegalMovesResponse()
        await write_move_page(match, seat, match.legal_moves(seat), request, response, call)
        return response

    @allow(Access.BACKEND, Priority.RUNNING_GAME)
    async def get_view(self, request: pb.GetViewRequest, call: Call) -> pb.GetViewResponse:
        match = self._open(request.state, call)
        response = pb.GetViewResponse()
        wrap(match.view(request.seat, call.voice), response.view)
        match.write_status(response.status, call.voice)
        return response

    async def render(self, request: pb.RenderRequest, call: Call) -> pb.RenderResponse:
        match = self._open(request.state, call)
        content, content_type = await call.offload(
            draw, request.format, match, request.seat, call.voice
        )
        return pb.RenderResponse(content=content, content_type=content_type)

    async def get_score(self, request: pb.GetScoreRequest, call: Call) -> pb.GetScoreResponse:
        response = pb.GetScoreResponse()
        self._open(request.state, call).write_status(response.status, call.voice)
        return response

    async def suggest_move(
        self, request: pb.SuggestMoveRequest, call: Call
    ) -> pb.SuggestMoveResponse:
        match = self._open(request.state, call)
        return pb.SuggestMoveResponse(
            move=await suggestion(self._bots, match, request.seat, request, call)
        )

    def _open(self, state: GameState, call: Call) -> Match:
        match = self._states.open(state)
        call.log_fields["game"] = match.game.id
        return match

    def _apply_each(
        self, request: pb.BatchApplyMovesRequest, call: Call
    ) -> pb.BatchApplyMovesResponse:
        response = pb.BatchApplyMovesResponse()
        for each in request.requests:
            result = response.results.add()
            try:
                self._apply(each, call, result.response)
            except Refusal as refusal:
                result.error.CopyFrom(status_of(refusal, call.voice))
        return response

    def _apply(
        self, request: pb.ApplyMovesRequest, call: Call, response: pb.ApplyMovesResponse
    ) -> None:
        if len(moves := request.moves) > MAX_MOVES_PER_CALL:
            raise TOO_MANY(field="moves", limit=MAX_MOVES_PER_CALL)
        match = self._open(request.state, call)
        voice = call.voice.knowing(match.texts)
        for index, move in enumerate(moves[:]):
            try:
                played = concealed_if_secret(match, match.play(move))
            except Refusal as refusal:
                refusal.noting(move_index=index)
                raise
            for event in played.events:
                event.move_index = index
                voice.narrate(event)
            response.events.extend(played.events)
            response.moves.add(seat=played.seat, notation=played.notation)
            match = played.match
        metrics.count_stateless_moves(match.game.id, len(moves))
        self._states.write_state(match, response.state)
        match.write_status(response.status, call.voice)
