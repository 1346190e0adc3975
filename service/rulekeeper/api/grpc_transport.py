"""Serves the methods over gRPC."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message

from rulekeeper.api import reasons
from rulekeeper.api.dispatcher import REQUEST_ID_HEADER, CallFailedError, Dispatcher, RequestContext
from rulekeeper.api.methods import MAX_HEADER_BYTES, MAX_REQUEST_BYTES, Method

GrpcContext = grpc.aio.ServicerContext[bytes, bytes]

_STATUS_CODES = {code.value[0]: code for code in grpc.StatusCode}
_OPTIONS = (
    # By default a second server would share the port in silence, and get half the calls.
    ("grpc.so_reuseport", 0),
    # channelz would count every call, and we do not serve its data.
    ("grpc.enable_channelz", 0),
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    # Between these two sizes gRPC refuses calls at random, so they are the same.
    ("grpc.max_metadata_size", MAX_HEADER_BYTES),
    ("grpc.absolute_max_metadata_size", MAX_HEADER_BYTES),
    # Keepalive pings find dead peers on idle streams. Clients may send them too.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
)


def grpc_server(
    dispatcher: Dispatcher, methods: Iterable[Method], retire_seconds: float | None = None
) -> grpc.aio.Server:
    """Handlers take raw bytes, so that a damaged request is INVALID_ARGUMENT, not INTERNAL."""
    by_service: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for method in methods:
        service = method.descriptor.containing_service.full_name
        by_service[service][method.descriptor.name] = _handler(dispatcher, method)

    options = list(_OPTIONS)
    if retire_seconds:
        # The dispatcher ends streams, with a reason. The grace only drops peers that read nothing.
        options += [
            ("grpc.max_connection_age_ms", round(retire_seconds * 1000)),
            ("grpc.max_connection_age_grace_ms", round(retire_seconds * 1500) + 30_000),
        ]
    server = grpc.aio.server(options=options)
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(*service) for service in by_service.items()]
    )
    return server


def _handler(dispatcher: Dispatcher, method: Method) -> Any:
    read = _decode_each if method.descriptor.client_streaming else _decode

    async def unary(data: bytes, context: GrpcContext) -> bytes:
        request_context = _request_context(context)
        try:
            response = await dispatcher.unary(
                method, request_context, lambda: _decode(method, data)
            )
        except CallFailedError as failure:
            _fail(context, request_context, failure)
            return b""
        reply = response.SerializeToString()
        # gRPC keeps a reply until it is read, for any number of calls on one connection.
        if release := dispatcher.rate_limiter.hold_reply(request_context.caller, len(reply)):
            context.add_done_callback(release)  # type: ignore[arg-type]
        return reply

    async def streaming(data: Any, context: GrpcContext) -> None:
        request_context, writer = _request_context(context), _GrpcStreamWriter(context)
        try:
            await dispatcher.stream(method, request_context, lambda: read(method, data), writer)
        except CallFailedError as failure:
            _fail(context, request_context, failure)
        await writer.finish()

    if method.descriptor.client_streaming:
        return grpc.stream_stream_rpc_method_handler(streaming)
    if method.descriptor.server_streaming:
        return grpc.unary_stream_rpc_method_handler(streaming)
    return grpc.unary_unary_rpc_method_handler(unary)


def _decode(method: Method, data: bytes) -> Message:
    try:
        return method.request_type.FromString(data)
    except DecodeError:
        detail = f"not a whole {method.request_type.DESCRIPTOR.full_name}"
        raise reasons.MALFORMED_REQUEST(detail=detail) from None


async def _decode_each(method: Method, stream: AsyncIterator[bytes]) -> AsyncIterator[Message]:
    async for data in stream:
        yield _decode(method, data)


def _request_context(context: GrpcContext) -> RequestContext:
    headers: Any = dict(context.invocation_metadata() or ())
    request_context = RequestContext(headers, "grpc", "2")
    context.set_trailing_metadata(((REQUEST_ID_HEADER, request_context.request_id),))
    return request_context


def _fail(context: GrpcContext, request_context: RequestContext, failure: CallFailedError) -> None:
    context.set_code(_STATUS_CODES[failure.status.code])
    context.set_details(failure.status.message)
    context.set_trailing_metadata(
        (
            (REQUEST_ID_HEADER, request_context.request_id),
            ("grpc-status-details-bin", failure.status.SerializeToString()),
        )
    )


class _GrpcStreamWriter:
    """gRPC allows one write at a time, and a write must not be cancelled halfway."""

    def __init__(self, context: GrpcContext) -> None:
        self._context = context
        self._turn = asyncio.Lock()
        self._unfinished: asyncio.Future[None] | None = None

    async def open(self) -> None:
        await self._context.send_initial_metadata(())

    async def send(self, message: bytes, resume_from: str = "") -> None:
        async with self._turn:
            await self.finish()
            self._unfinished = asyncio.ensure_future(self._write(message))
            await self.finish()

    async def finish(self) -> None:
        if self._unfinished:
            await asyncio.shield(self._unfinished)
            self._unfinished = None

    async def _write(self, data: bytes) -> None:
        # A write fails when the caller has gone, and gRPC then cancels the handler itself.
        with suppress(grpc.aio.BaseError, grpc.aio.UsageError):
            await self._context.write(data)
