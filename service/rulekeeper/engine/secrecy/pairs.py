"""Pairs of outcomes that differ in one random draw or one choice.

If a seat cannot tell the two apart, whatever differs between their states is a secret from it.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import NamedTuple

from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.secrecy.futures import play_differently
from rulekeeper.engine.secrecy.outcomes import Outcome, outcome_of_move, seen_by

Step = Callable[[Random], Outcome]

_MAX_WORDS_CHANGED = 4


class Pair(NamedTuple):
    """Two outcomes whose states differ."""

    one: Outcome
    other: Outcome

    def look_alike(self, viewer: int) -> bool:
        return seen_by(viewer, self.one.match) == seen_by(viewer, self.other.match)

    def have_same_events(self, viewer: int) -> bool:
        return self.one.events_for(viewer) == self.other.events_for(viewer)

    def are_redealt_alike(self, viewer: int, key: bytes) -> bool:
        """Whether `redeal` treats the difference as a secret from the viewer."""
        return self.one.redealt(viewer, key).state == self.other.redealt(viewer, key).state

    def shows_bots_a_secret(self, viewer: int, key: bytes) -> bool:
        """Whether `redeal` leaves a bot something that matters, which its seat cannot know."""
        if self.one.notation != self.other.notation and viewer == self.one.mover:
            return False
        is_untold = self.one.others_still_choosing or self.have_same_events(viewer)
        if not (is_untold and self.look_alike(viewer)):
            return False
        one, other = (each.redealt(viewer, key) for each in self)
        return one.state != other.state and play_differently(one.match, other.match)

    def is_secret_choice(self, viewer: int, key: bytes) -> bool:
        """For a pair of moves, whether the viewer should not learn which was played."""
        one, other = self
        if viewer == one.mover or not self.look_alike(viewer):
            return False
        if one.others_still_choosing and not one.match.game.cooperative:
            return True
        if one.turn.revealed and self.look_alike(one.mover):
            return False  # it turned over one of two equal cards, which even the mover cannot see
        if self.are_redealt_alike(viewer, key):
            return True
        return self.have_same_events(viewer) and play_differently(one.match, other.match)


class _OneDrawChanged(Random):
    __slots__ = ("_changed",)

    def __init__(self, key: bytes, changed: int) -> None:
        super().__init__(key)
        self._changed = changed

    def below(self, bound: int) -> int:
        is_changed = self.draws == self._changed
        return (super().below(bound) + is_changed) % bound


def pairs_by_luck(step: Step, random: Random, most: int) -> Iterator[Pair]:
    """Repeat a step with one of its draws changed, which moves two or three cards of a shuffle."""
    generator = random.fork()
    one = step(generator)
    changed = random.shuffled(range(generator.draws))[:most]
    return _differing(one, (step(_OneDrawChanged(generator.key, draw)) for draw in changed))


def pairs_by_choice(
    match: Match, seat: int, notation: str, others: Sequence[str], random: Random
) -> Iterator[Pair]:
    """Pair a move with some others. Each is played with a copy of the generator."""
    outcomes = (outcome_of_move(match, seat, move, copy(random)) for move in (notation, *others))
    return _differing(next(outcomes), outcomes)


def similar_moves(legal: Sequence[str], notation: str) -> list[str]:
    """A move's two neighbours in the list, and for each word a move that differs only in that.

    That finds the secret in a partly public move, such as a card face down on a chosen pile.
    """
    place = legal.index(notation) if notation in legal else 0
    similar = [*legal[max(0, place - 1) : place + 2]]
    words = notation.split(" ")
    by_word_changed: dict[int, str] = {}
    for move in legal:
        if len(others := move.split(" ")) == len(words):
            changed = [index for index, word in enumerate(words) if word != others[index]]
            if len(changed) == 1:
                by_word_changed.setdefault(changed[0], move)
    similar += list(by_word_changed.values())[:_MAX_WORDS_CHANGED]
    return [move for move in dict.fromkeys(similar) if move != notation]


def _differing(one: Outcome, others: Iterator[Outcome]) -> Iterator[Pair]:
    return (Pair(one, other) for other in others if other.state != one.state)
