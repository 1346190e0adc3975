"""Validates an untrusted GameState, and loads it as a Match."""

import re
from typing import Any

from rulekeeper.engine import reasons
from rulekeeper.engine.game import Game, Setup
from rulekeeper.engine.match import Match
from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.payloads import unwrap
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.reasons import require
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import GameState

_KEY = re.compile(r"[0-9a-f]{32}")
_MAX_DRAWS = 1 << 30  # far beyond any game, and far enough from overflowing the field


def open_state(
    registry: Registry, state: GameState, pack: Pack[Any] | None = None, *, stored: bool = False
) -> Match:
    """Check a state and return its match. The pack is the registry's, unless one is given."""
    if not state.game:
        raise reasons.MISSING_FIELD(field="state.game" if state.ByteSize() else "state")
    game = registry.game(state.game)

    version = state.format_version
    if version > game.format_version:
        raise reasons.FORMAT_TOO_NEW(game=game.id, found=version, newest=game.format_version)
    require(version >= 1, "format_version", "must be 1 or more")
    require(state.players in game.players, "players", "must be a number that the game allows")

    random = state.random
    require(_KEY.fullmatch(random.key), "random.key", "must be 32 hexadecimal digits")
    require(0 <= random.draws <= _MAX_DRAWS, "random.draws", "must be a count of draws")

    data = unwrap(state.data, game.state_type)
    if data is None:
        expected = game.state_type.DESCRIPTOR.full_name
        raise reasons.IMPOSSIBLE_STATE(field="data", detail=f"must be a whole {expected}")

    setup = Setup(state.players, _pinned_pack(registry, game, state, pack), stored)
    position = game.load(data, setup, version)
    return Match(game, setup, position, Random(bytes.fromhex(random.key), random.draws))


def _pinned_pack(
    registry: Registry, game: Game[Any, Any], state: GameState, pack: Pack[Any] | None
) -> Pack[Any] | None:
    if game.pack_format is None:
        require(not state.HasField("pack"), "pack", "must be absent, as the game has no packs")
        return None
    require(state.pack.id and state.pack.digest, "pack", "must have an id and a digest")
    pack = pack or registry.pack(game, state.pack.id)
    if pack and pack.digest != state.pack.digest:
        raise reasons.PACK_CHANGED(pack=pack.id, expected=state.pack.digest, found=pack.digest)
    return pack
