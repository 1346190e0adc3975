"""Limits callers whose tokens are made up. Each such token costs a read of the store."""

import asyncio
import ipaddress
import time
from collections.abc import Callable

from rulekeeper.api import reasons
from rulekeeper.api.limits.allowances import Allowances
from rulekeeper.api.limits.rate_limits import BURST_SECONDS
from rulekeeper.engine.refusals import Refusal
from rulekeeper.runtime.sized_cache import SizedCache

MAX_FAILURES_PER_SECOND = 20
LOOKUPS_PER_SECOND = 200
MAX_WAIT_SECONDS = 2.0

_MAX_VERIFIED_BYTES = 4 << 20
_NETWORK_BYTES = 8


class BadCredentials:
    """Counts bad credentials by the caller's address, since nothing else identifies it.

    Many people can share an address, so one that is over the limit is slowed and not locked out.
    Its tokens wait in line to be looked up, unless they have worked here lately.
    """

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._failures = Allowances(BURST_SECONDS, now)
        self._lookups = Allowances(0, now)
        self._verified = SizedCache[str, bool](_MAX_VERIFIED_BYTES)

    def is_verified(self, secret: str) -> bool:
        return bool(self._verified.get(secret))

    async def wait_for_lookup(self, address: str) -> None:
        if self._failures.seconds_until_allowed(address) > 0:
            if self._lookups.seconds_until_allowed(address) > MAX_WAIT_SECONDS:
                raise _too_many()
            await asyncio.sleep(self._lookups.reserve(address, 1 / LOOKUPS_PER_SECOND))

    def note_success(self, secret: str) -> None:
        if not self._verified.get(secret):
            self._verified.put(secret, True, len(secret))

    def note_failure(self, secret: str, address: str) -> Refusal | None:
        """Return the refusal to give instead, if the address is over the limit."""
        self._verified.pop(secret)
        # Failures past the limit add nothing, so an address recovers as soon as they stop.
        if self._failures.seconds_until_allowed(address) > 0:
            return _too_many()
        self._failures.charge(address, 1 / MAX_FAILURES_PER_SECOND)
        return None


def _too_many() -> Refusal:
    return reasons.TOO_MANY_BAD_CREDENTIALS(limit=MAX_FAILURES_PER_SECOND).retry_after(1)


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
