"""One WebSocket's frames. The `websockets` library has the protocol, and this does its I/O."""

import asyncio
from collections import deque
from typing import NamedTuple

from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side, State

from rulekeeper.api.methods import MAX_REQUEST_BYTES, StreamWriter
from rulekeeper.api.rest.connection import Connection

PING_SECONDS = 20.0
"""Pings keep a quiet socket open through proxies, and let TCP find a peer that has gone."""

_CLOSE_TIMEOUT = 1.0


class SocketMessage(NamedTuple):
    data: bytes
    is_text: bool


class WebSocket(StreamWriter):
    """Takes over a connection whose handshake has been answered."""

    def __init__(self, connection: Connection, *, sends_text: bool) -> None:
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        """Done once the peer has closed the socket, or has broken the protocol."""
        self._connection = connection
        self._protocol = Protocol(Side.SERVER, max_size=MAX_REQUEST_BYTES)
        self._send_frame = self._protocol.send_text if sends_text else self._protocol.send_binary
        self._fragments = bytearray()
        self._is_text = False
        self._unread: deque[SocketMessage] = deque()
        self._reader: asyncio.Future[None] | None = None
        self._is_reading = True
        self._ping_timer = self._loop.call_later(PING_SECONDS, self._ping)
        connection.take_over(self._on_data, self._on_close)

    async def receive(self) -> SocketMessage:
        """Wait for a message. None ever comes once `closed` is done, so wait for that too."""
        while not self._unread:
            self._set_reading(True)
            self._reader = self._loop.create_future()
            await self._reader
        return self._unread.popleft()

    async def open(self) -> None:
        """A caller who is accepted is told nothing."""

    async def send(self, message: bytes, resume_from: str = "") -> None:
        if not self._connection.has_room:
            await self._connection.wait_for_room()
        self.send_now(message)

    @property
    def has_room(self) -> bool:
        return self._connection.has_room

    def send_now(self, message: bytes, resume_from: str = "") -> None:
        if self._protocol.state is State.OPEN:
            self._send_frame(message)
            self._flush()

    async def close(self, code: int, reason: str = "") -> None:
        """Wait briefly for the peer's answer: closing while it sends could lose our last frames."""
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
            self._flush()
            self._set_reading(True)
            await asyncio.wait([self.closed], timeout=_CLOSE_TIMEOUT)
        self._on_close()

    def _on_data(self, data: bytes) -> None:
        if self.closed.done():
            return
        self._protocol.receive_data(data)
        for frame in self._protocol.events_received():
            assert isinstance(frame, Frame)
            self._on_frame(frame)
        self._flush()
        if self._protocol.parser_exc or self._protocol.close_rcvd:
            self._on_close()

    def _on_frame(self, frame: Frame) -> None:
        if frame.opcode is Opcode.PING and not self._connection.has_room:
            self._on_close()  # it does not read its pongs, which would pile up here
        if frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._is_text = frame.opcode is Opcode.TEXT
        elif frame.opcode is not Opcode.CONT:
            return
        self._fragments += frame.data
        if frame.fin:
            data, self._fragments = bytes(self._fragments), bytearray()
            if self._protocol.state is State.OPEN:
                self._deliver(SocketMessage(data, self._is_text))

    def _deliver(self, message: SocketMessage) -> None:
        self._unread.append(message)
        if self._reader and not self._reader.done():
            self._reader.set_result(None)
        elif len(self._unread) > 1:
            self._set_reading(False)

    def _set_reading(self, is_reading: bool) -> None:
        if is_reading != self._is_reading:
            self._is_reading = is_reading
            self._connection.set_reading(is_reading)

    def _ping(self) -> None:
        if self._protocol.state is State.OPEN and self._connection.has_room:
            self._protocol.send_ping(b"")
            self._flush()
        self._ping_timer = self._loop.call_later(PING_SECONDS, self._ping)

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            self._connection.write(data)

    def _on_close(self) -> None:
        self._ping_timer.cancel()
        if not self.closed.done():
            self.closed.set_result(None)
