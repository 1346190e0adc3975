"""Decides when a watcher that has asked for `coalesce` gets its next update."""

import asyncio
import time

from rulekeeper.storage.v1.tables_pb2 import Moment

MIN_GAP_SECONDS = 0.1
MAX_GAP_SECONDS = 1.0
BYTES_PER_SECOND = 75_000


class Throttle:
    """Lets the first update go at once, and holds later ones back until a gap has passed.

    A larger update earns a longer gap, which bounds what a class's votes send to each watcher.
    But players are waiting to hear of a new decision, so that only ever waits for the shortest.
    """

    def __init__(self) -> None:
        self._sent_time = -MAX_GAP_SECONDS
        self._gap = 0.0
        self._due_time = 0.0
        self._decision = (0, 0)

    def note_update(self, moment: Moment, size: int) -> None:
        self._sent_time = time.monotonic()
        self._gap = min(max(size / BYTES_PER_SECOND, MIN_GAP_SECONDS), MAX_GAP_SECONDS)
        self._decision = _decision_at(moment)

    def holds_back(self, latest: Moment) -> bool:
        gap = self._gap if _decision_at(latest) == self._decision else MIN_GAP_SECONDS
        self._due_time = self._sent_time + gap
        return time.monotonic() < self._due_time

    async def pause(self) -> None:
        """Wait until it is time to ask `holds_back` again."""
        await asyncio.sleep(min(self._due_time - time.monotonic(), MIN_GAP_SECONDS))


def _decision_at(moment: Moment) -> tuple[int, int]:
    return moment.phase, moment.decision_version
