"""The replies that are waiting to leave on a PlayTable stream."""

import asyncio

from rulekeeper.api.methods import Outlet
from rulekeeper.engine.wire import framer
from rulekeeper.v1.tables_pb2 import PlayTableResponse

_FULL_MESSAGE_BYTES = 128 * 1024
_REPLY = framer(PlayTableResponse, "replies")


class Outbox:
    """Gathers the encoded replies that arise while a message is being sent into the next one."""

    def __init__(self, outlet: Outlet) -> None:
        self._outlet = outlet
        self._next = bytearray()
        self._closed = False
        self._news = asyncio.Event()
        self._emptied = asyncio.Event()

    def offer(self, reply: bytes) -> bool:
        """Take a reply, unless the next message is full."""
        if len(self._next) >= _FULL_MESSAGE_BYTES:
            return False
        if not self._next:
            self._news.set()
        self._next += _REPLY(reply)
        return True

    async def put(self, reply: bytes) -> None:
        """Wait for room, so that a slow caller holds its senders up."""
        while not self.offer(reply):
            self._emptied.clear()
            await self._emptied.wait()

    def close(self) -> None:
        self._closed = True
        self._news.set()

    async def keep_sending(self) -> None:
        while self._next or not self._closed:
            if not self._next:
                self._news.clear()
                await self._news.wait()
                continue
            message, self._next = bytes(self._next), bytearray()
            self._emptied.set()
            await self._outlet.send(message)
