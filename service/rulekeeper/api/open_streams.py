"""Ends streams early: all of them at shutdown, and any whose credential is revoked."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from rulekeeper.api import reasons
from rulekeeper.auth.callers import Backend, Caller
from rulekeeper.auth.reasons import BAD_CREDENTIAL
from rulekeeper.auth.revocations import Revocations, digest_of
from rulekeeper.engine.refusals import Kind, Reason, Refusal
from rulekeeper.store.interface import StoreUnavailableError, WallClock

_POLL_SECONDS = 0.5
_OVERLAP_MS = 5000
"""Covers an announcement that was slow to commit, and a stream that was slow to start."""

Ending = Callable[[], Refusal]


@dataclass(eq=False)
class _Stream:
    caller: Caller
    lifetime: asyncio.Timeout
    ending: Ending
    check_credential: Callable[[], Awaitable[object]]
    is_open: bool = True

    def end(self, reason: Reason) -> None:
        if self.is_open and not self.lifetime.expired():
            self.ending = reason
            self.lifetime.reschedule(0)


class OpenStreams:
    """The streams that this replica is serving, by the digest of their player's id."""

    def __init__(self, revocations: Revocations, now: WallClock) -> None:
        self._revocations = revocations
        self._now = now
        self._by_player: dict[str, set[_Stream]] = {}
        self._is_draining = False

    @asynccontextmanager
    async def serving(
        self,
        caller: Caller,
        seconds: float | None,
        ending: Ending,
        check_credential: Callable[[], Awaitable[object]],
    ) -> AsyncIterator[None]:
        """Run a stream's block. After `seconds` it is cancelled, and `ending` is raised."""
        if self._is_draining:
            raise reasons.SHUTTING_DOWN()
        player = (
            "" if isinstance(caller, Backend) else caller.player_id and digest_of(caller.player_id)
        )
        stream = _Stream(caller, asyncio.timeout(seconds), ending, check_credential)
        streams = self._by_player.setdefault(player, set())
        try:
            async with stream.lifetime:
                streams.add(stream)
                yield
        except TimeoutError:
            if not stream.lifetime.expired():
                raise
            raise stream.ending() from None
        finally:
            stream.is_open = False
            streams.discard(stream)
            if not streams:
                del self._by_player[player]

    def waiting(self, seconds: float, ending: Ending) -> AbstractAsyncContextManager[None]:
        """As `serving`, for a stream whose caller has yet to say who they are."""
        return self.serving(Backend(), seconds, ending, partial(asyncio.sleep, 0))

    def end_all(self) -> None:
        """End every stream with UNAVAILABLE, so that its client resumes on another replica."""
        self._is_draining = True
        for streams in self._by_player.values():
            for stream in streams:
                stream.end(reasons.SHUTTING_DOWN)

    def end_for_changed_keys(self, keys: Iterable[Backend]) -> None:
        """End each stream whose API key is not among these, or now has another scope."""
        scopes = {key.secret: key.scope for key in keys}
        for stream in self._by_player.get("", ()):
            if isinstance(key := stream.caller, Backend) and key.secret:
                if key.secret not in scopes:
                    stream.end(BAD_CREDENTIAL)
                elif scopes[key.secret] is not key.scope:
                    stream.end(reasons.SCOPE_CHANGED)

    async def run(self) -> None:
        """End the streams whose tokens have been revoked, until cancelled."""
        checked = 0
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(StoreUnavailableError):
                now = self._now()
                if any(self._by_player):
                    for player in await self._revocations.announced_since(
                        max(0, checked - _OVERLAP_MS)
                    ):
                        await asyncio.gather(*map(self._check, self._by_player.get(player, ())))
                checked = now

    async def _check(self, stream: _Stream) -> None:
        try:
            await stream.check_credential()
        except Refusal as refusal:
            if refusal.reason.kind is Kind.UNAUTHENTICATED:
                stream.end(BAD_CREDENTIAL)
