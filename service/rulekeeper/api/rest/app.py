"""The ASGI application."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from google.protobuf.message import Message

from rulekeeper.api import reasons
from rulekeeper.api.dispatcher import CallFailedError, Dispatcher
from rulekeeper.api.limits.admission import retry_delay
from rulekeeper.api.methods import Method
from rulekeeper.api.request_context import REQUEST_ID_HEADER, RequestContext
from rulekeeper.api.rest import grpc_web, play_socket
from rulekeeper.api.rest.connection import SCOPE_KEY, Connection, Header
from rulekeeper.api.rest.cors import PREFLIGHT_HEADERS, CorsPolicy
from rulekeeper.api.rest.etags import is_not_modified, with_etag
from rulekeeper.api.rest.proto_json.codec import JSON_CODEC
from rulekeeper.api.rest.proto_json.messages import read_request
from rulekeeper.api.rest.requests import refuse_compressed, run_while_connected, whole_body
from rulekeeper.api.rest.responses import (
    JSON,
    EventStreamWriter,
    HttpResponder,
    Receive,
    Send,
)
from rulekeeper.api.rest.routes import Route, Router, routes_of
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
    """Serves the methods by REST, gRPC-Web and WebSocket, and serves plain pages."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        methods: Sequence[Method],
        pages: Mapping[str, Callable[[], Page]],
        origins: CorsPolicy,
    ) -> None:
        self._dispatcher = dispatcher
        self._router = Router(routes_of(methods))
        self._grpc_web = grpc_web.GrpcWeb(dispatcher, methods)
        self._play_table = {each.name: each for each in methods}.get("TableService.PlayTable")
        self._pages = pages
        self._origins = origins

    async def __call__(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
        verb, path = scope["method"], scope["path"]
        socket_method = self._play_table if path == play_socket.PATH else None
        web_format = verb == "POST" and grpc_web.format_of(headers.get("content-type", ""))
        transport = "websocket" if socket_method else "grpc-web" if web_format else "rest"
        peer = partial(_peer_of, scope)
        context = RequestContext(headers, transport, scope["http_version"], JSON_CODEC, peer)
        cors = self._origins.headers_for(headers.get("origin", ""))
        request_id = (REQUEST_ID_HEADER.encode(), context.request_id.encode())
        responder = HttpResponder(scope[SCOPE_KEY], send, [*_STANDARD_HEADERS, request_id, *cors])

        if verb == "OPTIONS" and cors:
            responder.headers += PREFLIGHT_HEADERS
            await responder.reply(200, JSON, b"{}")
        elif verb in ("GET", "HEAD") and (page := self._pages.get(path)):
            await _show(page(), headers, responder)
        elif web_format:
            check = partial(self._check, responder.connection, context)
            await self._grpc_web.serve(path, web_format, context, check, receive, responder)
        else:
            try:
                if socket_method:
                    await self._serve_socket(socket_method, scope, context)
                else:
                    await self._serve(scope, receive, context, responder)
            except CallFailedError as failure:
                await responder.fail(failure)

    async def _serve_socket(
        self, method: Method, scope: Mapping[str, Any], context: RequestContext
    ) -> None:
        connection: Connection = scope[SCOPE_KEY]
        try:
            self._check(connection, context)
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
        name = "unknown"
        try:
            self._check(responder.connection, context)
            if scope["path"] in self._grpc_web.methods_by_path:
                raise reasons.NOT_GRPC_WEB()
            route, variables = self._router.find(
                scope["method"], scope["raw_path"].decode("latin-1")
            )
            name = route.method.name
            if route.has_body:
                refuse_compressed(context.headers)
            body = await whole_body(receive, context, responder)
        except Refusal as refusal:
            raise self._dispatcher.failure(name, context, refusal) from None
        if body is None:
            return

        method, body = route.method, body if route.has_body else b""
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
        stream = self._dispatcher.stream(method, context, resuming, writer)
        if await run_while_connected(receive, stream, writer.run_heartbeat()):
            await responder.close()

    def _check(self, connection: Connection, context: RequestContext) -> None:
        """Pages skip this, so that a replica with no room still passes its health checks."""
        if connection.is_over_limit:
            raise reasons.TOO_MANY_CONNECTIONS().retry_after(retry_delay())
        self._origins.check(context.headers, is_socket=context.transport == "websocket")


def _peer_of(scope: Mapping[str, Any]) -> str:
    return str(scope["client"][0]) if scope["client"] else ""


async def _show(page: Page, headers: Mapping[str, str], responder: HttpResponder) -> None:
    responder.headers += page.headers
    if page.etag:
        responder.headers = with_etag(responder.headers, page.etag)
        if is_not_modified(page.etag, headers.get("if-none-match", "")):
            await responder.not_modified()
            return
    await responder.reply(page.status, page.content_type, page.body)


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
