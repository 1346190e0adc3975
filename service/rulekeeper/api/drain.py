"""Pauses new calls at shutdown, so that the gRPC port can close without cancelling any.

When a gRPC server stops, it fails with CANCELLED each call that has arrived but has not been
handed to Python, and a busy server always has some. Clients do not retry that code. While calls
wait at this gate, gRPC's queue empties, and callers that wait for replies send no more.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_QUIET_SECONDS = 0.05
_MAX_TRIES = 10


class DrainGate:
    def __init__(self) -> None:
        self.is_closed = False
        self._held = 0
        self._over = asyncio.Event()

    async def wait(self) -> None:
        self._held += 1
        await self._over.wait()

    @asynccontextmanager
    async def closed(self) -> AsyncIterator[None]:
        """Run the block once calls have stopped arriving, or after half a second at most."""
        self.is_closed = True
        try:
            for _ in range(_MAX_TRIES):
                held = self._held
                await asyncio.sleep(_QUIET_SECONDS)
                if self._held == held:
                    break
            yield
            # Callers should learn that the port has closed before they get their replies.
            await asyncio.sleep(_QUIET_SECONDS if self._held else 0)
        finally:
            self.is_closed = False
            self._over.set()
