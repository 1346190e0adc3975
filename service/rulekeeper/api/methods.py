"""What a servicer is, and the list of methods that both transports serve."""

import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, ClassVar, Protocol, TypeVar, TypeVarTuple

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.descriptor_pb2 import MethodOptions
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from rulekeeper.api import reasons
from rulekeeper.auth.callers import Caller, Scope
from rulekeeper.engine.catalogue import Voice
from rulekeeper.tables.views.codec import Codec
from rulekeeper.tables.views.updates import Audience

MAX_REQUEST_BYTES = 1 << 20
MAX_HEADER_BYTES = 1 << 16
REQUEST_TIMEOUT = 30

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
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


class Priority(Enum):
    """What goes first when a replica has more calls than it can serve."""

    MOVE = auto()
    """A method that changes a game in progress. It never waits for its turn, and is never shed."""
    RUNNING_GAME = auto()
    """What a player needs in order to make the next move."""
    NEW_WORK = auto()
    """Everything else."""


def allow(access: Access, priority: Priority = Priority.NEW_WORK) -> Callable[[HandlerT], HandlerT]:
    def mark(handler: HandlerT) -> HandlerT:
        vars(handler).update(access=access, priority=priority)
        return handler

    return mark


class Offloader(Protocol):
    async def run(self, caller: Caller, priority: Priority, job: Callable[[], T]) -> T: ...


@dataclass(slots=True)
class Call:
    """What a handler knows besides its request."""

    caller: Caller
    voice: Voice
    codec: Codec
    request_id: str
    arrival_ms: int
    """When a move reached this replica, by the store's clock. 0 for any other call."""
    log_fields: dict[str, str | int]
    """Goes into the call's log line, so it never holds a secret."""
    _priority: Priority
    _heavy_work: Offloader

    async def offload(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Run a job that takes milliseconds on another thread. It must not modify shared state.

        This can be refused, so it must not follow a change.
        """
        return await self._heavy_work.run(self.caller, self._priority, partial(job, *arguments))

    @property
    def audience(self) -> Audience:
        return Audience(self.voice, self.codec)


class StreamClosedError(Exception):
    """Raised by a writer whose caller wants no messages. The stream then ends with OK."""


class StreamWriter(ABC):
    """Where a streaming handler writes messages, encoded by its call's codec."""

    @abstractmethod
    async def open(self) -> None:
        """Tell the caller that the stream is accepted. Until then, a refusal is a plain error."""

    @abstractmethod
    async def send(self, message: bytes, resume_from: str = "") -> None:
        """Wait until the transport has room for the message."""

    @property
    def has_room(self) -> bool:
        """Whether `send_now` may be called, which saves waking a task."""
        return False

    def send_now(self, message: bytes, resume_from: str = "") -> None:
        raise NotImplementedError


class Servicer:
    """Has a coroutine for each method of its service, named in snake case.

    A unary one takes (request, call) and returns the response, which it may have encoded. A
    streaming one takes (request, call, writer), where the request is an async iterator if the
    caller streams.
    """

    service: ClassVar[ServiceDescriptor]
    is_stateless: ClassVar[bool] = False


@dataclass(frozen=True, slots=True)
class Method:
    descriptor: MethodDescriptor
    name: str
    handler: Callable[..., Coroutine[Any, Any, Any]]
    access: Access
    priority: Priority
    request_type: type[Message]
    response_type: type[Message]
    only_reads: bool
    is_conditional: bool
    """Whether it is a unary read whose request and response both have an `etag`."""
    scopes: frozenset[Scope]
    """The API keys that may call it."""


def methods_of(servicers: Iterable[Servicer]) -> list[Method]:
    methods = []
    for servicer in servicers:
        for descriptor in servicer.service.methods:
            handler = getattr(servicer, re.sub("(?<!^)(?=[A-Z])", "_", descriptor.name).lower())
            level = descriptor.GetOptions().idempotency_level
            only_reads = servicer.is_stateless or level == MethodOptions.NO_SIDE_EFFECTS
            access = getattr(handler, "access", Access.BACKEND)
            allowed = {
                Scope.ALL: True,
                Scope.READ: only_reads,
                Scope.RULES: servicer.is_stateless or (only_reads and access is Access.ANYONE),
            }
            methods.append(
                Method(
                    descriptor,
                    f"{servicer.service.name}.{descriptor.name}",
                    handler,
                    access,
                    getattr(handler, "priority", Priority.NEW_WORK),
                    GetMessageClass(descriptor.input_type),
                    GetMessageClass(descriptor.output_type),
                    only_reads,
                    only_reads and _has_etags(descriptor),
                    frozenset(scope for scope in Scope if allowed[scope]),
                )
            )
    return methods


def parse_request(method: Method, data: bytes) -> Message:
    try:
        return method.request_type.FromString(data)
    except DecodeError:
        detail = f"not a whole {method.request_type.DESCRIPTOR.full_name}"
        raise reasons.MALFORMED_REQUEST(detail=detail) from None


def _has_etags(rpc: MethodDescriptor) -> bool:
    messages = (rpc.input_type, rpc.output_type)
    return not rpc.server_streaming and all("etag" in each.fields_by_name for each in messages)
