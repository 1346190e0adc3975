"""Encodes the parts of a Status. The same few come up in game after game, so they are kept."""

from functools import lru_cache

from rulekeeper.engine.game import Points
from rulekeeper.v1.game_pb2 import Status


@lru_cache(maxsize=1024)
def encode_turn(to_move: tuple[int, ...], over: bool, winners: tuple[int, ...]) -> bytes:
    return Status(to_move=to_move, over=over, winners=winners).SerializeToString()


@lru_cache(maxsize=4096)
def encode_score(seat: int, lines: tuple[Points, ...], texts: tuple[tuple[str, str], ...]) -> bytes:
    """The texts are pairs of a line's key and its wording."""
    status, text_of = Status(), dict(texts)
    score = status.scores.add(seat=seat, total=sum(line.points for line in lines))
    for key, points in lines:
        score.lines.add(key=key, points=points, text=text_of[key])
    return status.SerializeToString()
