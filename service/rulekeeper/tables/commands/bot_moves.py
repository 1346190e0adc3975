"""The moves that the service makes itself, for bots and for stand-ins."""

from dataclasses import dataclass

from rulekeeper.bots.choosing import GREEDY, SEARCH, choose_move, needs_search
from rulekeeper.engine.moves import read_move
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Kind, Refusal
from rulekeeper.tables.commands.base import SystemCommand
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.play import play_move, require_current_etag
from rulekeeper.tables.model.state import bot_to_move
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.game_pb2 import Move


def bot_to_search(table: Table) -> int | None:
    """The seat of the bot that is to move, if its move takes a search."""
    seat = bot_to_move(table.data)
    if seat and table.moment.bots.get(seat) == SEARCH and needs_search(table.match, seat, SEARCH):
        return seat
    return None


@dataclass(frozen=True)
class QuickMove(SystemCommand):
    """Makes a bot's move, unless that takes a search. A stand-in is a greedy bot."""

    async def apply(self, draft: Draft) -> None:
        if (seat := bot_to_move(draft.data)) and not bot_to_search(draft.before):
            bot = draft.moment.bots.get(seat, GREEDY)
            notation = choose_move(draft.before.match, seat, bot, Random.seeded(None))
            _play_notation(draft, notation, seat)


@dataclass(frozen=True)
class ClaimSearch(SystemCommand):
    """Takes a lease on a search, so that no other replica repeats it unless this one dies."""

    until: int

    async def apply(self, draft: Draft) -> None:
        if bot_to_search(draft.before) and draft.data.search_claim_time <= draft.now:
            draft.data.search_claim_time = self.until


@dataclass(frozen=True)
class SearchedMove(SystemCommand):
    """Makes the move that a search found, unless its decision has closed meanwhile."""

    seat: int
    notation: str
    etag: str
    """Of the version that was searched."""

    async def apply(self, draft: Draft) -> None:
        if bot_to_search(draft.before) != self.seat:
            return
        try:
            await require_current_etag(draft, self.etag)
        except Refusal as refusal:
            if refusal.reason.kind is not Kind.STALE:
                raise
        else:
            _play_notation(draft, self.notation, self.seat)


def _play_notation(draft: Draft, notation: str, seat: int) -> None:
    play_move(draft, read_move(draft.before.match.game, Move(notation=notation)), seat)
