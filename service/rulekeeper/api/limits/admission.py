"""Load shedding: decides which calls wait, and which are refused, when there are too many."""

import random
import time

from rulekeeper.api import reasons
from rulekeeper.api.methods import Priority
from rulekeeper.api.observability import metrics
from rulekeeper.engine.refusals import Refusal
from rulekeeper.runtime.pacer import Pacer

TARGET_WAIT_SECONDS = 0.5
BURST_SECONDS = 1.0
MAX_WAIT_SECONDS = {Priority.NEW_WORK: 5.0, Priority.RUNNING_GAME: 15.0}
MAX_WAITING_CALLS = 30_000

_SERVED_PER_REFUSAL = 2
_RETRY_SECONDS = (1, 3)


def retry_delay() -> float:
    """It varies, so that callers who were refused together do not come back together."""
    return random.uniform(*_RETRY_SECONDS)


def overloaded() -> Refusal:
    return reasons.OVERLOADED().retry_after(retry_delay())


class Admission:
    """Queues calls by priority, and judges overload by how long they wait, as CoDel does.

    A queue that soon empties is only a burst, and is served. Once new work has kept waiting for
    too long, a share of it is refused. Refusing a call costs up to a third of serving one, so
    refusing all the excess of a large flood would leave no time to serve anything.
    """

    def __init__(self) -> None:
        self._queues = {priority: Pacer() for priority in MAX_WAIT_SECONDS}
        self._late_since: dict[str, float] = {}
        self._served_since_refusal = 0
        metrics.WAITING_CALLS.set_function(lambda: sum(map(len, self._queues.values())))

    async def wait_for_turn(self, priority: Priority, arrival_time: float, transport: str) -> None:
        """Return when a call may start, or refuse it. `arrival_time` is by `perf_counter`."""
        queue = self._queues[priority]
        if len(queue) >= MAX_WAITING_CALLS:
            raise overloaded()
        await queue.turn()
        now = time.perf_counter()
        if now - arrival_time < TARGET_WAIT_SECONDS:
            if priority is Priority.NEW_WORK:
                self._late_since.pop(transport, None)
        elif now - arrival_time > MAX_WAIT_SECONDS[priority] or (
            priority is Priority.NEW_WORK and self._should_shed(transport, now)
        ):
            raise overloaded()

    def _should_shed(self, transport: str, now: float) -> bool:
        """Each transport is judged apart, because gRPC has a queue of its own before this one."""
        if now - self._late_since.setdefault(transport, now) < BURST_SECONDS:
            return False
        self._served_since_refusal = (self._served_since_refusal + 1) % (_SERVED_PER_REFUSAL + 1)
        return not self._served_since_refusal
