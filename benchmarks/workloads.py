"""Requests from real games, for the benchmarks to send."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import chain, cycle, islice, zip_longest
from secrets import token_hex
from typing import TypeVar

from rulekeeper.bots import choose_move
from rulekeeper.engine.match import Match
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import KEY_BYTES, Random
from rulekeeper.engine.recent_states import MATCH_BYTES, MAX_BYTES
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Move
from rulekeeper.v1.rules_pb2 import ApplyMovesRequest, ListLegalMovesRequest

RequestT = TypeVar("RequestT", ApplyMovesRequest, ListLegalMovesRequest)

GAMES = 16
GAMES_AT_ONCE = 64
MAX_PAGE_SIZE = 5000
_STATES_TO_OVERFLOW_CACHE = 2 * MAX_BYTES // MATCH_BYTES


def playout(registry: Registry, game: str, players: int, seed: int) -> list[tuple[Match, Move]]:
    """Each position of a sensibly played game, with the move that was made in it."""
    match, random = new_match(registry, game, players, seed).match, Random.seeded(seed)
    plies = []
    while not match.over:
        seat = match.to_move[0]
        move = Move(seat=seat, notation=choose_move(match, seat, "greedy", random))
        plies.append((match, move))
        match = match.play(move).match
    return plies


def mid_games(registry: Registry, game: str, players: int = 0) -> list[list[ApplyMovesRequest]]:
    """The moves in the middle third of each of several games."""
    games = [playout(registry, game, players, seed) for seed in range(GAMES)]
    middles = [plies[len(plies) // 3 : 2 * len(plies) // 3] for plies in games]
    return [
        [ApplyMovesRequest(state=match.state(), moves=[move]) for match, move in plies]
        for plies in middles
    ]


def in_play(games: Sequence[Sequence[ApplyMovesRequest]]) -> list[ApplyMovesRequest]:
    """Many games side by side, each bringing back the state that its last move returned.

    A server may know that state, but each game's first is new to it.
    """
    requests: list[ApplyMovesRequest] = []
    while len(requests) < _STATES_TO_OVERFLOW_CACHE:
        copies = [_rekeyed(game) for game in islice(cycle(games), GAMES_AT_ONCE)]
        requests += filter(None, chain.from_iterable(zip_longest(*copies)))
    return requests


def unseen(games: Sequence[Sequence[RequestT]]) -> list[RequestT]:
    """The same moves, each from a state that the server does not know."""
    requests = islice(cycle(chain.from_iterable(games)), _STATES_TO_OVERFLOW_CACHE)
    return [_rekeyed([request])[0] for request in requests]


def _rekeyed(requests: Sequence[RequestT]) -> list[RequestT]:
    """Copies whose states share a new random key, which changes no move's legality."""
    key, copies = token_hex(KEY_BYTES), [deepcopy(request) for request in requests]
    for request in copies:
        request.state.random.key = key
    return copies


def tenpenny_builds(registry: Registry) -> list[ApplyMovesRequest]:
    """The most expensive mid-game move: the first build from round 3 on, in games of four."""
    requests = []
    for seed in range(GAMES):
        match, move = next(
            (match, move)
            for match, move in playout(registry, "tenpenny", 4, seed)
            if match.position.round >= 3 and move.notation.startswith("build")
        )
        requests.append(ApplyMovesRequest(state=match.state(), moves=[move]))
    return requests


def tenpenny_late_listing(registry: Registry) -> tuple[ListLegalMovesRequest, int]:
    """Ask for every move in a park far emptier and larger than sensible play would leave.

    Seat 1 of four buys six expansions and saves, and starts round 5 with all on offer.
    Also returns the number of moves.
    """
    match, random = new_match(registry, "tenpenny", 4, seed=0).match, Random.seeded(0)
    while not (match.position.round == 5 and match.to_move == (1,)):
        seat = match.to_move[0]
        legal = match.legal_moves(seat)
        growing = seat == 1 and len(match.position.player(1).park.plots) <= 6
        expansions = [move for move in legal if growing and move.startswith("expand")]
        chosen = random.choice(expansions or (["bank"] if "bank" in legal else legal))
        match = match.play(Move(seat=seat, notation=chosen)).match
    count = len(match.legal_moves(1))
    assert count <= MAX_PAGE_SIZE, "one page must hold them all"
    return ListLegalMovesRequest(state=match.state(), page_size=MAX_PAGE_SIZE), count
