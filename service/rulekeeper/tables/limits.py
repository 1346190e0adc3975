"""The limits on what a table may hold, and on how long it is kept. docs/api.md lists them."""

from collections.abc import Mapping
from typing import NamedTuple

from rulekeeper.validation.fields import check_id
from rulekeeper.validation.reasons import TOO_MANY

MAX_LABELS = 16
MAX_SPECTATOR_TOKENS = 100
MAX_BOTS_PER_PLAYER_TABLE = 7
MAX_DEPARTURES = 10
MAX_GUEST_DEPARTURES = 100
MIN_SHARED_REQUEST_ID_LENGTH = 16
MAX_NON_MOVE_VERSIONS = 2000
"""Players could otherwise join, leave or ask for an undo without end."""


class Retention(NamedTuple):
    """How long tables are kept, as the operator has set it."""

    idle_ms: int
    """For a table that has gone idle or was cancelled."""
    finished_ms: int
    """For a finished game. 0 is for ever."""
    live_copy_ms: int
    """For the live copy of a table that has been archived."""


def check_labels(labels: Mapping[str, str]) -> None:
    if len(labels) > MAX_LABELS:
        raise TOO_MANY(field="labels", limit=MAX_LABELS)
    for name, value in labels.items():
        check_id("labels.key", name)
        if value:
            check_id("labels.value", value)
