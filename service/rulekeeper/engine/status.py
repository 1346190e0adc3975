"""Builds the Score messages of a Status."""

from functools import lru_cache

from rulekeeper.engine.game import Points
from rulekeeper.v1.game_pb2 import Score


@lru_cache(maxsize=4096)
def score_message(seat: int, lines: tuple[Points, ...], texts: tuple[str, ...]) -> Score:
    """Most moves leave most scores as they were, so the result is cached. Do not change it."""
    score = Score(seat=seat, total=sum(line.points for line in lines))
    for line, text in zip(lines, texts, strict=True):
        score.lines.add(key=line.key, points=line.points, text=text)
    return score
