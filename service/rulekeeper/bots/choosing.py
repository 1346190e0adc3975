"""Finds a bot by name and has it choose a move, with hidden information removed first."""

from typing import Any

from rulekeeper.bots.greedy import greedy_move
from rulekeeper.bots.tree_search import tree_search
from rulekeeper.engine import reasons
from rulekeeper.engine.budget import Budget, Meter
from rulekeeper.engine.game import Game
from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.secrecy.audit import leaks_of

RANDOM = "random"
GREEDY = "greedy"
SEARCH = "search"
BOT_NAMES = (RANDOM, GREEDY, SEARCH)
"""From weakest to strongest."""
TREE_SEARCH = "mcts"
"""The search that a game would have without its own. Only the arena offers it by name."""

_DEFAULT_BUDGET = Budget()
_MAX_SECONDS_PER_EFFORT = 0.01


def find_bot(game: Game[Any, Any], name: str) -> str:
    """Check a bot's name, in any letter case. No name means the strongest."""
    bot = name.strip().lower() or SEARCH
    if bot not in BOT_NAMES:
        raise reasons.UNKNOWN_BOT(bot=name, game=game.id, bots=", ".join(BOT_NAMES))
    return bot


def needs_search(match: Match, seat: int, bot: str) -> bool:
    """Whether `choose_move` may take long enough to need a process of its own."""
    return bot == SEARCH and not match.game.team_move(match.position, seat)


def choose_move(
    match: Match, seat: int, bot: str, random: Random, budget: Budget = _DEFAULT_BUDGET
) -> str:
    """Return a bot's move, as notation, for a seat that is to move. 0 means the only such seat.

    The bot sees a redealt (determinized) match, so its choice cannot depend on the game's
    secrets, provided that `random` does not come from the match's own generator. In a game whose
    `redeal` fails to hide them, every bot plays at random.
    """
    game, seat = match.game, match.require_turn(seat)
    bot = bot if bot == TREE_SEARCH else find_bot(game, bot)
    redealt = match.redealt(seat, random)
    if team_move := game.team_move(redealt.position, seat):
        return team_move
    if bot == RANDOM or leaks_of(game, match.setup.pack).to_bots:
        return random.choice(redealt.legal_moves(seat))
    found = None
    if bot == SEARCH and type(game).search is not Game.search:
        found = game.search(redealt.position, seat, random, Meter(budget))
    elif bot != GREEDY:
        found = tree_search(redealt, seat, random, Meter(_with_time_limit(budget)))
    return found or greedy_move(redealt, seat, random)


def _with_time_limit(budget: Budget) -> Budget:
    """The tree search counts moves, and cannot know that a game's are slow."""
    seconds = max(1, budget.effort * _MAX_SECONDS_PER_EFFORT)
    return budget._replace(cpu_seconds=budget.cpu_seconds or seconds)
