"""Caches the matches of recent states, since a caller usually sends a state straight back."""

from cachetools import LRUCache

from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.match import Match
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import GameState

MAX_STATES = 2048
_MAX_STATE_BYTES = 8192


class RecentStates:
    """An LRU cache from a state's bytes to its match. A state that misses is checked in full."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._matches: LRUCache[bytes, Match] = LRUCache(MAX_STATES)

    def open(self, state: GameState) -> Match:
        encoded = state.SerializeToString()
        match = self._matches.get(encoded)
        if match is None:
            match = open_state(self._registry, state)
            self._keep(encoded, match)
        return match

    def write_state(self, match: Match, state: GameState) -> None:
        """Write a match's state into a reply, and keep the match for when the state comes back."""
        match.write_state(state)
        self._keep(state.SerializeToString(), match)

    def _keep(self, encoded: bytes, match: Match) -> None:
        if len(encoded) <= _MAX_STATE_BYTES:
            self._matches[encoded] = match
