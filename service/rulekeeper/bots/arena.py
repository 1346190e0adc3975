"""Plays bots against each other, and gives confidence intervals for their win rates."""

from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from time import thread_time
from typing import NamedTuple

from rulekeeper.bots.choosing import choose_move
from rulekeeper.engine.budget import Budget
from rulekeeper.engine.match import Match
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Move

_Z_95 = 1.959964


class Result(NamedTuple):
    """How one game went for one entrant."""

    win: float
    """1 for a win, and an equal part of 1 for a win shared with rivals."""
    score: int
    moves: int
    cpu_seconds: float


class Arena(NamedTuple):
    """A seeded tournament between bots at one game."""

    registry: Registry
    game_id: str
    options: Mapping[str, str]
    budget: Budget
    seed: int

    def rounds(self, bots: Sequence[str]) -> Iterator[list[Result]]:
        """Yield each entrant's result, game after game, for ever.

        Rivals play each deal once from every seat. In a cooperative game each entrant
        plays each deal by itself.
        """
        random = Random.seeded(self.seed)
        game = self.registry.game(self.game_id)
        players = game.players[0] if game.cooperative else len(bots)
        while True:
            deal = new_match(self.registry, game.id, players, random.below(1 << 64), self.options)
            if game.cooperative:
                yield [self._play(deal.match, [bot] * players, random.fork())[0] for bot in bots]
                continue
            for shift in range(players):
                results = self._play(deal.match, [*bots[shift:], *bots[:shift]], random.fork())
                yield results[-shift:] + results[:-shift]

    def _play(self, match: Match, bots: Sequence[str], random: Random) -> list[Result]:
        moves = dict.fromkeys(match.seats, 0)
        seconds = dict.fromkeys(match.seats, 0.0)
        while not match.over:
            seat, started = match.to_move[0], thread_time()
            notation = choose_move(match, seat, bots[seat - 1], random.fork(), self.budget)
            seconds[seat] += thread_time() - started
            moves[seat] += 1
            match = match.play(Move(seat=seat, notation=notation)).match
        winners = match.winners()
        share = 1 if match.game.cooperative else 1 / max(1, len(winners))
        return [
            Result(share * (seat in winners), match.total(seat), moves[seat], seconds[seat])
            for seat in match.seats
        ]


def wilson_interval(wins: float, games: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a win rate, which stays accurate near 0% and 100%."""
    weight = games + _Z_95**2
    middle = (wins + _Z_95**2 / 2) / weight
    margin = _Z_95 * sqrt(wins * (games - wins) / games + _Z_95**2 / 4) / weight
    return max(0, middle - margin), min(1, middle + margin)
