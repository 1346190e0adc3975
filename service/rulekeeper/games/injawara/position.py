"""The position: the whole state of a game at one moment."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from rulekeeper.games.injawara.ballots import Ballot
from rulekeeper.games.injawara.components import (
    LETTERS,
    MDGS,
    MINUS_ONE,
    AnswerKey,
    Box,
    Challenge,
    Resource,
    Token,
)
from rulekeeper.games.injawara.moves import Move
from rulekeeper.games.injawara.terms import PackTerms


class Stage(Enum):
    ACTION = auto()
    FREE_ATTEMPTS = auto()
    QUESTION = auto()
    SECOND_CHANCE = auto()
    WON = auto()
    LOST = auto()


class Question(NamedTuple):
    """A question as it was asked this time."""

    id: str
    options: tuple[int, ...]
    """The options' numbers in the pack, in the order of their letters."""
    right: str

    @property
    def letters(self) -> tuple[str, ...]:
        return LETTERS[: len(self.options)]

    def option(self, letter: str) -> int:
        return self.options[LETTERS.index(letter)]


class Position(NamedTuple):
    """An immutable position. The bag and the decks are implicit: whatever is not elsewhere."""

    box: Box
    terms: PackTerms
    answers: AnswerKey | None
    """None once the position has been redealt, so that it cannot be used to look one up."""
    ballot: Ballot
    markers: Mapping[int, int]
    """The box of each MDG's marker."""
    places: Mapping[Resource, str]
    challenges: tuple[Challenge, ...] = ()
    next_token: Token | None = None
    stage: Stage = Stage.ACTION
    round: int = 1
    ticked_mdgs: frozenset[int] = frozenset()
    ticked_regions: frozenset[str] = frozenset()
    unlocked: frozenset[Resource] = frozenset()
    discarded: tuple[Challenge, ...] = ()
    free_attempts: tuple[Challenge, ...] = ()
    attempted: Challenge | None = None
    question: Question | None = None
    discarded_questions: tuple[str, ...] = ()
    last_move: Move | None = None
    just_solved: Challenge | None = None

    @property
    def over(self) -> bool:
        return self.stage is Stage.WON or self.stage is Stage.LOST

    @property
    def all_ticked(self) -> bool:
        return len(self.ticked_mdgs) == len(MDGS) and self.ticked_regions == self.box.regions.keys()

    def within_reach(self, challenge: Challenge) -> bool:
        return self.places[challenge.resource] == challenge.region

    def bag(self) -> list[Token]:
        """Never empty at a draw, as the "−1" token has gone back in if it came out."""
        tokens: list[Token] = [*self.box.challenges, MINUS_ONE]
        for token in (*self.challenges, *self.discarded, self.next_token):
            if token is not None:
                tokens.remove(token)
        return tokens

    def threatened(self) -> list[int]:
        """The MDGs that lose a box when the token on show comes: rules 6 and 7."""
        token = self.next_token
        if token is None or self.all_ticked:
            return []
        return sorted(
            {c.mdg for c in self.challenges if token is MINUS_ONE or c.region == token.region}
        )


def without(challenges: tuple[Challenge, ...], one: Challenge) -> tuple[Challenge, ...]:
    """Take one token away, and leave any others that read the same."""
    place = challenges.index(one)
    return challenges[:place] + challenges[place + 1 :]
