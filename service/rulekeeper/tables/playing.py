"""Moves at a table."""

from dataclasses import dataclass

from rulekeeper.engine.moves import read_move
from rulekeeper.tables import access, clocks, reasons
from rulekeeper.tables.callers import Caller
from rulekeeper.tables.command import Command
from rulekeeper.tables.draft import Draft
from rulekeeper.tables.moments import forfeited, read_etag, require_playing
from rulekeeper.tables.table import Table
from rulekeeper.v1.game_pb2 import Move
from rulekeeper.v1.tables_pb2 import PHASE_ENDED


@dataclass(frozen=True)
class Play(Command):
    move: Move
    expected_version: int | None = None
    etag: str = ""

    @property
    def scope(self) -> int:
        return self.move.seat

    def fingerprint(self, table: Table) -> str:
        game = table.match.game
        return f"Play {game.notation.spell(read_move(game, self.move))}"

    def authorize(self, table: Table, caller: Caller) -> int:
        return access.moving_seat(table, caller, self.move.seat)

    async def apply(self, draft: Draft) -> None:
        if self.etag:
            await require_known(draft, self.etag)
        if self.expected_version is not None:
            _require_open_decision(draft, self.expected_version)
        require_playing(draft.moment)
        draft.seat = draft.before.match.mover(draft.seat)
        require_playing(draft.moment, draft.seat)
        play_move(draft, self.move, draft.seat)


def _require_open_decision(draft: Draft, seen: int) -> None:
    """A version is stale only once the decision that was open at it has closed."""
    moment = draft.moment
    oldest = moment.version if moment.phase == PHASE_ENDED else max(1, moment.decision_version)
    if not oldest <= seen <= moment.version:
        raise reasons.STALE_VERSION(expected=seen, version=moment.version)


async def require_known(draft: Draft, etag: str) -> None:
    moment = draft.moment
    version, nonce = read_etag(etag)
    if 1 <= version <= moment.version:
        _require_open_decision(draft, version)
        seen = moment if version == moment.version else (await draft.earlier(version)).moment
        if seen.nonce == nonce:
            return
    raise reasons.STALE_ETAG(version=moment.version)


def play_move(draft: Draft, move: Move, seat: int) -> None:
    moment = draft.moment
    played = draft.before.match.play(move, forfeited(moment), seat)

    logged = draft.entry.move
    logged.seat = seat
    logged.notation = played.notation
    draft.entry.concealed = played.concealed
    for event in played.events:
        draft.add_event(event)
    moment.move_count += 1

    moment.ClearField("undo")
    moment.ClearField("undo_asked")
    draft.record.ClearField("search_claim_time")
    if not played.reversible:
        moment.ClearField("undo_versions")
    elif seat not in moment.bots:
        moment.undo_versions[seat] = moment.version

    if moment.time_left_ms:
        for paid in clocks.earning_increment(moment, seat, closed_decision=played.closed_decision):
            moment.time_left_ms[paid - 1] += draft.record.increment_ms
    if played.closed_decision:
        draft.open_decision()
    elif seat in moment.thinking:
        moment.thinking.remove(seat)
    draft.move_to(played.match)
