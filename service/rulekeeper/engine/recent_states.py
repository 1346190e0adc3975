"""Caches the matches of recent states, since a caller usually sends a state straight back."""

from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.match import Match
from rulekeeper.engine.registry import Registry
from rulekeeper.runtime.sized_cache import SizedCache
from rulekeeper.v1.game_pb2 import GameState

MAX_BYTES = 8 << 20
MATCH_BYTES = 2000
"""About the least that a match takes in memory. A larger state's takes more."""


class RecentStates:
    """A cache from a state's bytes to its match. A state that misses is checked in full."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._matches = SizedCache[bytes, Match](MAX_BYTES)

    def open(self, state: GameState) -> Match:
        encoded = state.SerializeToString()
        return self._matches.get(encoded) or self._keep(encoded, open_state(self._registry, state))

    def write_state(self, match: Match, state: GameState) -> None:
        """Write a match's state into a reply, and keep the match for when the state comes back."""
        match.write_state(state)
        self._keep(state.SerializeToString(), match)

    def _keep(self, encoded: bytes, match: Match) -> Match:
        return self._matches.put(encoded, match, MATCH_BYTES + 4 * len(encoded))
