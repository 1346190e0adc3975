"""Plays a move at a table."""

from dataclasses import dataclass, field
from typing import Any

from rulekeeper.auth.callers import Caller
from rulekeeper.engine.game import Game
from rulekeeper.engine.moves import read_move
from rulekeeper.engine.secrecy.concealment import concealed_if_secret
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.away import come_back
from rulekeeper.tables.commands.base import Command
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.model import clocks, permissions
from rulekeeper.tables.model.state import forfeited, read_etag, require_playing
from rulekeeper.tables.model.table import Table
from rulekeeper.v1.tables_pb2 import PHASE_ENDED, PlayMoveRequest


@dataclass
class Play(Command):
    """A caller's move, with the version or the etag that the caller last saw."""

    stored_name = "Play"

    request: PlayMoveRequest
    _parsed: tuple[Game[Any, Any], Any] | None = field(default=None, init=False, repr=False)

    @property
    def named_seat(self) -> int:
        return self.request.move.seat

    def fingerprint(self, table: Table) -> str:
        """A retry may spell the move differently, or send it in its typed form."""
        game = table.match.game
        return f"{self.stored_name} {game.notation.spell(self._action(game))}"

    def authorize(self, table: Table, caller: Caller) -> int:
        return permissions.moving_seat(table, caller, self.request.move.seat)

    async def apply(self, draft: Draft) -> None:
        if self.request.etag:
            await require_current_etag(draft, self.request.etag)
        if self.request.HasField("expected_version"):
            _require_open_decision(draft, self.request.expected_version)
        require_playing(draft.moment)
        draft.seat = draft.before.match.mover(draft.seat)
        require_playing(draft.moment, draft.seat)
        if draft.seat in draft.moment.away:
            come_back(draft, draft.seat)
        elif draft.arrival_service_ms < draft.moment.service_ms:
            await _refund_since_arrival(draft)
        play_move(draft, self._action(draft.before.match.game), draft.seat)

    def _action(self, game: Game[Any, Any]) -> Any:
        """The move in the game's own form. It is parsed once, however often it is applied."""
        if self._parsed is None or self._parsed[0] is not game:
            self._parsed = game, read_move(game, self.request.move)
        return self._parsed[1]


async def _refund_since_arrival(draft: Draft) -> None:
    """A command that came later, as at another replica, has overtaken this one and charged it."""
    moment = draft.moment
    if moment.time_left_ms and moment.decision_version < moment.version:
        opening = (await draft.earlier(moment.decision_version)).moment
        clocks.stop_at(moment, opening, draft.seat, draft.arrival_service_ms)


def _require_open_decision(draft: Draft, seen: int) -> None:
    """A version is stale only once the decision that was open at it has closed."""
    moment = draft.moment
    oldest = moment.version if moment.phase == PHASE_ENDED else max(1, moment.decision_version)
    if not oldest <= seen <= moment.version:
        raise reasons.STALE_VERSION(expected=seen, version=moment.version)


async def require_current_etag(draft: Draft, etag: str) -> None:
    """Require an etag of this table's own log, from the decision that is still open."""
    moment = draft.moment
    version, nonce = read_etag(etag)
    if 1 <= version <= moment.version:
        _require_open_decision(draft, version)
        seen = moment if version == moment.version else (await draft.earlier(version)).moment
        if seen.nonce == nonce:
            return
    raise reasons.STALE_ETAG(version=moment.version)


def play_move(draft: Draft, action: Any, seat: int) -> None:
    """Make a parsed move, log it, and update the clocks and what can be undone."""
    moment = draft.moment
    before = draft.before.match
    played = concealed_if_secret(before, before.play_parsed(action, seat, forfeited(moment)))

    logged = draft.entry.move
    logged.seat = seat
    logged.notation = played.notation
    draft.entry.concealed = played.concealed
    for event in played.events:
        draft.add_event(event)
    moment.move_count += 1

    moment.ClearField("undo")
    moment.ClearField("undo_asked")
    draft.data.ClearField("search_claim_time")
    if draft.data.rated:
        if seat not in draft.data.moved:
            draft.data.moved.append(seat)
    elif not played.reversible:
        moment.ClearField("undo_versions")
    elif seat not in moment.bots:
        moment.undo_versions[seat] = moment.version

    if moment.time_left_ms:
        for paid in clocks.earning_increment(moment, seat, closed_decision=played.closed_decision):
            clocks.add_increment(moment, paid, draft.data.increment_ms, draft.data.max_bank_ms)
    if played.closed_decision:
        draft.open_decision()
    elif seat in moment.thinking:
        moment.thinking.remove(seat)
    draft.set_match(played.match)
