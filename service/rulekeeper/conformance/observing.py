"""What a seat can observe of a match, as values that can be compared."""

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.match import Match, Played
from rulekeeper.engine.refusals import Refusal
from rulekeeper.v1.game_pb2 import Move, Status


def status_of(match: Match, voice: Voice) -> Status:
    status = Status()
    match.write_status(status, voice)
    return status


def seen_by(seat: int, match: Match, voice: Voice) -> tuple[object, ...]:
    return match.view(seat, voice), status_of(match, voice)


def attempt(match: Match, seat: int, notation: str) -> Played | Refusal:
    try:
        return match.play(Move(seat=seat, notation=notation))
    except Refusal as refusal:
        return refusal
