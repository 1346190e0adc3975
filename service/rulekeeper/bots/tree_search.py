"""The `search` bot of a game that has none of its own: information set Monte Carlo tree search.

Each iteration redeals what the bot cannot see, and plays that deal to its end. Every seat has a
tree of its own, which branches only on what that seat is told. So no simulated seat can answer a
bid that it has not seen.
"""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import log, sqrt
from typing import Any

from rulekeeper.engine.budget import Meter, OutOfBudgetError
from rulekeeper.engine.match import Match
from rulekeeper.engine.notation import words_of
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import SilentTurn

_EXPLORATION = 0.5
_LEAD_WEIGHT = 0.3
"""How much of a playout's reward is for the lead in points. The rest is for winning."""
_MAX_PLAYOUT_MOVES = 400
_MIN_BRANCHES = 16
_STEPS_PER_MOVE = 15
_STEPS_PER_PARSE = 10


class _RecordingTurn(SilentTurn):
    """Keeps each event as a plain value, which costs far less than a message."""

    __slots__ = ("told",)

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.told: list[tuple[Any, Hashable]] = []

    def tell(self, name: str, /, visible_to: object = (), **params: object) -> None:
        self.told.append((visible_to, (name, *params.values())))


@dataclass(slots=True)
class _Branch:
    """The statistics of one move at one node."""

    visits: int = 0
    chances: int = 1
    """How often the move was legal there. That differs from deal to deal."""
    reward: float = 0

    def upper_bound(self) -> float:
        return self.reward / self.visits + _EXPLORATION * sqrt(log(self.chances) / self.visits)


@dataclass(slots=True)
class _Node:
    """An information set: all the positions that one seat's observations could lead to."""

    branches: dict[str, _Branch] = field(default_factory=dict)
    children: dict[Hashable, "_Node"] = field(default_factory=dict)
    visits: int = 0

    def choose(self, legal: Sequence[str], random: Random) -> str:
        """UCB1. Among very many moves, new ones are tried only as visits grow (widening)."""
        self.visits += 1
        tried = [move for move in legal if move in self.branches]
        for move in tried:
            self.branches[move].chances += 1
        if len(tried) < min(len(legal), _MIN_BRANCHES + sqrt(self.visits)):
            move = random.choice([move for move in legal if move not in self.branches])
            self.branches[move] = _Branch()
            return move
        return max(tried, key=lambda move: self.branches[move].upper_bound())


def tree_search(match: Match, seat: int, random: Random, meter: Meter) -> str | None:
    """The move that was visited most, or None if the budget allowed no whole playout."""
    legal = match.legal_moves(seat)
    if len(legal) == 1:
        return legal[0]
    search = _Search(match, seat, random, meter)
    with suppress(OutOfBudgetError):
        while True:
            search.iterate()
    tried = {move: each for move, each in search.roots[seat].branches.items() if each.visits}
    return max(tried, key=lambda move: (tried[move].visits, tried[move].reward), default=None)


class _Search:
    def __init__(self, match: Match, seat: int, random: Random, meter: Meter) -> None:
        self.roots = {each: _Node() for each in match.seats}
        self._match, self._game, self._seat = match, match.game, seat
        self._random, self._meter = random, meter
        self._parsed: dict[str, Any] = {}
        self._largest_lead = 1

    def iterate(self) -> None:
        """Go down the trees until every seat has tried something new, and play on at random."""
        game, random = self._game, self._random
        position = game.redeal(self._match.position, self._seat, random)
        nodes, chosen = dict(self.roots), []
        mover, silent = self._seat, SilentTurn(random)
        for _ in range(_MAX_PLAYOUT_MOVES):
            legal = game.legal_moves(position, mover)
            self._meter.spend(_STEPS_PER_MOVE + len(legal) + 2 * len(nodes))
            if node := nodes.get(mover):
                notation = node.choose(legal, random)
                chosen.append((mover, branch := node.branches[notation]))
                if not branch.visits:
                    del nodes[mover]
            else:
                notation = random.choice(legal)
            turn = _RecordingTurn(random) if nodes else silent
            position = game.play(position, mover, self._parse(notation), turn)
            if isinstance(turn, _RecordingTurn):
                nodes = _after(nodes, mover, notation, turn)
            if not (to_move := game.to_move(position)):
                break
            mover = to_move[0]

        rewards = self._rewards(position, is_over=not to_move)
        for mover, branch in chosen:
            branch.visits += 1
            branch.reward += rewards[mover - 1]

    def _parse(self, notation: str) -> Any:
        if notation not in self._parsed:
            self._meter.spend(_STEPS_PER_PARSE)
            self._parsed[notation] = self._game.notation.parse(words_of(notation))
        return self._parsed[notation]

    def _rewards(self, position: Any, *, is_over: bool) -> list[float]:
        """From 0 to 1 for each seat. A lead in points counts a little, as well as a win."""
        game, seats = self._game, self._match.seats
        self._meter.spend(_STEPS_PER_MOVE * len(seats))
        leads = [sum(line.points for line in game.score(position, seat)) for seat in seats]
        if not game.cooperative and len(seats) > 1:
            second, best = sorted(leads)[-2:]
            leads = [total - (second if total == best else best) for total in leads]
        winners = game.winners(position, seats) if is_over else ()
        if winners and not game.cooperative and max(leads[seat - 1] for seat in winners) < 0:
            leads = [-lead for lead in leads]  # in this game, points are penalties
        self._largest_lead = max(self._largest_lead, *map(abs, leads))
        win = 1 / len(winners) if winners and not game.cooperative else 1
        return [
            (1 - _LEAD_WEIGHT) * win * (seat in winners)
            + _LEAD_WEIGHT * (1 + lead / self._largest_lead) / 2
            for seat, lead in zip(seats, leads, strict=True)
        ]


def _after(
    nodes: dict[int, _Node], mover: int, notation: str, turn: _RecordingTurn
) -> dict[int, _Node]:
    """Each seat's next node, by what the move tells it."""
    following = {}
    for seat, node in nodes.items():
        events = tuple([event for only, event in turn.told if not only or seat in only])
        observed = (mover, "" if turn.concealed and seat != mover else notation, events)
        if observed not in node.children:
            node.children[observed] = _Node()
        following[seat] = node.children[observed]
    return following
