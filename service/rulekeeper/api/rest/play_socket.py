"""Serves PlayTable over a WebSocket."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from functools import partial

from google.protobuf.message import Message
from websockets.datastructures import Headers
from websockets.frames import CloseCode
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from rulekeeper.api import reasons
from rulekeeper.api.dispatcher import CallFailedError, Dispatcher
from rulekeeper.api.methods import Method, parse_request
from rulekeeper.api.proto_codec import PROTO
from rulekeeper.api.request_context import REQUEST_ID_HEADER, RequestContext
from rulekeeper.api.rest.connection import Connection
from rulekeeper.api.rest.proto_json.codec import JSON_CODEC
from rulekeeper.api.rest.proto_json.messages import parse_json, read_request
from rulekeeper.api.rest.socket_frames import SocketMessage, WebSocket
from rulekeeper.engine.refusals import Refusal
from rulekeeper.v1.tables_pb2 import PlayTableResponse, Reply

PATH = "/v1/tables:play"
CODECS = {"rulekeeper.v1.json": JSON_CODEC, "rulekeeper.v1.proto": PROTO}
FIRST_FRAME_TIMEOUT = 10
FIRST_ERROR_CODE = 4000
"""A socket that fails closes with this plus the status's code."""

_MAX_FIRST_FRAME_BYTES = 8192
_HEADERS_IN_FIRST_FRAME = {"authorization": "authorization", "acceptLanguage": "accept-language"}


def answer_handshake(headers: Mapping[str, str], connection: Connection) -> Response:
    """Return the response that accepts a handshake, or refuse it."""
    handshake = ServerProtocol(subprotocols=list(map(Subprotocol, CODECS)))
    offer = {"upgrade": connection.upgrade_offer} if connection.upgrade_offer else {}
    response = handshake.accept(Request(PATH, Headers({**headers, **offer})))
    if handshake.handshake_exc:
        detail = str(handshake.handshake_exc)
        raise reasons.BAD_HANDSHAKE(protocols=", ".join(CODECS), detail=detail)
    return response


class PlaySocket:
    """One PlayTable call. A browser can set no header here, so its first frame has them."""

    def __init__(self, dispatcher: Dispatcher, method: Method, context: RequestContext) -> None:
        self._dispatcher = dispatcher
        self._method = method
        self._context = context

    async def serve(self, handshake: Response, connection: Connection) -> None:
        context = self._context
        context.codec = CODECS[handshake.headers["sec-websocket-protocol"]]
        handshake.headers[REQUEST_ID_HEADER] = context.request_id
        connection.write(handshake.serialize())
        socket = WebSocket(connection, sends_text=context.codec is JSON_CODEC)
        call = asyncio.create_task(self._call(socket))
        try:
            await asyncio.wait([call, socket.closed], return_when=asyncio.FIRST_COMPLETED)
            if call.done():
                call.result()
        except CallFailedError as failure:
            last = PlayTableResponse(replies=[Reply(error=failure.status)])
            socket.send_now(context.codec.encode(last))
            await socket.close(FIRST_ERROR_CODE + failure.status.code, failure.refusal.reason.name)
        finally:
            call.cancel()
            await socket.close(CloseCode.GOING_AWAY)

    async def _call(self, socket: WebSocket) -> None:
        context = self._context
        try:
            too_slow = partial(reasons.REQUEST_TOO_SLOW, seconds=FIRST_FRAME_TIMEOUT)
            async with self._dispatcher.streams.waiting(FIRST_FRAME_TIMEOUT, too_slow):
                first = await socket.receive()
            context.add_headers(_headers_in(first))
        except Refusal as refusal:
            raise self._dispatcher.failure(self._method.name, context, refusal) from None
        requests = partial(self._requests, socket)
        await self._dispatcher.stream(self._method, context, requests, socket)

    async def _requests(self, socket: WebSocket) -> AsyncIterator[Message]:
        is_json = self._context.codec is JSON_CODEC
        while True:
            data, is_text = await socket.receive()
            if is_json:
                yield read_request(self._method.request_type, data, b"", {})
            elif is_text:
                raise reasons.MALFORMED_REQUEST(detail="this subprotocol takes binary frames")
            else:
                yield parse_request(self._method, data)


def _headers_in(first: SocketMessage) -> dict[str, str]:
    """The refusal quotes nothing, because a mistaken frame may well hold a token."""
    try:
        if first.is_text and len(first.data) <= _MAX_FIRST_FRAME_BYTES:
            fields = parse_json(first.data)
            if all(isinstance(value, str) and value.isascii() for value in fields.values()):
                return {_HEADERS_IN_FIRST_FRAME[name]: value for name, value in fields.items()}
    except (Refusal, KeyError):
        pass
    raise reasons.BAD_FIRST_FRAME()
