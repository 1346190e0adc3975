"""The arithmetic of rate limits."""

import time
from collections.abc import Callable

_MIN_ACCOUNTS_TO_SWEEP = 1024


class Allowances:
    """Rate limiter (GCRA) for any number of accounts.

    Each use costs some seconds, and an account may run `burst_seconds` ahead of the clock. One
    that has caught up is forgotten, so memory follows the callers of the last burst.
    """

    def __init__(self, burst_seconds: float, now: Callable[[], float] = time.monotonic) -> None:
        self._burst_seconds = burst_seconds
        self._now = now
        self._paid_until: dict[str, float] = {}
        self._next_sweep = _MIN_ACCOUNTS_TO_SWEEP

    def take(self, account: str, seconds: float) -> float:
        """Charge an account and return 0, or else return how long it must wait to afford that."""
        # Half a use's leeway keeps rounding from deciding whether a burst's last use fits.
        if (wait := self.seconds_until_allowed(account) + seconds / 2) > 0:
            return wait
        self.charge(account, seconds)
        return 0

    def seconds_until_allowed(self, account: str) -> float:
        """How long until the account is within its burst. It is negative if that is so now."""
        return max(self._paid_until.get(account, 0) - self._now(), 0) - self._burst_seconds

    def reserve(self, account: str, seconds: float) -> float:
        """Charge an account whatever it owes, and return how long it should wait to go on."""
        wait = self.seconds_until_allowed(account)
        self.charge(account, seconds)
        return max(wait, 0)

    def charge(self, account: str, seconds: float) -> None:
        now = self._now()
        self._paid_until[account] = max(self._paid_until.get(account, now), now) + seconds
        if len(self._paid_until) >= self._next_sweep:
            self._paid_until = {name: at for name, at in self._paid_until.items() if at > now}
            self._next_sweep = max(2 * len(self._paid_until), _MIN_ACCOUNTS_TO_SWEEP)
