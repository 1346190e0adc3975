"""ReputationService: profiles, thumbs and ratings."""

from rulekeeper.api import paging
from rulekeeper.api.methods import Access, Call, Servicer, allow
from rulekeeper.auth.permissions import acting_player
from rulekeeper.engine.registry import Registry
from rulekeeper.reputation.service import Reputations
from rulekeeper.tables.service import Tables
from rulekeeper.v1 import reputation_pb2 as pb
from rulekeeper.validation.fields import check_id

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 200


class ReputationServicer(Servicer):
    service = pb.DESCRIPTOR.services_by_name["ReputationService"]

    def __init__(self, reputations: Reputations, tables: Tables, registry: Registry) -> None:
        self._registry = registry
        self._reputations = reputations
        self._tables = tables

    @allow(Access.PLAYER)
    async def get_reputation(
        self, request: pb.GetReputationRequest, call: Call
    ) -> pb.GetReputationResponse:
        check_id("player_id", request.player_id)
        reputation = await self._reputations.get(request.player_id)
        return pb.GetReputationResponse(reputation=reputation)

    @allow(Access.PLAYER)
    async def set_thumb(self, request: pb.SetThumbRequest, call: Call) -> pb.SetThumbResponse:
        giver = acting_player(call.caller, request.player_id)
        check_id("target_id", request.target_id)
        await self._reputations.thumbs.set(giver, request.target_id, request.thumb)
        return pb.SetThumbResponse()

    @allow(Access.PLAYER)
    async def get_thumb(self, request: pb.GetThumbRequest, call: Call) -> pb.GetThumbResponse:
        giver = acting_player(call.caller, request.player_id)
        check_id("target_id", request.target_id)
        thumb = await self._reputations.thumbs.get(giver, request.target_id)
        return pb.GetThumbResponse(thumb=thumb)

    @allow(Access.PLAYER)
    async def list_thumbs(self, request: pb.ListThumbsRequest, call: Call) -> pb.ListThumbsResponse:
        giver = acting_player(call.caller, request.player_id)
        size = paging.page_size(request.page_size, DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
        query = f"thumbs {giver}"
        after = paging.position_in(request.page_token, query)
        page, last = await self._reputations.thumbs.page(giver, after, size)
        next_page_token = paging.page_token(last, query) if last else ""
        return pb.ListThumbsResponse(thumbs=page, next_page_token=next_page_token)

    @allow(Access.PLAYER)
    async def list_ratings(
        self, request: pb.ListRatingsRequest, call: Call
    ) -> pb.ListRatingsResponse:
        game = self._registry.game(request.game).id
        size = paging.page_size(request.page_size, DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
        query = f"ratings {game}"
        after = paging.position_in(request.page_token, query)
        page, last = await self._reputations.leaderboard(game, after, size)
        next_page_token = paging.page_token(last, query) if last else ""
        return pb.ListRatingsResponse(ratings=page, next_page_token=next_page_token)

    @allow(Access.PLAYER)
    async def get_rating(self, request: pb.GetRatingRequest, call: Call) -> pb.GetRatingResponse:
        game = self._registry.game(request.game).id
        check_id("player_id", request.player_id)
        return pb.GetRatingResponse(rating=await self._reputations.rating(request.player_id, game))

    async def erase_reputation(
        self, request: pb.EraseReputationRequest, call: Call
    ) -> pb.EraseReputationResponse:
        check_id("player_id", request.player_id)
        # A game that has ended must not reach the profile after it has been erased.
        await self._tables.dismissals.report_games_of(request.player_id)
        await self._reputations.erase(request.player_id)
        return pb.EraseReputationResponse()
