"""A span for each call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from google.protobuf.message import Message
from google.rpc import code_pb2
from opentelemetry import context as otel_context
from opentelemetry import propagate, trace
from opentelemetry.trace import NonRecordingSpan, Span, SpanKind

from rulekeeper.api.dispatcher import CallFailedError, Dispatcher, Reply
from rulekeeper.api.methods import Method, StreamWriter
from rulekeeper.api.observability.tracing.tracer import OtelTracer
from rulekeeper.api.request_context import RequestContext

_FROM_THE_LOG = ("transport", "game", "table_id", "version", "api_key_name")


class TracedDispatcher(Dispatcher):
    def __init__(self, tracer: OtelTracer, *parts: Any) -> None:
        super().__init__(*parts)
        self._tracer = tracer

    async def unary(
        self, method: Method, context: RequestContext, decode: Callable[[], Message]
    ) -> Reply:
        with self._span(method, context):
            return await super().unary(method, context, decode)

    async def stream(
        self,
        method: Method,
        context: RequestContext,
        decode: Callable[[], Any],
        writer: StreamWriter,
    ) -> None:
        # A stream can last for half an hour. Work may link to its span, but adds no children.
        with (
            self._span(method, context) as span,
            trace.use_span(NonRecordingSpan(span.get_span_context())),
        ):
            await super().stream(method, context, decode, writer)

    @contextmanager
    def _span(self, method: Method, context: RequestContext) -> Iterator[Span]:
        name = f"{method.descriptor.containing_service.full_name}/{method.descriptor.name}"
        attributes = {
            "rpc.system.name": "grpc",
            "rpc.method": name,
            "rulekeeper.request_id": context.request_id,
        }
        parent = propagate.extract(context.headers, otel_context.Context())
        fields, code = context.log_fields, "CANCELLED"
        with self._tracer.open(name, attributes, SpanKind.SERVER, parent) as span:
            ids = span.get_span_context()
            fields.setdefault("trace_id", trace.format_trace_id(ids.trace_id))
            fields.setdefault("span_id", trace.format_span_id(ids.span_id))
            try:
                yield span
                code = "OK"
            except CallFailedError as failure:
                code = code_pb2.Code.Name(failure.status.code)
                raise
            finally:
                span.set_attribute("rpc.response.status_code", code)
                span.set_attributes(
                    {f"rulekeeper.{each}": fields[each] for each in _FROM_THE_LOG if each in fields}
                )
