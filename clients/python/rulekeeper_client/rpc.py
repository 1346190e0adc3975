"""What the client knows of one RPC."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from uuid import uuid4

from rulekeeper_client.wrapping import Message

ReplyT = TypeVar("ReplyT", bound=Message[Any])


@dataclass(frozen=True)
class Rpc(Generic[ReplyT]):
    path: str
    reply: type[ReplyT]
    only_reads: bool
    is_repeatable: bool = False
    """Whether it is a change that is safe to retry although it takes no request id."""


def ensure_request_id(request: Any) -> str:
    """Make a change idempotent with a request id, unless it has one. Return "" if it takes none."""
    if "request_id" not in request.DESCRIPTOR.fields_by_name:
        return ""
    request.request_id = request.request_id or uuid4().hex
    return str(request.request_id)
