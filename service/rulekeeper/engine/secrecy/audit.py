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
_SEATS_CHECKED = 4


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
        _found[type(game)] = _audit(game, pack)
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


def spectator_knows_more(match: Match, seat: int, random: Random) -> bool:
    """Any player can be a spectator too, so a spectator may see nothing that a seat cannot."""
    return seen_by(SPECTATOR, match) != seen_by(SPECTATOR, match.redealt(seat, random))


def larger_table(game: Game[Any, Any]) -> int:
    """A number of players at which to look for leaks that the fewest would not show."""
    return game.players[:3][-1]


def _audit(game: Game[Any, Any], pack: Pack[Any] | None) -> Leaks:
    random, to_bots, to_players = Random.seeded(0), False, False
    defaults, fewest = {option.name: option.default for option in game.options}, game.players[0]
    trials = [(players, defaults, _MOVES) for players in sorted({fewest, larger_table(game)})]
    trials += [
        (fewest, defaults | {option.name: choice}, _MOVES_WITH_OTHER_OPTIONS)
        for option in game.options
        for choice in option.choices[:_CHOICES_OF_AN_OPTION]
        if choice != option.default
    ]
    for players, options, moves in trials:
        # An option may not suit this many players, and a game's own bug must not stop the server.
        with suppress(Exception):
            for match, similar in _random_game(game, Setup(players, pack), options, moves, random):
                for viewer in SPECTATOR, *match.seats[:_SEATS_CHECKED]:
                    to_players = to_players or _shows_a_secret(match, viewer, random)
                    to_bots = to_bots or any(
                        pair.shows_bots_a_secret(viewer, random.key) for pair in similar
                    )
    return Leaks(to_bots, to_players)


def _shows_a_secret(match: Match, viewer: int, random: Random) -> bool:
    return has_redeal(match.game) and (
        seen_by(viewer, match) != seen_by(viewer, match.redealt(viewer, random))
        or spectator_knows_more(match, viewer, random)
    )


def _random_game(
    game: Game[Any, Any], setup: Setup, options: Mapping[str, str], moves: int, random: Random
) -> Iterator[tuple[Match, list[pairs.Pair]]]:
    """Yield each position before the end, with pairs of outcomes of the step that led to it."""
    step: partial[Outcome] = partial(outcome_of_set_up, game, setup, options)
    similar: list[pairs.Pair] = []
    for _ in range(1 + moves):
        match = step(random.fork()).match
        if match.over:
            return
        yield match, [*similar, *pairs.pairs_by_luck(step, random, _DRAWS_CHANGED)]
        seat = match.to_move[0]
        notation = random.choice(legal := match.legal_moves(seat))
        others = pairs.similar_moves(legal, notation)
        similar = list(pairs.pairs_by_choice(match, seat, notation, others, random.fork()))
        step = partial(outcome_of_move, match, seat, notation)
