"""Saves reading a state again when a caller brings it straight back."""

from collections import OrderedDict

from rulekeeper.engine.envelope import open_state
from rulekeeper.engine.match import Match
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import GameState

MOST_STATES = 2048
_LARGEST_STATE_BYTES = 8192


class RecentStates:
    """The matches behind the states that were last opened or handed out.

    A state counts as known only if every byte is the same. Any other is checked in full.
    """

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._matches: OrderedDict[bytes, Match] = OrderedDict()

    def open(self, state: GameState) -> Match:
        encoded = state.SerializeToString()
        match = self._matches.get(encoded)
        if match is None:
            match = open_state(self._registry, state)
            self._keep(encoded, match)
        return match

    def hand_out(self, match: Match) -> bytes:
        encoded = match.encode_state()
        self._keep(encoded, match)
        return encoded

    def _keep(self, encoded: bytes, match: Match) -> None:
        if len(encoded) <= _LARGEST_STATE_BYTES:
            self._matches[encoded] = match
            if len(self._matches) > MOST_STATES:
                self._matches.popitem(last=False)
