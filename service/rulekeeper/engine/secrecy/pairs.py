"""Pairs of outcomes that differ in one random draw or one choice.

If a seat cannot tell the two apart, whatever differs between their states is a secret from it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.secrecy.outcomes import Outcome, outcome_of_move, seen_by

Step = Callable[[Random], Outcome]


class Pair(NamedTuple):
    """Two outcomes whose states differ."""

    one: Outcome
    other: Outcome

    def look_alike(self, viewer: int) -> bool:
        return seen_by(viewer, self.one.match) == seen_by(viewer, self.other.match)

    def have_same_events(self, viewer: int) -> bool:
        return self.one.events_for(viewer) == self.other.events_for(viewer)

    def are_redealt_alike(self, viewer: int, key: bytes) -> bool:
        return self.one.redealt_state(viewer, key) == self.other.redealt_state(viewer, key)

    def shows_bots_a_secret(self, viewer: int, key: bytes) -> bool:
        """Whether `redeal` leaves a bot something that its seat has no way to know."""
        if self.one.notation != self.other.notation and viewer == self.one.mover:
            return False
        is_untold = self.one.others_still_choosing or self.have_same_events(viewer)
        return is_untold and self.look_alike(viewer) and not self.are_redealt_alike(viewer, key)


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
    """Pair a move with some others, under the same luck."""
    key = random.fork().key
    outcomes = (outcome_of_move(match, seat, move, Random(key)) for move in (notation, *others))
    return _differing(next(outcomes), outcomes)


def similar_moves(legal: Sequence[str], notation: str, most: int) -> list[str]:
    """A move's neighbours in the list of legal moves, which usually differ from it least."""
    place = legal.index(notation) if notation in legal else 0
    nearby = range(max(0, place - most), min(len(legal), place + most + 1))
    ordered = sorted(nearby, key=lambda index: abs(index - place))
    return [legal[index] for index in ordered if legal[index] != notation][:most]


def _differing(one: Outcome, others: Iterator[Outcome]) -> Iterator[Pair]:
    return (Pair(one, other) for other in others if other.state != one.state)
