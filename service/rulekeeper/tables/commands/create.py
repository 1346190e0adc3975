"""Creates a table."""

import os
from dataclasses import dataclass
from functools import partial

from rulekeeper.auth.callers import Caller, Player, identity
from rulekeeper.auth.permissions import acting_player, require_backend
from rulekeeper.auth.table_tokens import base32, hash_of
from rulekeeper.bots import find_bot
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.match import Match
from rulekeeper.engine.new_match import Opening, new_match
from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import DEAL_SOURCE_BACKEND, DEAL_SOURCE_RANDOM, TableRecord
from rulekeeper.tables import limits, reasons
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.lobby import seat_player
from rulekeeper.tables.commands.reputation_checks import check_minimum, check_reputations
from rulekeeper.tables.model.state import open_seats, seats_of
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import PHASE_LOBBY, CreateTableRequest
from rulekeeper.validation.fields import DAY_SECONDS, duration_ms
from rulekeeper.validation.reasons import TOO_MANY

_MAX_CLOCK_SECONDS = 365 * DAY_SECONDS


def new_table_id(caller: Caller, request_id: str) -> str:
    """The id is derived from the request id, so that a retry finds the first attempt's table."""
    return base32(hash_of(identity(caller), request_id) if request_id else os.urandom(16))[:20]


@dataclass(frozen=True)
class Create(Command):
    request: CreateTableRequest

    def fingerprint(self, table: Table) -> str:
        return self.request.SerializeToString(deterministic=True).hex()

    def authorize(self, table: Table, caller: Caller) -> int:
        return SPECTATOR

    def blank_table(self, registry: Registry, table_id: str, caller: Caller) -> Table:
        """The table before its first version: the game is dealt, and only the bots are seated."""
        request = self.request
        _check_players(request, caller)
        limits.check_labels(request.labels)
        chooses_deal = request.HasField("seed") or request.HasField("state")
        if chooses_deal:
            require_backend(caller)
        match, events, options = _deal(registry, request)
        if len(request.seats) > match.setup.players:
            raise TOO_MANY(field="seats", limit=match.setup.players)

        data = TableRecord(
            id=table_id,
            options=options,
            labels=request.labels,
            seat_token_hashes=[b""] * match.setup.players,
            opening_events=events,
            cooperative=match.game.cooperative,
            allow_hints=request.allow_hints,
            deal_source=DEAL_SOURCE_BACKEND if chooses_deal else DEAL_SOURCE_RANDOM,
        )
        data.moment.phase = PHASE_LOBBY
        data.moment.roster.player_ids[:] = [""] * match.setup.players
        data.moment.bots.update(_bots(request, match, caller))
        match.write_state(data.moment.state)
        if request.HasField("minimum_reputation"):
            check_minimum(request.minimum_reputation)
            data.minimum_reputation.CopyFrom(request.minimum_reputation)
        if request.HasField("clock"):
            clock = request.clock
            data.bank_ms = duration_ms("clock.bank", clock.bank, 1, _MAX_CLOCK_SECONDS)
            data.increment_ms = duration_ms(
                "clock.increment", clock.increment, 0, _MAX_CLOCK_SECONDS
            )
            data.moment.time_left_ms[:] = [data.bank_ms] * match.setup.players
        opener = partial(open_state, registry, pack=match.setup.pack, stored=True)
        return Table(data, None, opener, match)

    async def apply(self, draft: Draft) -> None:
        draft.data.create_time = draft.now
        draft.tell("created")
        roster = draft.moment.roster
        if isinstance(draft.caller, Player):
            roster.host_id = draft.caller.player_id

        if not self.request.seats:
            for seat in seats_of(draft.moment):
                draft.issue_token(seat)
        for seat, assignment in enumerate(self.request.seats, 1):
            if assignment.player_id:
                seat_player(draft, seat, assignment.player_id)
                if isinstance(draft.caller, Player):
                    draft.seat = seat
            elif assignment.bot:
                draft.tell("bot_joined", seat=seat, bot=draft.moment.bots[seat])
            elif assignment.guest:
                draft.moment.guests.append(seat)
                draft.issue_token(seat)
        await check_reputations(draft, list(filter(None, roster.player_ids)), roster.host_id)
        if not self.request.seats or not open_seats(draft.moment):
            draft.start()


def _check_players(request: CreateTableRequest, caller: Caller) -> None:
    named = set()
    for seat, assignment in enumerate(request.seats, 1):
        if assignment.guest and (assignment.player_id or assignment.bot):
            raise reasons.GUEST_AND_ANOTHER(seat=seat)
        if assignment.player_id in named:
            raise reasons.PLAYER_NAMED_TWICE(player=assignment.player_id)
        if assignment.player_id:
            named.add(acting_player(caller, assignment.player_id))


def _bots(request: CreateTableRequest, match: Match, caller: Caller) -> dict[int, str]:
    """A player must leave a seat for a person, or bots could search without pause."""
    bots = {}
    for seat, assignment in enumerate(request.seats, 1):
        if assignment.bot and assignment.player_id:
            raise reasons.PLAYER_AND_BOT(seat=seat)
        if assignment.bot:
            bots[seat] = find_bot(match.game, assignment.bot)
    most = min(limits.MAX_BOTS_PER_PLAYER_TABLE, match.setup.players - 1)
    if isinstance(caller, Player) and len(bots) > most:
        raise reasons.TOO_MANY_BOTS(limit=most)
    return bots


def _deal(registry: Registry, request: CreateTableRequest) -> Opening:
    if not request.HasField("state"):
        least = registry.game(request.game).players[0]
        players = request.players or max(len(request.seats), least)
        seed = request.seed if request.HasField("seed") else None
        return new_match(registry, request.game, players, seed, request.options)

    state = request.state
    match = open_state(registry, state)
    conflicts = {
        "game": request.game not in ("", state.game),
        "players": request.players not in (0, state.players),
        "seed": request.HasField("seed"),
        "options": bool(request.options),
    }
    for field, conflicting in conflicts.items():
        if conflicting:
            raise reasons.CONFLICTS_WITH_STATE(field=field)
    return Opening(match, [], {})
