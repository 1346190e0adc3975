"""The replies that are waiting to leave on a PlayTable stream."""

import asyncio

from rulekeeper.api.methods import StreamWriter

_FULL_MESSAGE_BYTES = 128 * 1024


class Outbox:
    """Batches replies: those that arise while one message is being sent go into the next.

    Each reply comes from `encode_reply`.
    """

    def __init__(self, writer: StreamWriter) -> None:
        self._writer = writer
        self._next = bytearray()
        self._closed = False
        self._news = asyncio.Event()
        self._emptied = asyncio.Event()

    @property
    def has_room(self) -> bool:
        return len(self._next) < _FULL_MESSAGE_BYTES

    def add(self, reply: bytes) -> None:
        if not self._next:
            self._news.set()
        self._next += reply

    async def put(self, reply: bytes) -> None:
        """Wait for room and then add a reply, which gives a slow caller backpressure."""
        while not self.has_room:
            self._emptied.clear()
            await self._emptied.wait()
        self.add(reply)

    def close(self) -> None:
        self._closed = True
        self._news.set()

    async def run(self) -> None:
        while self._next or not self._closed:
            if not self._next:
                self._news.clear()
                await self._news.wait()
                continue
            message, self._next = bytes(self._next), bytearray()
            self._emptied.set()
            await self._writer.send(message)
