"""The ASGI application."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from google.protobuf.message import Message

from rulekeeper.api import reasons
from rulekeeper.api.dispatcher import CallFailedError, Dispatcher
from rulekeeper.api.limits.admission import retry_delay
from rulekeeper.api.methods import MAX_REQUEST_BYTES, REQUEST_TIMEOUT, Method
from rulekeeper.api.request_context import REQUEST_ID_HEADER, RequestContext
from rulekeeper.api.rest import play_socket
from rulekeeper.api.rest.connection import CLOSE, SCOPE_KEY, Connection, Header
from rulekeeper.api.rest.cors import PREFLIGHT_HEADERS, CorsPolicy
from rulekeeper.api.rest.etags import is_not_modified, with_etag
from rulekeeper.api.rest.proto_json.codec import JSON_CODEC
from rulekeeper.api.rest.proto_json.messages import read_request
from rulekeeper.api.rest.responses import (
    JSON,
    EventStreamWriter,
    HttpResponder,
    Receive,
    Send,
)
from rulekeeper.api.rest.routes import Route, Router
from rulekeeper.engine.refusals import Refusal

_STANDARD_HEADERS: list[Header] = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
]


class Page(NamedTuple):
    """What a path outside the API answers to GET. It needs no credential."""

    status: int
    content_type: bytes
    body: bytes
    headers: tuple[Header, ...] = ()
    etag: str = ""
    """Lets a browser cache the page, and revalidate it."""


class RestApp:
    """Transcodes HTTP and JSON to the same methods that gRPC serves, and serves plain pages."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        routes: Iterable[Route],
        pages: Mapping[str, Callable[[], Page]],
        origins: CorsPolicy,
        play_table: Method | None = None,
    ) -> None:
        self._play_table = play_table
        self._dispatcher = dispatcher
        self._router = Router(routes)
        self._pages = pages
        self._origins = origins

    async def __call__(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
        is_socket = scope["path"] == play_socket.PATH and self._play_table is not None
        transport, peer = "websocket" if is_socket else "rest", lambda: _peer_of(scope)
        context = RequestContext(headers, transport, scope["http_version"], JSON_CODEC, peer)
        cors = self._origins.headers_for(headers.get("origin", ""))
        request_id = (REQUEST_ID_HEADER.encode(), context.request_id.encode())
        responder = HttpResponder(scope[SCOPE_KEY], send, [*_STANDARD_HEADERS, request_id, *cors])
        if "expect" in headers:
            # A client that is answered before "100 Continue" may send its body or its next
            # request, and the two cannot be told apart. This goes once the body has been read.
            responder.headers.append(CLOSE)

        verb = scope["method"]
        if verb == "OPTIONS" and cors:
            responder.headers += PREFLIGHT_HEADERS
            await responder.reply(200, JSON, b"{}")
        elif verb in ("GET", "HEAD") and (page := self._pages.get(scope["path"])):
            await _show(page(), headers, responder)
        else:
            try:
                if is_socket and self._play_table:
                    await self._serve_socket(self._play_table, scope, context)
                else:
                    await self._serve(scope, receive, context, responder)
            except CallFailedError as failure:
                await responder.fail(failure)

    async def _serve_socket(
        self, method: Method, scope: Mapping[str, Any], context: RequestContext
    ) -> None:
        connection: Connection = scope[SCOPE_KEY]
        try:
            _require_room(connection)
            self._origins.check(context.headers, is_socket=True)
            if scope["method"] != "GET":
                raise reasons.WRONG_HTTP_METHOD(method=scope["method"], allowed="GET")
            handshake = play_socket.answer_handshake(context.headers, connection)
        except Refusal as refusal:
            raise self._dispatcher.failure(method.name, context, refusal) from None
        await play_socket.PlaySocket(self._dispatcher, method, context).serve(handshake, connection)

    async def _serve(
        self,
        scope: Mapping[str, Any],
        receive: Receive,
        context: RequestContext,
        responder: HttpResponder,
    ) -> None:
        name, connection = "unknown", scope[SCOPE_KEY]
        try:
            _require_room(connection)
            self._origins.check(context.headers)
            route, variables = self._router.find(
                scope["method"], scope["raw_path"].decode("latin-1")
            )
            name = route.method.name
            body = await _body_for(route, receive, context.headers, connection)
        except Refusal as refusal:
            raise self._dispatcher.failure(name, context, refusal) from None
        if body is None:
            return
        if CLOSE in responder.headers:
            responder.headers.remove(CLOSE)

        method = route.method
        decode = partial(_decode, route, body, scope["query_string"], variables)
        if not method.descriptor.server_streaming:
            reply = await self._dispatcher.unary(method, context, decode)
            if method.is_conditional:
                responder.headers = with_etag(responder.headers, reply.etag)
                if is_not_modified(reply.etag, context.headers.get("if-none-match", "")):
                    await responder.not_modified()
                    return
            await responder.reply(200, JSON, reply.body)
            return

        resuming = partial(_resuming, decode, context.headers.get("last-event-id", ""))
        writer = EventStreamWriter(responder, headers_only=scope["method"] == "HEAD")
        stream = asyncio.create_task(self._dispatcher.stream(method, context, resuming, writer))
        await _stream_until_disconnected(stream, receive, responder)


def _peer_of(scope: Mapping[str, Any]) -> str:
    return str(scope["client"][0]) if scope["client"] else ""


def _require_room(connection: Connection) -> None:
    """Pages are served all the same, so that a full replica passes its health checks."""
    if connection.is_over_limit:
        raise reasons.TOO_MANY_CONNECTIONS().retry_after(retry_delay())


async def _show(page: Page, headers: Mapping[str, str], responder: HttpResponder) -> None:
    responder.headers += page.headers
    if page.etag:
        responder.headers = with_etag(responder.headers, page.etag)
        if is_not_modified(page.etag, headers.get("if-none-match", "")):
            await responder.not_modified()
            return
    await responder.reply(page.status, page.content_type, page.body)


async def _body_for(
    route: Route, receive: Receive, headers: Mapping[str, str], connection: Connection
) -> bytes | None:
    """Wait for the whole request, even if its route ignores a body. None means it never came."""
    encoding = headers.get("content-encoding", "")
    if route.has_body and encoding.lower() not in ("", "identity"):
        raise reasons.COMPRESSED_REQUEST(encoding=encoding)
    declared_bytes = int(headers.get("content-length", 0))
    if declared_bytes > MAX_REQUEST_BYTES:
        raise reasons.REQUEST_TOO_LARGE(limit=MAX_REQUEST_BYTES)
    if not (route.has_body or declared_bytes or "transfer-encoding" in headers):
        return b""
    try:
        async with (
            nullcontext() if connection.has_whole_request else asyncio.timeout(REQUEST_TIMEOUT)
        ):
            body = await _read_body(receive)
    except TimeoutError:
        raise reasons.REQUEST_TOO_SLOW(seconds=REQUEST_TIMEOUT) from None
    return body if route.has_body or body is None else b""


async def _read_body(receive: Receive) -> bytes | None:
    """Return None if the caller went away first."""
    body = bytearray()
    while (message := await receive())["type"] != "http.disconnect":
        body += message.get("body", b"")
        if len(body) > MAX_REQUEST_BYTES:
            raise reasons.REQUEST_TOO_LARGE(limit=MAX_REQUEST_BYTES)
        if not message.get("more_body"):
            return bytes(body)
    return None


def _decode(route: Route, body: bytes, query: bytes, variables: Mapping[str, str]) -> Message:
    # A PUT replaces what is stored, so one whose body was left out by mistake would erase it.
    if route.verb == "PUT" and not (body.strip() or query):
        raise reasons.EMPTY_BODY()
    return read_request(route.method.request_type, body, query, variables)


def _resuming(decode: Callable[[], Message], last_event_id: str) -> Message:
    """A client that reconnects repeats its first URL, so the header overrides the query.

    An event's id is the feed's cursor, or else an etag. A bare version number is understood too.
    """
    request: Any = decode()
    if "cursor" in request.DESCRIPTOR.fields_by_name:
        request.cursor = last_event_id or request.cursor
    elif last_event_id.isascii() and last_event_id.isdecimal() and len(last_event_id) < 10:
        request.after_version, request.etag = int(last_event_id), ""
    elif last_event_id:
        request.etag = last_event_id
    resumed: Message = request
    return resumed


async def _stream_until_disconnected(
    stream: asyncio.Task[None], receive: Receive, responder: HttpResponder
) -> None:
    async def disconnected() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    gone = asyncio.create_task(disconnected())
    tasks = (stream, gone, asyncio.create_task(responder.run_heartbeat()))
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    if stream.done():
        stream.result()
        await responder.close()
