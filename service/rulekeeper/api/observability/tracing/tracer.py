"""Opens spans that say how their work failed, but not in an exception's own words."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace import Link, Span, SpanKind, StatusCode

from rulekeeper.api.dispatcher import CallFailedError
from rulekeeper.engine.refusals import Kind, Refusal
from rulekeeper.runtime.spans import Attributes, Tracer

_SERVER_FAULTS = (Kind.INTERNAL, Kind.UNAVAILABLE)


class OtelTracer(Tracer):
    def __init__(self, tracer: trace.Tracer) -> None:
        self._tracer = tracer

    def span(self, name: str, attributes: Attributes) -> AbstractContextManager[Span]:
        return self.open(name, attributes)

    def root_span(self, name: str, attributes: Attributes) -> AbstractContextManager[Span]:
        cause = trace.get_current_span().get_span_context()
        return self.open(name, attributes, parent=Context(), links=[Link(cause)])

    @contextmanager
    def open(
        self,
        name: str,
        attributes: Attributes,
        kind: SpanKind = SpanKind.INTERNAL,
        parent: Context | None = None,
        links: Sequence[Link] = (),
    ) -> Iterator[Span]:
        # An exception's text may quote a secret, so the SDK must not record it.
        with self._tracer.start_as_current_span(
            name,
            parent,
            kind,
            attributes,
            links,
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            try:
                yield span
            except CallFailedError as failure:
                _note_refusal(span, failure.refusal)
                raise
            except Refusal as refusal:
                _note_refusal(span, refusal)
                raise
            except asyncio.CancelledError:
                span.set_attribute("rulekeeper.cancelled", True)
                raise
            except Exception as error:
                _note_error(span, type(error).__name__)
                raise


def _note_refusal(span: Span, refusal: Refusal) -> None:
    """A caller's mistake, such as an illegal move, is not the server's error."""
    span.set_attribute("rulekeeper.reason", refusal.reason.name)
    if refusal.reason.kind in _SERVER_FAULTS:
        _note_error(span, refusal.reason.name)


def _note_error(span: Span, error_type: str) -> None:
    span.set_attribute("error.type", error_type)
    span.set_status(StatusCode.ERROR)
