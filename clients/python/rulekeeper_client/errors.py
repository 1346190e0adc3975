"""The client's exceptions, and their conversion from gRPC statuses."""

from dataclasses import dataclass, field
from typing import Any

from google.rpc import code_pb2, error_details_pb2, status_pb2

_REFUSALS = {
    "ABORTED",
    "FAILED_PRECONDITION",
    "INVALID_ARGUMENT",
    "NOT_FOUND",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "UNAUTHENTICATED",
    "UNIMPLEMENTED",
}
_NO_ANSWER = {"UNAVAILABLE", "DEADLINE_EXCEEDED"}
# What gRPC reports, with no reason of ours, when a peer or a proxy resets a stream.
_RESETS = {"CANCELLED", "INTERNAL", "UNKNOWN"}


@dataclass(eq=False)
class RulekeeperError(Exception):
    """Any failed call. If it is of neither subclass, the server has a fault."""

    code: str
    """The gRPC code's name, such as FAILED_PRECONDITION."""
    message: str
    """The explanation in English."""
    reason: str = ""
    """A stable name for the cause. Empty if the failure did not come from Rulekeeper."""
    domain: str = ""
    """Whose reason it is, such as lits.rulekeeper."""
    params: dict[str, str] = field(default_factory=dict)
    """The particulars, such as the offending `cells`."""
    text: str = ""
    """The explanation in the client's language."""
    log_id: str = ""
    """The reply's x-request-id, which finds the call in the server's log."""
    request_id: str = ""
    """The change's request id. Sending the change again with it cannot repeat the change."""
    retry_delay: float = 0
    """The seconds that the server asks to be left before another try. 0 if it does not say."""

    def __post_init__(self) -> None:
        self.args = (self.code, self.message)
        self.text = self.text or self.message

    def __str__(self) -> str:
        return f"{self.reason or self.code}: {self.message}"


class RefusedError(RulekeeperError):
    """The server said no, and changed nothing."""


class UnavailableError(RulekeeperError):
    """No answer came in time. A change may or may not have been made."""


def from_status(status: Any) -> RulekeeperError:
    info, localized = error_details_pb2.ErrorInfo(), error_details_pb2.LocalizedMessage()
    retry = error_details_pb2.RetryInfo()
    for detail in status.details:
        if not (detail.Unpack(info) or detail.Unpack(localized)):
            detail.Unpack(retry)
    code = code_pb2.Code.Name(status.code)
    kind = RefusedError if code in _REFUSALS else RulekeeperError
    if code in _NO_ANSWER or (code in _RESETS and not info.reason):
        kind = UnavailableError
    params = dict(info.metadata)
    error = kind(code, status.message, info.reason, info.domain, params, localized.message)
    error.retry_delay = retry.retry_delay.ToTimedelta().total_seconds()
    return error


def from_grpc(failure: Any) -> RulekeeperError:
    trailers = dict(tuple(failure.trailing_metadata() or ()))
    status = status_pb2.Status(code=failure.code().value[0], message=failure.details())
    status.MergeFromString(trailers.get("grpc-status-details-bin", b""))
    error = from_status(status)
    error.log_id = trailers.get("x-request-id", "")
    return error
