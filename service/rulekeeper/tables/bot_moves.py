"""The moves that the service makes itself, for bots and for stand-ins."""

from dataclasses import dataclass

from rulekeeper.engine.bots.choosing import GREEDY, SEARCH, choose_move, needs_search
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Kind, Refusal
from rulekeeper.tables.command import Chore
from rulekeeper.tables.draft import Draft
from rulekeeper.tables.moments import bot_due
from rulekeeper.tables.playing import play_move, require_known
from rulekeeper.tables.table import Table
from rulekeeper.v1.game_pb2 import Move


def search_due(table: Table) -> int | None:
    """The seat whose move is owed, if it takes a search."""
    seat = bot_due(table.record)
    if seat and table.moment.bots.get(seat) == SEARCH and needs_search(table.match, seat, SEARCH):
        return seat
    return None


@dataclass(frozen=True)
class QuickMove(Chore):
    """Makes the move that is owed, unless it takes a search. A stand-in is a greedy bot."""

    async def apply(self, draft: Draft) -> None:
        if (seat := bot_due(draft.record)) and not search_due(draft.before):
            bot = draft.moment.bots.get(seat, GREEDY)
            notation = choose_move(draft.before.match, seat, bot, Random.seeded(None))
            play_move(draft, Move(notation=notation), seat)


@dataclass(frozen=True)
class ClaimSearch(Chore):
    """Keeps other replicas from repeating a search. It lapses, in case this one dies."""

    until: int

    async def apply(self, draft: Draft) -> None:
        if search_due(draft.before) and draft.record.search_claim_time <= draft.now:
            draft.record.search_claim_time = self.until


@dataclass(frozen=True)
class SearchedMove(Chore):
    """Makes the move that a search found, unless its decision has closed meanwhile."""

    seat: int
    notation: str
    etag: str
    """Of the version that was searched."""

    async def apply(self, draft: Draft) -> None:
        if search_due(draft.before) != self.seat:
            return
        try:
            await require_known(draft, self.etag)
        except Refusal as refusal:
            if refusal.reason.kind is not Kind.STALE:
                raise
        else:
            play_move(draft, Move(notation=self.notation), self.seat)
