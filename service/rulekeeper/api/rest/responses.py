"""Writes HTTP responses, plain and streamed."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping, Sequence
from math import ceil
from typing import Any

from google.rpc import code_pb2, status_pb2

from rulekeeper.api import reasons
from rulekeeper.api.dispatcher import CallFailedError
from rulekeeper.api.methods import StreamClosedError, StreamWriter
from rulekeeper.api.rest.connection import CLOSE, Connection, Header
from rulekeeper.api.rest.proto_json.messages import to_json
from rulekeeper.api.rest.proto_json.printer import to_plain

AsgiMessage = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[AsgiMessage]]
Send = Callable[[AsgiMessage], Awaitable[None]]

JSON = b"application/json"
HEARTBEAT_SECONDS = 10.0

HTTP_STATUSES: dict[int, int] = {
    code_pb2.INVALID_ARGUMENT: 400,
    code_pb2.FAILED_PRECONDITION: 400,
    code_pb2.UNAUTHENTICATED: 401,
    code_pb2.PERMISSION_DENIED: 403,
    code_pb2.NOT_FOUND: 404,
    code_pb2.UNIMPLEMENTED: 405,
    code_pb2.ABORTED: 409,
    code_pb2.RESOURCE_EXHAUSTED: 429,
    code_pb2.INTERNAL: 500,
    code_pb2.UNAVAILABLE: 503,
}


def error_json(status: status_pb2.Status) -> bytes:
    """The shape that Google's AIP-193 gives an error."""
    error = {
        "code": HTTP_STATUSES[status.code],
        "status": code_pb2.Code.Name(status.code),
        "message": status.message,
        "details": to_plain(status)["details"],
    }
    return to_json({"error": error})


class HttpResponder:
    """Answers one request, either whole or as a stream."""

    def __init__(self, connection: Connection, send: Send, headers: list[Header]) -> None:
        self.connection = connection
        self.headers = headers
        self.streaming = False
        self._send = send

    async def reply(self, status: int, content_type: bytes, body: bytes) -> None:
        length = (b"content-length", b"%d" % len(body))
        await self._respond(status, [(b"content-type", content_type), length], body)

    async def not_modified(self) -> None:
        await self._respond(304, [], b"")

    async def fail(self, failure: CallFailedError) -> None:
        status = failure.status
        if self.streaming:
            await self.close(b"event: error\ndata: %s\n\n" % error_json(status))
            return
        if status.code == code_pb2.UNAUTHENTICATED:
            self.headers.append((b"www-authenticate", b"Bearer"))
        if failure.refusal.reason is reasons.WRONG_HTTP_METHOD:
            self.headers.append((b"allow", failure.refusal.params["allowed"].encode()))
        if seconds := failure.refusal.retry_seconds:
            self.headers.append((b"retry-after", b"%d" % ceil(seconds)))
        await self.reply(HTTP_STATUSES[status.code], JSON, error_json(status))

    async def open_stream(self, content_type: bytes) -> None:
        # The second header stops nginx from holding events back.
        headers = [(b"content-type", content_type), (b"x-accel-buffering", b"no")]
        # A client resumes on a new connection, which may reach another replica.
        await self._start(200, [*headers, CLOSE])
        self.streaming = True

    async def close(self, last_bytes: bytes = b"") -> None:
        await self._send({"type": "http.response.body", "body": last_bytes})

    async def _respond(self, status: int, headers: list[Header], body: bytes) -> None:
        if not self.connection.has_room:
            await self.connection.wait_for_room()
        self.connection.respond(status, headers + self.headers, body)

    async def _start(self, status: int, headers: Sequence[Header]) -> None:
        await self._send(
            {"type": "http.response.start", "status": status, "headers": [*headers, *self.headers]}
        )


class BodyStreamWriter(StreamWriter):
    """Sends a stream's messages in a response's body. A subclass frames them, in `send_now`."""

    def __init__(self, responder: HttpResponder) -> None:
        self._responder = responder
        self._connection = responder.connection

    async def send(self, message: bytes, resume_from: str = "") -> None:
        await self._connection.wait_for_room()
        self.send_now(message, resume_from)

    @property
    def has_room(self) -> bool:
        return self._connection.has_room


class EventStreamWriter(BodyStreamWriter):
    """Sends a stream's messages as server-sent events."""

    def __init__(self, responder: HttpResponder, *, headers_only: bool) -> None:
        super().__init__(responder)
        self._headers_only = headers_only

    async def open(self) -> None:
        await self._responder.open_stream(b"text/event-stream")
        if self._headers_only:
            raise StreamClosedError
        self._connection.write_body(b": open\n\n")

    def send_now(self, message: bytes, resume_from: str = "") -> None:
        self._connection.write_body(b"id: %s\ndata: %s\n\n" % (resume_from.encode(), message))

    async def run_heartbeat(self) -> None:
        """Send comments, so that proxies keep a quiet stream open and clients see it is alive."""
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            if self._responder.streaming and self.has_room and not self._headers_only:
                self._connection.write_body(b": heartbeat\n\n")
