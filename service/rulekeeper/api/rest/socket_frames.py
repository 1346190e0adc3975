"""One WebSocket's frames. The `websockets` library has the protocol, and this does its I/O."""

import asyncio
from collections import deque
from typing import NamedTuple

from websockets.frames import CTRL_OPCODES, CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State

from rulekeeper.api.methods import MAX_REQUEST_BYTES, StreamWriter
from rulekeeper.api.rest.connection import Connection

PING_SECONDS = 20.0
"""Pings keep a quiet socket open through proxies, and let TCP find a peer that has gone."""

MAX_EXTRA_FRAMES = 200
"""How many pings, pongs and tiny fragments a peer may send between two of our pings."""

_TINY_FRAGMENT_BYTES = 1024
_PARSED_AT_ONCE = 4096
"""A socket's read can hold 40,000 frames, which would take a good part of a second to parse."""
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
        self._unparsed = bytearray()
        self._extra_frames = 0
        self._fragments = bytearray()
        self._is_text = False
        self._unread: deque[SocketMessage] = deque()
        self._reader: asyncio.Future[None] | None = None
        self._is_reading = True
        self._ping_timer = self._loop.call_later(PING_SECONDS, self._ping)
        connection.take_over(self._on_data, self._on_close)

    async def receive(self) -> SocketMessage:
        """Wait for a message. None ever comes once `closed` is done, so wait for that too."""
        if self._unparsed:
            self._parse()
        while not self._unread:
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
            self._unread.clear()
            self._parse()
            await asyncio.wait([self.closed], timeout=_CLOSE_TIMEOUT)
        self._on_close()

    def _on_data(self, data: bytes) -> None:
        self._unparsed += data
        self._parse()

    def _parse(self) -> None:
        """Parse only as fast as messages are taken, and stop reading meanwhile (backpressure)."""
        protocol = self._protocol
        while self._unparsed and not self._unread and not self.closed.done():
            protocol.receive_data(self._unparsed[:_PARSED_AT_ONCE])
            del self._unparsed[:_PARSED_AT_ONCE]
            for frame in protocol.events_received():
                assert isinstance(frame, Frame)
                self._on_frame(frame)
            is_flooding = self._extra_frames > MAX_EXTRA_FRAMES
            if is_flooding and protocol.state is State.OPEN:
                protocol.send_close(CloseCode.POLICY_VIOLATION, "too many frames")
            self._flush()
            if is_flooding or protocol.parser_exc or protocol.close_rcvd:
                self._on_close()
        self._set_reading(not self._unparsed)

    def _on_frame(self, frame: Frame) -> None:
        if frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._is_text = frame.opcode is Opcode.TEXT
        if frame.opcode in CTRL_OPCODES or self._protocol.state is not State.OPEN:
            self._extra_frames += 1
            return
        self._fragments += frame.data
        if frame.fin:
            self._unread.append(SocketMessage(bytes(self._fragments), self._is_text))
            self._fragments.clear()
            if self._reader and not self._reader.done():
                self._reader.set_result(None)
        elif len(frame.data) < _TINY_FRAGMENT_BYTES:
            self._extra_frames += 1

    def _set_reading(self, is_reading: bool) -> None:
        if is_reading != self._is_reading:
            self._is_reading = is_reading
            self._connection.set_reading(is_reading)

    def _ping(self) -> None:
        self._extra_frames = 0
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
