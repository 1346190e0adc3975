"""Computes a reputation from a player's totals, and checks it against a table's minimum."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from rulekeeper.reputation import reasons
from rulekeeper.storage.v1.reputation_pb2 import Tally
from rulekeeper.v1.reputation_pb2 import MinimumReputation, Reputation

MAX_UNFAVOURABLE_PERCENT = 10
MIN_THUMBS_TO_FLAG = 2
"""So that a single opponent cannot flag a player."""


def reputation_of(player_id: str, tally: Tally) -> Reputation:
    games = tally.games
    return Reputation(
        player_id=player_id,
        thumbs_up=tally.thumbs_up,
        thumbs_down=tally.thumbs_down,
        games=games,
        finished_percent=100 * (games - tally.unfinished_games) / games if games else 100,
        late_percent=100 * tally.late_games / games if games else 0,
        flagged=_is_flagged(tally),
        people_played_with=tally.partners,
    )


def require(reputation: Reputation, minimum: MinimumReputation) -> None:
    """Refuse with the first figure that fails, rounded so that it visibly fails too."""
    player = reputation.player_id
    if reputation.games < minimum.min_games:
        raise reasons.TOO_FEW_GAMES(player=player, actual=reputation.games, limit=minimum.min_games)
    if reputation.finished_percent < minimum.min_finished_percent:
        raise reasons.TOO_FEW_FINISHED(
            player=player,
            actual=_in_tenths(reputation.finished_percent, ROUND_FLOOR),
            limit=_in_tenths(minimum.min_finished_percent, ROUND_CEILING),
        )
    if minimum.HasField("max_late_percent") and reputation.late_percent > minimum.max_late_percent:
        raise reasons.TOO_OFTEN_LATE(
            player=player,
            actual=_in_tenths(reputation.late_percent, ROUND_CEILING),
            limit=_in_tenths(minimum.max_late_percent, ROUND_FLOOR),
        )
    if minimum.not_flagged and reputation.flagged:
        raise reasons.FLAGGED(player=player, limit=MAX_UNFAVOURABLE_PERCENT)


def _is_flagged(tally: Tally) -> bool:
    unhappy = tally.unhappy_partners
    return (
        unhappy >= MIN_THUMBS_TO_FLAG and 100 * unhappy > MAX_UNFAVOURABLE_PERCENT * tally.partners
    )


def _in_tenths(percent: float, rounding: str) -> str:
    return str(Decimal(str(percent)).quantize(Decimal("0.1"), rounding)).removesuffix(".0")
