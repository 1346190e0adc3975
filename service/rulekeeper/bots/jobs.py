"""What a server and its workers say to each other, over a socket that only they hold."""

import pickle
from typing import Any, NamedTuple

from rulekeeper.engine.budget import Budget
from rulekeeper.engine.game import Game

HEADER_BYTES = 4


class Job(NamedTuple):
    """It holds all that a search needs, so a worker never reads a pack file."""

    game: type[Game[Any, Any]]
    state: bytes
    pack: bytes
    """The pack's content, or nothing in a game without packs."""
    seat: int
    bot: str
    key: bytes
    draws: int
    budget: Budget


class Answer(NamedTuple):
    notation: str = ""
    failure: str = ""
    """The traceback, if there is no move."""


def frame(message: Job | Answer) -> bytes:
    body = pickle.dumps(message)
    return len(body).to_bytes(HEADER_BYTES) + body
