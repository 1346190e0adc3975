"""Answers a request for a bot's move, for either service."""

from rulekeeper.api import reasons
from rulekeeper.api.methods import Call
from rulekeeper.auth.callers import Backend, Caller
from rulekeeper.bots import Budget, find_bot
from rulekeeper.bots.choosing import choose_move, needs_search
from rulekeeper.bots.pool import BotPool
from rulekeeper.engine.budget import MAX_EFFORT
from rulekeeper.engine.match import Match
from rulekeeper.engine.moves import write_typed
from rulekeeper.engine.randomness import Random
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.game_pb2 import Move
from rulekeeper.v1.rules_pb2 import SuggestMoveRequest
from rulekeeper.v1.tables_pb2 import SuggestTableMoveRequest

Request = SuggestMoveRequest | SuggestTableMoveRequest


async def suggestion(
    pool: BotPool, match: Match, seat: int, request: Request, call: Call, asker: str = ""
) -> Move:
    """`asker` names a caller who is not trusted, and so gets no more than the usual effort."""
    bot = find_bot(match.game, request.bot)
    budget = _budget(request, pool.usual_budget, pool.usual_budget.effort if asker else MAX_EFFORT)
    seat = match.require_turn(seat)
    random = Random.seeded(request.seed if request.HasField("seed") else None)
    if needs_search(match, seat, bot):
        notation = await pool.suggest(match, seat, bot, random, budget, asker)
    else:
        notation = await call.offload(choose_move, match, seat, bot, random, budget)
    move = Move(seat=seat, notation=notation)
    write_typed(match.game, move)
    return move


def asker_at(table: Table, seat: int, caller: Caller) -> str:
    """Whose limit a search counts against. Not the token's, as a player can get many."""
    if isinstance(caller, Backend):
        return ""
    roster = table.moment.roster
    player_id = roster.player_ids[seat - 1] or roster.host_id
    return f"player {player_id}" if player_id else f"seat {seat} at {table.id}"


def _budget(request: Request, usual: Budget, most_effort: int) -> Budget:
    if not 0 <= request.effort <= most_effort:
        raise reasons.BAD_EFFORT(effort=request.effort, most=most_effort)
    if not request.HasField("time_limit"):
        return Budget(request.effort or usual.effort)
    seconds = request.time_limit.seconds + request.time_limit.nanos / 1e9
    if seconds <= 0:
        raise reasons.BAD_TIME_LIMIT()
    return Budget(request.effort or most_effort, seconds)
