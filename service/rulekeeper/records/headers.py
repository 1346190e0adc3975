"""Builds a record's header, from which the game's first state can be rebuilt."""

from collections.abc import Mapping
from dataclasses import replace

from rulekeeper.engine.match import Match
from rulekeeper.engine.new_match import set_up
from rulekeeper.engine.randomness import Random
from rulekeeper.records.record import Record


def header_for(match: Match, options: Mapping[str, str], seed: int | None = None) -> Record:
    """Give the options and seed if they reproduce this match, or else its whole state."""
    game, setup, state = match.game, match.setup, match.state()
    header = Record(game.id, setup.players)
    key = bytes.fromhex(state.random.key)
    known = options.keys() >= {option.name for option in game.options} and (
        bool(options) or not setup.pack
    )
    if not known or set_up(game, setup, dict(options), Random(key)).match.state() != state:
        return replace(header, state=state)
    return replace(
        header,
        options=dict(options),
        digest=state.pack.digest,
        seed=seed,
        key=key if seed is None else None,
    )
