"""Sends spans where the standard OTEL_* variables say. The SDK reads most of them itself."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter as GrpcExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter as HttpExporter
from opentelemetry.sdk.resources import SERVICE_NAME, SERVICE_VERSION, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, ConsoleSpanExporter, SpanExporter

from rulekeeper.api.observability.tracing.tracer import OtelTracer
from rulekeeper.runtime import spans

_FLUSH_SECONDS = 2
"""How long a collector that is down may delay the server's exit."""


@contextmanager
def exporting(exporter_names: list[str]) -> Iterator[OtelTracer]:
    """Trace for the length of the block. A variable that cannot be used raises ValueError."""
    provider = TracerProvider(resource=_resource(), shutdown_on_exit=False)
    for exporter in [_exporter(name) for name in exporter_names]:
        provider.add_span_processor(BatchSpanProcessor(exporter))
    spans.tracer = tracer = OtelTracer(provider.get_tracer("rulekeeper", version("rulekeeper")))
    try:
        yield tracer
    finally:
        spans.tracer = spans.Tracer()
        flushing = threading.Thread(target=provider.shutdown, daemon=True)
        flushing.start()
        flushing.join(_FLUSH_SECONDS)


def _resource() -> Resource:
    configured = Resource.create()
    ours = {SERVICE_VERSION: version("rulekeeper")}
    if str(configured.attributes[SERVICE_NAME]).startswith("unknown_service"):
        configured = configured.merge(Resource({SERVICE_NAME: "rulekeeper"}))
    return Resource(ours).merge(configured)


def _exporter(name: str) -> SpanExporter:
    if name == "console":
        return ConsoleSpanExporter()
    if name != "otlp":
        raise ValueError(f"OTEL_TRACES_EXPORTER must be otlp, console or none, not {name}")
    protocol = (
        os.environ.get("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL")
        or os.environ.get("OTEL_EXPORTER_OTLP_PROTOCOL")
        or "http/protobuf"
    )
    match protocol.strip().lower():
        case "grpc":
            return GrpcExporter()
        case "http/protobuf":
            return HttpExporter()
    raise ValueError(f"OTEL_EXPORTER_OTLP_PROTOCOL must be grpc or http/protobuf, not {protocol}")
