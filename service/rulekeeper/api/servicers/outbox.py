"""The replies that are waiting to leave on a PlayTable stream."""

import asyncio

from rulekeeper.api.methods import StreamWriter
from rulekeeper.tables.views.codec import Codec

_FULL_MESSAGE_BYTES = 128 * 1024


class Outbox:
    """Batches encoded replies: those that arise in one pass of the event loop leave together.

    So do all that arise while the writer is busy.
    """

    def __init__(self, writer: StreamWriter, codec: Codec) -> None:
        self._writer = writer
        self._codec = codec
        self._replies: list[bytes] = []
        self._size = 0
        self._is_due = False
        """Whether a message is on its way, which any new reply will join."""
        self._is_sending = False
        self._closed = False
        self._call_soon = asyncio.get_running_loop().call_soon
        self._wake_sender = asyncio.Event()
        self._emptied = asyncio.Event()

    @property
    def has_room(self) -> bool:
        return self._size < _FULL_MESSAGE_BYTES

    def add(self, reply: bytes) -> None:
        self._replies.append(reply)
        self._size += len(reply)
        self.send_soon()

    async def put(self, reply: bytes) -> None:
        """Wait for room and then add a reply, which gives a slow caller backpressure."""
        while not self.has_room:
            self._emptied.clear()
            await self._emptied.wait()
        self.add(reply)

    def send_soon(self) -> None:
        """Send a message, even if it has no replies."""
        if not self._is_due:
            self._is_due = True
            if self._writer.has_room:
                self._call_soon(self._send_now)
            else:
                self._wake_sender.set()

    def close(self) -> None:
        self._closed = True
        self._wake_sender.set()

    async def run(self) -> None:
        """Send the messages that have to wait for the writer."""
        try:
            while self._is_due or not self._closed:
                if self._is_due:
                    self._is_sending = True
                    await self._writer.send(self._take())
                    self._is_sending = False
                else:
                    self._wake_sender.clear()
                    await self._wake_sender.wait()
        finally:
            self._is_due = False

    def _send_now(self) -> None:
        if not self._is_due:
            return
        if self._writer.has_room and not self._is_sending:
            self._writer.send_now(self._take())
        else:
            self._wake_sender.set()

    def _take(self) -> bytes:
        replies, self._replies, self._size, self._is_due = self._replies, [], 0, False
        self._emptied.set()
        return self._codec.play_table_response(replies)
