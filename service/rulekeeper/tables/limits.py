"""The limits on what a caller may put into a table. docs/api.md lists them."""

from collections.abc import Mapping

from rulekeeper.validation.fields import check_id
from rulekeeper.validation.reasons import TOO_MANY

MAX_LABELS = 16
MAX_SPECTATOR_TOKENS = 100
MAX_BOTS_PER_PLAYER_TABLE = 7
MAX_DEPARTURES = 10
MAX_NON_MOVE_VERSIONS = 2000
"""Players could otherwise join, leave or ask for an undo without end."""


def check_labels(labels: Mapping[str, str]) -> None:
    if len(labels) > MAX_LABELS:
        raise TOO_MANY(field="labels", limit=MAX_LABELS)
    for name, value in labels.items():
        check_id("labels.key", name)
        if value:
            check_id("labels.value", value)
