"""The one place where a failure becomes a `google.rpc.Status`."""

from datetime import timedelta
from math import ceil

import structlog
from google.rpc import code_pb2, error_details_pb2, status_pb2

from rulekeeper.api import reasons
from rulekeeper.api.observability import metrics
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.refusals import Kind, Refusal
from rulekeeper.store.interface import Fault, StoreUnavailableError
from rulekeeper.v1 import game_pb2

log = structlog.get_logger()

CODES: dict[Kind, int] = {
    Kind.UNREADABLE: code_pb2.INVALID_ARGUMENT,
    Kind.ILLEGAL: code_pb2.FAILED_PRECONDITION,
    Kind.STALE: code_pb2.ABORTED,
    Kind.MISSING: code_pb2.NOT_FOUND,
    Kind.UNAUTHENTICATED: code_pb2.UNAUTHENTICATED,
    Kind.FORBIDDEN: code_pb2.PERMISSION_DENIED,
    Kind.EXHAUSTED: code_pb2.RESOURCE_EXHAUSTED,
    Kind.UNAVAILABLE: code_pb2.UNAVAILABLE,
    Kind.UNSUPPORTED: code_pb2.UNIMPLEMENTED,
    Kind.INTERNAL: code_pb2.INTERNAL,
}


def as_refusal(error: Exception, request_id: str) -> Refusal:
    """An unexpected exception is logged here, and the caller gets only INTERNAL."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StoreUnavailableError):
        if error.fault is Fault.UNSAFE:
            return reasons.STORE_UNSAFE(cause=str(error))
        refused = error.fault in (Fault.READ_ONLY, Fault.FULL)
        return reasons.STORE_READ_ONLY() if refused else reasons.STORE_UNAVAILABLE()
    log.error("unexpected failure", request_id=request_id, exc_info=error)
    return reasons.INTERNAL(request_id=request_id)


def status_of(refusal: Refusal, voice: Voice) -> status_pb2.Status:
    """Every refusal that reaches a caller passes through here once, so here it is counted."""
    reason = refusal.reason
    metrics.count_refusal(reason)
    status = status_pb2.Status(code=CODES[reason.kind], message=voice.in_english().explain(refusal))
    status.details.add().Pack(
        error_details_pb2.ErrorInfo(
            reason=reason.name, domain=f"{reason.scope}.rulekeeper", metadata=refusal.params
        ),
        deterministic=True,
    )
    status.details.add().Pack(
        error_details_pb2.LocalizedMessage(
            locale=voice.look_up(reason.key)[0], message=voice.explain(refusal)
        )
    )
    if refusal.retry_seconds:
        delay = timedelta(milliseconds=retry_ms(refusal))
        status.details.add().Pack(error_details_pb2.RetryInfo(retry_delay=delay))
    return status


def retry_ms(refusal: Refusal) -> int:
    return ceil(refusal.retry_seconds * 1000)


def write_refusal(out: game_pb2.Refusal, refusal: Refusal, voice: Voice) -> None:
    """Write a refusal into a successful reply, such as that of CheckMove."""
    out.reason = refusal.reason.name
    out.key = refusal.reason.key
    out.params.update(refusal.params)
    out.text = voice.explain(refusal)
