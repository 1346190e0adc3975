"""Serves gRPC-Web: gRPC's messages over HTTP/1.1, with the trailers as the body's last frame."""

import re
import struct
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from google.protobuf.message import Message

from rulekeeper.api import reasons
from rulekeeper.api.dispatcher import CallFailedError, Dispatcher
from rulekeeper.api.errors import retry_ms
from rulekeeper.api.methods import MAX_REQUEST_BYTES, Method, parse_request
from rulekeeper.api.proto_codec import PROTO
from rulekeeper.api.request_context import RequestContext
from rulekeeper.api.rest.proto_json.messages import read_request
from rulekeeper.api.rest.requests import refuse_compressed, run_while_connected, whole_body
from rulekeeper.api.rest.responses import BodyStreamWriter, HttpResponder, Receive
from rulekeeper.engine.refusals import Refusal

_PREFIX = struct.Struct(">BI")
"""A frame's flags and length."""
_MESSAGE, _COMPRESSED, _TRAILERS = 0x00, 0x01, 0x80
_MAX_BODY_BYTES = 2 * MAX_REQUEST_BYTES
"""Leaves room for base64. The message itself is held to the usual limit."""
_AFTER_PADDING = re.compile(rb"(?<==)(?!=)")


class Format(NamedTuple):
    content_type: bytes
    is_base64: bool = False
    is_json: bool = False

    def frame(self, flags: int, data: bytes) -> bytes:
        frame = _PREFIX.pack(flags, len(data)) + data
        return b64encode(frame) if self.is_base64 else frame


_BINARY = Format(b"application/grpc-web+proto")
_TEXT = Format(b"application/grpc-web-text+proto", is_base64=True)
_FORMATS = {
    "application/grpc-web": _BINARY,
    "application/grpc-web+proto": _BINARY,
    "application/grpc-web+json": Format(b"application/grpc-web+json", is_json=True),
    "application/grpc-web-text": _TEXT,
    "application/grpc-web-text+proto": _TEXT,
}


def format_of(content_type: str) -> Format | None:
    return _FORMATS.get(content_type.partition(";")[0].strip().lower())


class GrpcWeb:
    """Serves unary and server-streaming methods. The HTTP status is 200 even for a failure."""

    def __init__(self, dispatcher: Dispatcher, methods: Iterable[Method]) -> None:
        self._dispatcher = dispatcher
        self.methods_by_path = {
            f"/{method.descriptor.containing_service.full_name}/{method.descriptor.name}": method
            for method in methods
        }

    async def serve(
        self,
        path: str,
        form: Format,
        context: RequestContext,
        check_request: Callable[[], None],
        receive: Receive,
        responder: HttpResponder,
    ) -> None:
        if not form.is_json:
            context.codec = PROTO
        reply, trailers = b"", b"grpc-status: 0\r\n"
        method = self.methods_by_path.get(path)
        try:
            try:
                check_request()
                if not method:
                    raise reasons.UNKNOWN_METHOD(path=path)
                if method.descriptor.client_streaming:
                    raise reasons.CLIENT_STREAMING(method=method.name)
                refuse_compressed(context.headers)
                body = await whole_body(receive, context, responder, _MAX_BODY_BYTES)
            except Refusal as refusal:
                name = method.name if method else "unknown"
                raise self._dispatcher.failure(name, context, refusal) from None
            if body is None:
                return
            decode = partial(_decode, method, form, body, context)
            if method.descriptor.server_streaming:
                writer = _FrameWriter(responder, form)
                stream = self._dispatcher.stream(method, context, decode, writer)
                if not await run_while_connected(receive, stream):
                    return
            else:
                message, _ = await self._dispatcher.unary(method, context, decode)
                reply = form.frame(_MESSAGE, message)
        except CallFailedError as failure:
            trailers = _trailers_of(failure)
        rest = reply + form.frame(_TRAILERS, trailers)
        if responder.streaming:
            await responder.close(rest)
        else:
            await responder.reply(200, form.content_type, rest)


class _FrameWriter(BodyStreamWriter):
    def __init__(self, responder: HttpResponder, form: Format) -> None:
        super().__init__(responder)
        self._format = form

    async def open(self) -> None:
        await self._responder.open_stream(self._format.content_type)

    def send_now(self, message: bytes, resume_from: str = "") -> None:
        self._connection.write_body(self._format.frame(_MESSAGE, message))


def _decode(method: Method, form: Format, body: bytes, context: RequestContext) -> Message:
    frame = _from_base64(body) if form.is_base64 else body
    prefix, message = frame[: _PREFIX.size], frame[_PREFIX.size :]
    if len(message) > MAX_REQUEST_BYTES:
        raise reasons.REQUEST_TOO_LARGE(limit=MAX_REQUEST_BYTES)
    if prefix == _PREFIX.pack(_COMPRESSED, len(message)):
        raise reasons.COMPRESSED_REQUEST(encoding=context.headers.get("grpc-encoding", "?"))
    if prefix != _PREFIX.pack(_MESSAGE, len(message)):
        raise reasons.MALFORMED_REQUEST(detail="the body is not one whole gRPC-Web frame")
    if form.is_json:
        return read_request(method.request_type, message, b"", {})
    return parse_request(method, message)


def _from_base64(body: bytes) -> bytes:
    """A client may encode each write by itself, so padding can come in the middle."""
    try:
        return b"".join(b64decode(piece, validate=True) for piece in _AFTER_PADDING.split(body, 64))
    except ValueError:
        raise reasons.MALFORMED_REQUEST(detail="the body is not base64") from None


def _trailers_of(failure: CallFailedError) -> bytes:
    status = failure.status
    trailers = {
        "grpc-status": str(status.code),
        "grpc-message": quote(status.message),
        "grpc-status-details-bin": b64encode(status.SerializeToString()).decode(),
    }
    if failure.refusal.retry_seconds:
        trailers["grpc-retry-pushback-ms"] = str(retry_ms(failure.refusal))
    return "".join(f"{name}: {value}\r\n" for name, value in trailers.items()).encode()
