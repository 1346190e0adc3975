"""The `search` bot: iterative-deepening alpha-beta (negamax) that allows for the pie rule.

A value is in half points, for the side to move.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from rulekeeper.engine.budget import Meter, OutOfBudgetError
from rulekeeper.engine.randomness import Random
from rulekeeper.games.lits.board import Board
from rulekeeper.games.lits.bots.evaluation import gains_by_side, lead_of
from rulekeeper.games.lits.placements import PLACEMENTS, Placement, PlacementSet, members
from rulekeeper.games.lits.rules import SWAP, Move, Position

_WON = 1000
_INFINITY = 2 * _WON
_STEPS_PER_PLACEMENT = 6
_OPENING_DEPTH = 3
_MAX_OPENINGS = 200


def search(position: Position, random: Random, meter: Meter) -> Move | None:
    """Look one move deeper at a time, until the budget is spent or the result is known."""
    searcher = _Searcher(position, meter)
    best = None
    with suppress(OutOfBudgetError):
        for move in (searcher.deepen if position.board.pieces else searcher.openings)(random):
            best = move
    return best


class _Searcher:
    def __init__(self, position: Position, meter: Meter) -> None:
        self._position = position
        self._meter = meter
        self._gains = gains_by_side(position)
        self._reached_depth_limit = False
        self._killer_moves: dict[int, PlacementSet] = {}
        """By the number of pieces placed, the move that last caused a beta cutoff."""

    def openings(self, random: Random) -> Iterator[Move]:
        """The rival will take the better side, so the best first piece favours neither."""
        moves = random.shuffled(PLACEMENTS)[:_MAX_OPENINGS]
        for depth in range(_OPENING_DEPTH):
            imbalances: dict[Placement, int] = {}
            least = _INFINITY
            for piece in moves:
                imbalances[piece] = abs(self._value_of(piece, depth, -least, least))
                if imbalances[piece] < least:
                    least = imbalances[piece]
                    yield piece
                if depth and not least:
                    break
            moves.sort(key=lambda piece: imbalances.get(piece, _INFINITY))

    def deepen(self, random: Random) -> Iterator[Move]:
        """Yield each new best move. Each depth starts with the best move of the one before."""
        legal = self._position.board.legal_placements
        moves = [
            piece for _, mask in self._gains[0] for piece in random.shuffled(members(legal & mask))
        ]
        for depth in count():
            self._reached_depth_limit = False
            best = -_INFINITY
            for piece in moves.copy():
                value = self._value_of(piece, depth, best, _INFINITY)
                if value > best:
                    best = value
                    moves.insert(0, moves.pop(moves.index(piece)))
                    if not self._position.can_swap:
                        yield piece
            if self._position.can_swap:
                # A swap leaves the rival to move on this side, with this very value.
                yield SWAP if best < 0 else moves[0]
            if not self._reached_depth_limit or abs(best) >= _WON // 2:
                return

    def _value_of(self, piece: Placement, depth: int, alpha: int, beta: int) -> int:
        gain = next(gain for gain, mask in self._gains[0] if piece.bit & mask)
        board = self._position.board.place(piece)
        return -self._negamax(board, 1, -lead_of(self._position) - gain, depth, -beta, -alpha)

    def _negamax(
        self, board: Board, side: int, lead: int, depth: int, alpha: int, beta: int
    ) -> int:
        self._meter.spend(_STEPS_PER_PLACEMENT)
        legal = board.legal_placements
        if not legal:
            # The other side placed the last piece, and so takes a tie.
            return lead + (_WON if lead > 0 else -_WON)
        if not depth:
            self._reached_depth_limit = True
            # The side to move gains next, and the reply takes back about half of that.
            return 2 * lead + next(gain for gain, mask in self._gains[side] if legal & mask)

        best = -_INFINITY
        for gain, piece in self._best_first(board, side, legal):
            value = -self._negamax(
                board.place(piece), 1 - side, -lead - gain, depth - 1, -beta, -max(alpha, best)
            )
            if value > best:
                best = value
                if best >= beta:
                    self._killer_moves[len(board.pieces)] = piece.bit
                    break
        return best

    def _best_first(
        self, board: Board, side: int, legal: PlacementSet
    ) -> Iterator[tuple[int, Placement]]:
        tried = legal & self._killer_moves.get(len(board.pieces), 0)
        for group in (tried, legal ^ tried) if tried else (legal,):
            for gain, mask in self._gains[side]:
                if found := group & mask:
                    for piece in members(found):
                        yield gain, piece
