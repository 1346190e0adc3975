"""What a servicer is, and the list of methods that both transports serve."""

import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar, Protocol, TypeVar

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.descriptor_pb2 import MethodOptions
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from rulekeeper.auth.callers import Caller
from rulekeeper.engine.catalogue import Voice

MAX_REQUEST_BYTES = 1 << 20
MAX_HEADER_BYTES = 1 << 16
REQUEST_TIMEOUT = 30

HandlerT = TypeVar("HandlerT", bound=Callable[..., Awaitable[Any]])


class Access(Enum):
    """Which credentials may call a method. Without `@allow`, only an API key may."""

    BACKEND = auto()
    PLAYER = auto()
    """An API key or a player token."""
    ANYONE = auto()
    """Any valid credential."""
    TABLE = auto()
    """Any credential. The method itself checks it against the table in the request."""


def allow(access: Access) -> Callable[[HandlerT], HandlerT]:
    def mark(handler: HandlerT) -> HandlerT:
        vars(handler)["access"] = access
        return handler

    return mark


@dataclass(slots=True)
class Call:
    """What a handler knows besides its request."""

    caller: Caller
    voice: Voice
    request_id: str
    log_fields: dict[str, str | int] = field(default_factory=dict)
    """Goes into the call's log line, so it never holds a secret."""


class StreamClosedError(Exception):
    """Raised by a writer whose caller wants no messages. The stream then ends with OK."""


class StreamWriter(Protocol):
    """Where a streaming handler writes."""

    async def open(self) -> None:
        """Tell the caller that the stream is accepted. Until then, a refusal is a plain error."""

    async def send(self, message: bytes, resume_from: str = "") -> None:
        """Wait until the transport has room for the encoded message."""


class Servicer:
    """Has a coroutine for each method of its service, named in snake case.

    A unary one takes (request, call) and returns the response. A streaming one takes
    (request, call, writer), where the request is an async iterator if the caller streams.
    """

    service: ClassVar[ServiceDescriptor]


@dataclass(frozen=True, slots=True)
class Method:
    descriptor: MethodDescriptor
    name: str
    handler: Callable[..., Awaitable[Any]]
    access: Access
    request_type: type[Message]
    response_type: type[Message]

    @property
    def only_reads(self) -> bool:
        return self.descriptor.GetOptions().idempotency_level == MethodOptions.NO_SIDE_EFFECTS


def methods_of(servicers: Iterable[Servicer]) -> list[Method]:
    methods = []
    for servicer in servicers:
        for descriptor in servicer.service.methods:
            handler = getattr(servicer, re.sub("(?<!^)(?=[A-Z])", "_", descriptor.name).lower())
            methods.append(
                Method(
                    descriptor,
                    f"{servicer.service.name}.{descriptor.name}",
                    handler,
                    getattr(handler, "access", Access.BACKEND),
                    GetMessageClass(descriptor.input_type),
                    GetMessageClass(descriptor.output_type),
                )
            )
    return methods
