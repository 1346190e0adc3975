"""The retry policy: exponential backoff with jitter. It does no I/O, so both clients share it."""

import logging
import random
import time
from typing import Any

from rulekeeper_client.errors import RulekeeperError, UnavailableError
from rulekeeper_client.rpc import Rpc, ensure_request_id

log = logging.getLogger("rulekeeper_client")

_FIRST_PAUSE = 0.1
_MAX_PAUSE_SECONDS = 2.0
# The server did nothing, and will have room again soon.
_BUSY = (
    "BOTS_BUSY",
    "OVERLOADED",
    "TOO_MANY_BAD_CREDENTIALS",
    "TOO_MANY_CALLS",
    "TOO_MANY_CONNECTIONS",
    "TOO_MUCH_UNREAD",
    "TOO_MUCH_WORK",
)
# These can come before a request id is looked up, so they say nothing of an earlier try.
BEFORE_IDEMPOTENCY_CHECK = ("UNAUTHENTICATED", "RESOURCE_EXHAUSTED")


class Attempts:
    """The retry state of one call. Its attempts share a deadline and a request id."""

    def __init__(self, rpc: Rpc[Any], request: Any, timeout: float, retries: int) -> None:
        self._request_id = ensure_request_id(request)
        self._is_change = not rpc.only_reads
        self._is_idempotent = rpc.only_reads or rpc.is_repeatable or bool(self._request_id)
        self._retries = retries
        self._deadline = time.monotonic() + timeout
        self._failures = 0
        self._unanswered: RulekeeperError | None = None

    @property
    def time_left(self) -> float:
        return self._deadline - time.monotonic()

    def pause_after(self, error: RulekeeperError) -> float:
        """Return the seconds to wait before the next try, or raise if there is to be none."""
        error.request_id = self._request_id
        if self._is_change and isinstance(error, UnavailableError):
            self._unanswered = error
        pause = max(backoff(self._failures), error.retry_delay)
        self._failures += 1
        may_retry = is_transient(error) if self._is_idempotent else error.reason in _BUSY
        if may_retry and self._failures <= self._retries and pause < self.time_left:
            return pause
        if self._unanswered and error.code in BEFORE_IDEMPOTENCY_CHECK:
            self._unanswered.retry_delay = error.retry_delay
            raise self._unanswered from error
        raise error from None


class Reconnection:
    """The retry state of a stream, which is opened again for as long as that can help."""

    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._failures = 0

    def note_progress(self) -> None:
        self._failures = 0

    def pause_after(self, error: RulekeeperError) -> float:
        """Return the seconds to wait before resuming, or raise if resuming cannot help."""
        if not is_transient(error):
            raise error from None
        if error.reason == "STREAM_TOO_OLD":
            self._failures = 0
            return backoff(0)
        if not self._failures:
            log.warning("Resuming %s after %s", self._subject, error)
        self._failures += 1
        return max(backoff(self._failures - 1), error.retry_delay)


def closed_early() -> UnavailableError:
    """The failure of a stream that had more to send, but that a proxy ended with no error."""
    return UnavailableError("UNAVAILABLE", "The stream was closed")


def is_transient(error: RulekeeperError) -> bool:
    return isinstance(error, UnavailableError) or error.reason in _BUSY


def backoff(failures: int) -> float:
    """The jitter keeps clients that lost a server together from coming back together."""
    return min(_FIRST_PAUSE * 2.0 ** min(failures, 16), _MAX_PAUSE_SECONDS) * random.uniform(0.5, 1)
