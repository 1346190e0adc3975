"""Starts a match from a caller's choices."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rulekeeper.engine import reasons
from rulekeeper.engine.game import Game, Option, Setup
from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import PACK_OPTION, Registry
from rulekeeper.engine.turn import Turn
from rulekeeper.v1.game_pb2 import Event

MAX_OPTION_LENGTH = 1000


class Opening(NamedTuple):
    """A new match, with the events of its set-up."""

    match: Match
    events: list[Event]
    options: dict[str, str]
    """Every option of the game, with defaults filled in."""


def new_match(
    registry: Registry,
    game_id: str,
    players: int = 0,
    seed: int | None = None,
    options: Mapping[str, str] | None = None,
    *,
    key: bytes | None = None,
) -> Opening:
    """Set a game up, for the fewest players unless `players` says otherwise.

    A generator's `key` replaces the seed, to repeat a game that had none.
    """
    game = registry.game(game_id)
    players = players or game.players[0]
    if players not in game.players:
        raise reasons.BAD_PLAYER_COUNT(
            players=players, least=game.players[0], most=game.players[-1]
        )

    given = options or {}
    _refuse_unknown_options(registry, game, given)
    pack = registry.pack(game, given.get(PACK_OPTION, "").strip())
    chosen = {option.name: _value_of(option, given) for option in game.options}
    if pack:
        chosen[PACK_OPTION] = pack.id

    random = Random(key) if key else Random.seeded(seed)
    return set_up(game, Setup(players, pack), chosen, random)


def set_up(game: Game[Any, Any], setup: Setup, chosen: dict[str, str], random: Random) -> Opening:
    """Start a match from options that are complete and already validated."""
    turn = Turn(game.id, random)
    position = game.start(setup, chosen, turn)
    return Opening(Match(game, setup, position, turn.random), turn.events, chosen)


def _refuse_unknown_options(
    registry: Registry, game: Game[Any, Any], given: Mapping[str, str]
) -> None:
    known = [option.name for option in registry.options(game)]
    if unknown := [name for name in given if name not in known]:
        raise reasons.UNKNOWN_OPTION(option=min(unknown), options=", ".join(known))


def _value_of(option: Option, given: Mapping[str, str]) -> str:
    value = given.get(option.name, "").strip() or option.default
    for choice in option.choices:
        if choice.lower() == value.lower():
            return choice
    if option.free_form and len(value) <= MAX_OPTION_LENGTH:
        return value
    raise reasons.BAD_OPTION(option=option.name, value=value, choices=", ".join(option.choices))
