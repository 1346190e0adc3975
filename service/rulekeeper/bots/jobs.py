"""The messages between a server and its search workers: pickles on a private socket."""

import pickle
from typing import Any, NamedTuple

from rulekeeper.engine.budget import Budget
from rulekeeper.engine.game import Game

HEADER_BYTES = 4


class Job(NamedTuple):
    """A request for a search. It is self-contained, so a worker never reads a pack file."""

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
    """Pickle a message, and prefix it with its length."""
    body = pickle.dumps(message)
    return len(body).to_bytes(HEADER_BYTES) + body
