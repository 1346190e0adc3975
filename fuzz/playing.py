"""Random games that seed the fuzzers, and a smoke test for any match that a parser accepts."""

from collections.abc import Iterator
from functools import cache

from rulekeeper.bots.choosing import SEARCH, choose_move
from rulekeeper.engine.budget import Budget
from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.match import Match
from rulekeeper.engine.moves import write_typed
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.pictures import draw_svg, draw_text
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Move

REGISTRY = Registry.installed()

_MAX_GAME_MOVES = 400


def play_out(match: Match, moves: int) -> Iterator[tuple[Match, Move]]:
    """Yield each match of a random game, with the move that is made in it."""
    random = Random.seeded(1)
    for _ in range(moves):
        if match.over:
            return
        seat = random.choice(match.to_move)
        move = Move(seat=seat, notation=random.choice(match.legal_moves(seat)))
        yield match, move
        match = match.play(move).match


@cache
def sample_turns(game_id: str) -> list[tuple[Match, Move]]:
    """Every turn of two random games, for the fewest players and for up to four."""
    players = REGISTRY.game(game_id).players
    return [
        turn
        for count in (players[0], players[:4][-1])
        for turn in play_out(new_match(REGISTRY, game_id, count, count).match, _MAX_GAME_MOVES)
    ]


def exercise(match: Match, moves: int) -> None:
    """Draw a match, ask a bot, play on and save. Any exception, even a Refusal, is a fault."""
    voice = REGISTRY.catalogue.voice().knowing(match.texts)
    draw_text(match, 1, voice)
    draw_svg(match, 0, voice)
    if not match.over:
        seat, random = match.to_move[0], Random.seeded(1)
        match.play(Move(seat=seat, notation=choose_move(match, seat, SEARCH, random, Budget(1))))
    for before, move in play_out(match, moves):
        write_typed(match.game, move)
        played = before.play(move)
        for event in played.events:
            voice.narrate(event)
        match = played.match
    match.winners()
    open_state(REGISTRY, match.state(), match.setup.pack, stored=True)
