"""Encodes the parts of a Status. The same few come up in game after game, so they are kept."""

from functools import lru_cache

from rulekeeper.v1.game_pb2 import Status


@lru_cache(maxsize=1024)
def encode_turn(to_move: tuple[int, ...], over: bool, winners: tuple[int, ...]) -> bytes:
    return Status(to_move=to_move, over=over, winners=winners).SerializeToString()


@lru_cache(maxsize=4096)
def encode_score(seat: int, *lines: tuple[str, int, str]) -> bytes:
    """Each line is a key, its points and its text."""
    status = Status()
    score = status.scores.add(seat=seat, total=sum(points for _, points, _ in lines))
    for key, points, text in lines:
        score.lines.add(key=key, points=points, text=text)
    return status.SerializeToString()
