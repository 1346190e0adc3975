"""A quick search for leaks, which the server makes once for each game.

The conformance suite looks much harder, but nothing makes an author run it.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from rulekeeper.engine import reasons
from rulekeeper.engine.game import SPECTATOR, Game, Setup
from rulekeeper.engine.match import Match
from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.secrecy import pairs
from rulekeeper.engine.secrecy.outcomes import Outcome, outcome_of_move, outcome_of_set_up, seen_by

_MOVES = 40
_MOVES_WITH_OTHER_OPTIONS = 4
_CHOICES_OF_AN_OPTION = 4
_DRAWS_CHANGED = 12


class Leaks(NamedTuple):
    to_bots: bool = False
    """`redeal` is missing or incomplete, so a bot that looked ahead would use secrets."""
    to_players: bool = False
    """A view or a score shows what `redeal` treats as a secret."""


_found: dict[type, Leaks] = {}


def leaks_of(game: Game[Any, Any], pack: Pack[Any] | None) -> Leaks:
    if is_trusted(game):
        return Leaks()
    if type(game) not in _found:
        _found[type(game)] = _audit(game, Setup(game.players[0], pack))
    return _found[type(game)]


def require_safe(match: Match) -> None:
    """Refuse to begin a game whose players would be shown its secrets."""
    if leaks_of(match.game, match.setup.pack).to_players:
        raise reasons.GAME_LEAKS_SECRETS(game=match.game.id)


def is_trusted(game: Game[Any, Any]) -> bool:
    """A subclass may have changed anything, so it does not inherit the exemption."""
    return game.skip_secrecy_checks and "skip_secrecy_checks" in vars(type(game))


def has_redeal(game: Game[Any, Any]) -> bool:
    return type(game).redeal is not Game.redeal


def _audit(game: Game[Any, Any], setup: Setup) -> Leaks:
    random, to_bots, to_players = Random.seeded(0), False, False
    defaults = {option.name: option.default for option in game.options}
    trials = [(defaults, _MOVES)] + [
        (defaults | {option.name: choice}, _MOVES_WITH_OTHER_OPTIONS)
        for option in game.options
        for choice in option.choices[:_CHOICES_OF_AN_OPTION]
        if choice != option.default
    ]
    for options, moves in trials:
        # An option may not suit this many players, and a game's own bug must not stop the server.
        with suppress(Exception):
            for match, similar in _random_game(game, setup, options, moves, random):
                for viewer in (SPECTATOR, *match.seats[:2]):
                    to_bots |= any(pair.shows_bots_a_secret(viewer, random.key) for pair in similar)
                    to_players |= has_redeal(game) and (
                        seen_by(viewer, match) != seen_by(viewer, match.redealt(viewer, random))
                    )
    return Leaks(to_bots, to_players)


def _random_game(
    game: Game[Any, Any], setup: Setup, options: Mapping[str, str], moves: int, random: Random
) -> Iterator[tuple[Match, list[pairs.Pair]]]:
    """Yield each position, with pairs of outcomes of the step that led to it."""
    step: partial[Outcome] = partial(outcome_of_set_up, game, setup, options)
    similar: list[pairs.Pair] = []
    for _ in range(1 + moves):
        match = step(random.fork()).match
        yield match, [*similar, *pairs.pairs_by_luck(step, random, _DRAWS_CHANGED)]
        if match.over:
            return
        seat = match.to_move[0]
        notation = random.choice(legal := match.legal_moves(seat))
        others = pairs.similar_moves(legal, notation, 1)
        similar = list(pairs.pairs_by_choice(match, seat, notation, others, random))
        step = partial(outcome_of_move, match, seat, notation)
