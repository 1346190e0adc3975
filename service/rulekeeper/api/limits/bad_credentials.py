"""Limits callers whose tokens are made up. Each such token costs a read of the store."""

import ipaddress
import time
from collections.abc import Callable

from rulekeeper.api import reasons
from rulekeeper.api.limits.allowances import Allowances
from rulekeeper.api.limits.rate_limits import BURST_SECONDS
from rulekeeper.runtime.sized_cache import SizedCache

MAX_FAILURES_PER_SECOND = 20

_MAX_PROVEN_BYTES = 4 << 20
_NETWORK_BYTES = 8


class BadCredentials:
    """Counts bad credentials by the caller's address, since nothing else identifies it.

    Many people can share an address, so a token that has worked here is never held up.
    """

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._failures = Allowances(BURST_SECONDS, now)
        self._proven = SizedCache[str, bool](_MAX_PROVEN_BYTES)

    def is_proven(self, secret: str) -> bool:
        return bool(self._proven.get(secret))

    def check(self, address: str) -> None:
        """Refuse to look up an unproven token, if its address has sent too many bad ones."""
        if (wait := self._failures.debt(address)) > 0:
            raise reasons.TOO_MANY_BAD_CREDENTIALS(limit=MAX_FAILURES_PER_SECOND).retry_after(wait)

    def note_success(self, secret: str) -> None:
        if not self._proven.get(secret):
            self._proven.put(secret, True, len(secret))

    def note_failure(self, secret: str, address: str) -> None:
        self._proven.pop(secret)
        self._failures.charge(address, 1 / MAX_FAILURES_PER_SECOND)


def address_of(peer: str, forwarded_for: str) -> str:
    """The caller's address: the last public one on the way here, or else the first of all.

    A private address is taken for a proxy of the operator's, whose `X-Forwarded-For` is true. One
    IPv6 subscriber has a whole network, which counts as one address.
    """
    found = peer
    for hop in reversed([*forwarded_for.split(",")[-8:], peer]):
        try:
            address = ipaddress.ip_address(hop.strip())
        except ValueError:
            break
        address = getattr(address, "ipv4_mapped", None) or address
        if address.is_global:
            return address.packed[:_NETWORK_BYTES].hex()
        found = str(address)
    return found
