"""Serves the methods over gRPC."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf.message import Message

from rulekeeper.api.dispatcher import CallFailedError, Dispatcher
from rulekeeper.api.errors import retry_ms
from rulekeeper.api.grpc_queues import PROBE_HEADER, GrpcQueue, GrpcQueues, has_own_queue
from rulekeeper.api.limits.admission import MAX_WAITING_CALLS
from rulekeeper.api.methods import (
    MAX_HEADER_BYTES,
    MAX_REQUEST_BYTES,
    Method,
    StreamWriter,
    parse_request,
)
from rulekeeper.api.proto_codec import PROTO
from rulekeeper.api.request_context import REQUEST_ID_HEADER, RequestContext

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
    # gRPC would cancel calls at random once 1,000 wait, with no reason and no trace in our log.
    ("grpc.server.max_pending_requests", MAX_WAITING_CALLS),
    ("grpc.server.max_pending_requests_hard_limit", MAX_WAITING_CALLS),
    ("grpc.server_max_unrequested_time_in_server", 120),
    # Keepalive pings find dead peers on idle streams. Clients may send them too.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
)


def grpc_server(
    dispatcher: Dispatcher,
    methods: Iterable[Method],
    queues: GrpcQueues,
    max_connections: int,
    retire_seconds: float | None = None,
) -> grpc.aio.Server:
    """Handlers take raw bytes, so that a damaged request is INVALID_ARGUMENT, not INTERNAL."""
    options = [*_OPTIONS, ("grpc.max_allowed_incoming_connections", max_connections)]
    if retire_seconds:
        # The dispatcher ends streams, with a reason. The grace only drops peers that read nothing.
        options += [
            ("grpc.max_connection_age_ms", round(retire_seconds * 1000)),
            ("grpc.max_connection_age_grace_ms", round(retire_seconds * 1500) + 30_000),
        ]
    server = grpc.aio.server(options=options)
    by_service: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for method in methods:
        service, name = method.descriptor.containing_service.full_name, method.descriptor.name
        handler = _handler(dispatcher, method, queues.queue_of(method))
        if has_own_queue(method):
            server.add_registered_method_handlers(service, {name: handler})
        else:
            by_service[service][name] = handler
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(*service) for service in by_service.items()]
    )
    server.add_insecure_port(queues.address)
    return server


def _handler(dispatcher: Dispatcher, method: Method, queue: GrpcQueue) -> Any:
    read: Any = _decode_each if method.descriptor.client_streaming else parse_request

    async def unary(data: bytes, context: GrpcContext) -> bytes:
        request_context = _request_context(context)
        if PROBE_HEADER in request_context.headers:
            context.set_code(grpc.StatusCode.UNIMPLEMENTED)
            return b""
        request_context.note_wait(queue.note_call())
        try:
            reply, _ = await dispatcher.unary(method, request_context, partial(read, method, data))
        except CallFailedError as failure:
            _fail(context, request_context, failure)
            return b""
        # gRPC keeps a reply until it is read, for any number of calls on one connection.
        caller = request_context.caller
        if caller and (release := dispatcher.rate_limiter.hold_reply(caller, len(reply))):
            context.add_done_callback(release)  # type: ignore[arg-type]
        return reply

    async def streaming(data: Any, context: GrpcContext) -> None:
        request_context, writer = _request_context(context), _GrpcStreamWriter(context)
        try:
            await dispatcher.stream(method, request_context, partial(read, method, data), writer)
        except CallFailedError as failure:
            _fail(context, request_context, failure)
        await writer.finish()

    if method.descriptor.client_streaming:
        return grpc.stream_stream_rpc_method_handler(streaming)
    if method.descriptor.server_streaming:
        return grpc.unary_stream_rpc_method_handler(streaming)
    return grpc.unary_unary_rpc_method_handler(unary)


async def _decode_each(method: Method, stream: AsyncIterator[bytes]) -> AsyncIterator[Message]:
    async for data in stream:
        yield parse_request(method, data)


def _request_context(context: GrpcContext) -> RequestContext:
    headers: Any = dict(context.invocation_metadata() or ())
    request_context = RequestContext(headers, "grpc", "2", PROTO, partial(_peer_of, context))
    context.set_trailing_metadata(((REQUEST_ID_HEADER, request_context.request_id),))
    return request_context


def _peer_of(context: GrpcContext) -> str:
    """gRPC gives "ipv4:127.0.0.1:5000", or "ipv6:%5B::1%5D:5000"."""
    return unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")


def _fail(context: GrpcContext, request_context: RequestContext, failure: CallFailedError) -> None:
    context.set_code(_STATUS_CODES[failure.status.code])
    context.set_details(failure.status.message)
    trailers: list[tuple[str, Any]] = [
        (REQUEST_ID_HEADER, request_context.request_id),
        ("grpc-status-details-bin", failure.status.SerializeToString()),
    ]
    if failure.refusal.retry_seconds:
        trailers.append(("grpc-retry-pushback-ms", str(retry_ms(failure.refusal))))
    context.set_trailing_metadata(tuple(trailers))


class _GrpcStreamWriter(StreamWriter):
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
