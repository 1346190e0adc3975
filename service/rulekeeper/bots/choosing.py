"""Finds a bot by name and has it choose a move, with hidden information removed first."""

from collections.abc import Sequence
from typing import Any

from rulekeeper.bots.greedy import greedy_move
from rulekeeper.engine import reasons
from rulekeeper.engine.budget import Budget, Meter
from rulekeeper.engine.game import Game
from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random

RANDOM = "random"
GREEDY = "greedy"
SEARCH = "search"
BOT_NAMES = (RANDOM, GREEDY, SEARCH)
"""From weakest to strongest."""

_DEFAULT_BUDGET = Budget()


def bots_of(game: Game[Any, Any]) -> Sequence[str]:
    """Every game has `random` and `greedy`. One that can search has `search` too."""
    return BOT_NAMES if type(game).search is not Game.search else (RANDOM, GREEDY)


def find_bot(game: Game[Any, Any], name: str) -> str:
    """Check a bot's name, in any letter case. No name means the game's strongest."""
    bots = bots_of(game)
    bot = name.strip().lower() or bots[-1]
    if bot not in bots:
        raise reasons.UNKNOWN_BOT(bot=name, game=game.id, bots=", ".join(bots))
    return bot


def needs_search(match: Match, seat: int, bot: str) -> bool:
    """Whether `choose_move` may take long enough to need a process of its own."""
    return bot == SEARCH and not match.game.team_move(match.position, seat)


def choose_move(
    match: Match, seat: int, bot: str, random: Random, budget: Budget = _DEFAULT_BUDGET
) -> str:
    """Return a bot's move, as notation, for a seat that is to move. 0 means the only such seat.

    The bot sees a redealt (determinized) match, so its choice cannot depend on the game's
    secrets, provided that `random` does not come from the match's own generator.
    """
    bot = find_bot(match.game, bot)
    seat = match.require_turn(seat)
    redealt = match.redealt(seat, random)
    if team_move := match.game.team_move(redealt.position, seat):
        return team_move
    if bot == RANDOM:
        return random.choice(redealt.legal_moves(seat))
    if bot == SEARCH and (
        found := match.game.search(redealt.position, seat, random, Meter(budget))
    ):
        return found
    return greedy_move(redealt, seat, random)
