"""Decides how many replicas must have a write before it is acknowledged."""

import time

from rulekeeper.store.redis.topology import Survey

WAIT_TIMEOUT_MS = 1000

_FORGET_SECONDS = 3600


class InSyncReplicas:
    """Counts one primary's in-sync replicas, as Kafka does. Every write waits for all of them.

    One that stops acknowledging may have been promoted, or may be about to be. So writes stop,
    and go on without it only when the grace period is over and those who would replace the
    primary still hear from it. It is then *left out*, until it acknowledges a write again.
    """

    def __init__(self, grace_seconds: float) -> None:
        self.count = 0
        self.left_out = 0
        self._grace_seconds = grace_seconds
        self._missing_since: float | None = None
        self._remaining = 0
        """The most replicas that have acknowledged a write since one went missing."""
        self._failing_over = False
        self._known = 0
        self._all_seen_time = time.monotonic()

    @property
    def block_writes(self) -> bool:
        """A failover may promote a replica that is left out, and no WAIT would show that."""
        return self._missing_since is not None or (self._failing_over and self.left_out > 0)

    def note_missing(self, sent_time: float) -> None:
        """Record that too few acknowledged a write that was sent at a `time.monotonic`."""
        if self._missing_since is None:
            self._missing_since, self._remaining = sent_time, 0

    def restart_grace(self) -> None:
        """The primary is out of reach, so its replicas' silence says nothing about them."""
        self._missing_since = None

    def update(self, acknowledged: int, sent_time: float, connected: int, survey: Survey) -> None:
        """Take in how many replicas acknowledged a test write, and how many are connected."""
        if acknowledged >= self.count:
            self.count, self._missing_since = acknowledged, None
        else:
            self.note_missing(sent_time)
            self._remaining = max(self._remaining, acknowledged)
            if self._is_still_primary(survey):
                self.count, self._missing_since = self._remaining, None
        self._failing_over = survey.failing_over
        self._count_left_out(max(connected, self.count), survey.replica_count, sent_time)

    def _is_still_primary(self, survey: Survey) -> bool:
        since = self._missing_since
        return (
            since is not None
            and survey.time >= since + self._grace_seconds
            and survey.heard_time > since
            and not survey.failing_over
        )

    def _count_left_out(self, seen: int, listed: int | None, now: float) -> None:
        """Where nobody keeps a list of replicas, one that has gone is remembered for an hour."""
        if listed is not None or seen >= self._known or now > self._all_seen_time + _FORGET_SECONDS:
            self._known, self._all_seen_time = max(seen, listed or 0), now
        self.left_out = self._known - self.count
