"""The interface for a game's move notation, with input normalization and completion."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from google.protobuf.message import Message

from rulekeeper.engine.reasons import NOTATION_TOO_LONG

MoveT = TypeVar("MoveT")

MAX_NOTATION_LENGTH = 100

# What a Japanese keyboard or a word processor makes of "," and "-", beyond what NFKC undoes.
_LOOKALIKES = str.maketrans("、ー−‐–—", ",-----", "\u200b\ufeff")
_SPACED_COMMA = re.compile(r"\s*,\s*")


class Notation(ABC, Generic[MoveT]):
    """Parses and formats a game's moves, as words and as a protobuf message.

    Parsing needs no position, and raises a Refusal for what could never be a move.
    Whatever it returns, `spell` and `to_typed` can write and `Game.play` can check.
    """

    examples: Sequence[str]
    """A few moves in their canonical spelling."""

    @abstractmethod
    def parse(self, words: Sequence[str]) -> MoveT:
        """Read one or more lower-case words."""

    @abstractmethod
    def spell(self, move: MoveT) -> str:
        """Write the one canonical spelling: words with single spaces between them."""

    @abstractmethod
    def from_typed(self, message: Any) -> MoveT:
        """Read the game's Move message, which may hold anything."""

    @abstractmethod
    def to_typed(self, move: MoveT) -> Message:
        """Write the game's Move message."""


def words_of(text: str) -> list[str]:
    """Split what a person typed into lower-case words, whatever its spacing or width."""
    if len(text) > MAX_NOTATION_LENGTH:
        raise NOTATION_TOO_LONG(limit=MAX_NOTATION_LENGTH)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    if "," in text:
        text = _SPACED_COMMA.sub(",", text)
    return text.lower().split()


class Completions(NamedTuple):
    """The legal moves that start with a prefix."""

    moves: Sequence[str]
    next_words: list[str]
    complete: bool
    """Whether the prefix is itself one of the moves."""


def complete(moves: Sequence[str], prefix: str) -> Completions:
    """Narrow canonical spellings down to those that start with the prefix's whole words."""
    stem = " ".join(words_of(prefix))
    start = len(stem) + 1 if stem else 0
    if stem:
        wanted = (stem, stem + " ")
        moves = [move for move in moves if move[:start].lower() in wanted]
    following = dict.fromkeys([move[start:].partition(" ")[0] for move in moves])
    return Completions(moves, [word for word in following if word], "" in following)
