"""Questions about a table's state at one version, which is stored as a `Moment`.

Every move asks several, so repeated fields are sliced: that is far quicker than iterating them.
"""

import re

from rulekeeper.engine.reasons import GAME_OVER, NO_SUCH_SEAT
from rulekeeper.storage.v1.tables_pb2 import Moment, TableRecord
from rulekeeper.tables import reasons
from rulekeeper.v1.tables_pb2 import (
    END_REASON_CANCELLED,
    END_REASON_EXPIRED,
    PHASE_ENDED,
    PHASE_LOBBY,
    PHASE_PLAYING,
)

_ETAG = re.compile(r"([1-9][0-9]{0,8})-([0-9a-f]{16})")


def etag_of(moment: Moment) -> str:
    return f"{moment.version}-{moment.nonce:016x}"


def read_etag(etag: str) -> tuple[int, int]:
    """The version and the nonce that an etag names. Text that is no etag names version -1."""
    found = _ETAG.fullmatch(etag)
    return (int(found[1]), int(found[2], 16)) if found else (-1, 0)


def has_started(moment: Moment) -> bool:
    return moment.decision_version > 0


def is_finished(moment: Moment) -> bool:
    """Whether a table has ended with a result, and so was neither cancelled nor left to expire."""
    return moment.phase == PHASE_ENDED and moment.end_reason not in (
        END_REASON_CANCELLED,
        END_REASON_EXPIRED,
    )


def belongs_in_archive(moment: Moment) -> bool:
    """A table that has expired is deleted within seconds, so it is never archived."""
    return moment.phase == PHASE_ENDED and moment.end_reason != END_REASON_EXPIRED


def seats_of(moment: Moment) -> range:
    return range(1, moment.state.players + 1)


def forfeited(moment: Moment) -> list[int]:
    """The seats that resigned or were expelled."""
    return moment.resigned[:] + moment.expelled[:]


def remaining_seats(moment: Moment) -> list[int]:
    gone = forfeited(moment)
    return [seat for seat in seats_of(moment) if seat not in gone]


def remaining_people(moment: Moment) -> list[int]:
    """Those who are away are left out."""
    automatic = _automatic(moment)
    return [seat for seat in seats_of(moment) if seat not in automatic]


def has_several_named_players(moment: Moment) -> bool:
    """Bots and guests have no name. A player who has left, or been erased, still counts."""
    return sum(map(bool, moment.roster.player_ids)) + len(moment.roster.erased) >= 2


def counts_for_reputation(moment: Moment) -> bool:
    """Whether a table that has ended goes into its players' profiles."""
    played = has_started(moment) and moment.end_reason != END_REASON_CANCELLED
    return played and has_several_named_players(moment)


def people_to_move(moment: Moment) -> list[int]:
    """The seats to move, without those of bots and stand-ins."""
    automatic = _automatic(moment)
    return [seat for seat in moment.to_move[:] if seat not in automatic]


def bot_to_move(data: TableRecord) -> int | None:
    """A seat that a bot or a stand-in should move now. In a team, the people choose first."""
    moment = data.moment
    automatic = _automatic(moment)
    if not automatic or (data.cooperative and people_to_move(moment)):
        return None
    if moment.away and not remaining_people(moment):
        return None  # the game waits for somebody to come back
    return next((seat for seat in moment.to_move if seat in automatic), None)


def needs_work(data: TableRecord) -> bool:
    """Whether a background job has to make a bot's move or report the result."""
    return bool(data.report or bot_to_move(data))


def may_ask_for_undo(moment: Moment) -> list[int]:
    if moment.HasField("undo"):
        return []
    barred = moment.undo_asked[:] + forfeited(moment) + moment.away[:]
    return [seat for seat in moment.undo_versions if seat not in barred]


def check_seat(moment: Moment, seat: int) -> None:
    if seat not in seats_of(moment):
        raise NO_SUCH_SEAT(seat=seat, players=moment.state.players)


def require_not_ended(moment: Moment) -> None:
    if moment.phase == PHASE_ENDED:
        raise GAME_OVER()


def require_lobby(moment: Moment) -> None:
    require_not_ended(moment)
    if moment.phase != PHASE_LOBBY:
        raise reasons.ALREADY_STARTED()


def require_playing(moment: Moment, seat: int = 0) -> None:
    """Require a game in progress and, if a seat is given, that a person still plays it."""
    if moment.phase != PHASE_PLAYING:
        require_not_ended(moment)
        raise reasons.NOT_STARTED()
    if seat:
        if seat in forfeited(moment):
            raise reasons.SEAT_FORFEITED(seat=seat)
        refuse_bot(moment, seat)


def refuse_bot(moment: Moment, seat: int) -> None:
    if seat in moment.bots:
        raise reasons.BOT_SEAT(seat=seat)


def _automatic(moment: Moment) -> list[int]:
    """The seats that a bot or a stand-in plays."""
    given_up = forfeited(moment)
    return [*given_up, *moment.bots, *moment.away] if moment.bots or moment.away else given_up
