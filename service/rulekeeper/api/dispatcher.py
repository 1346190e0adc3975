"""Runs every call, whether it came by gRPC or by REST."""

import asyncio
import random
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import structlog
from google.protobuf.message import Message
from google.rpc import code_pb2, status_pb2

from rulekeeper.api import reasons
from rulekeeper.api.authentication import Authenticator
from rulekeeper.api.drain import DrainGate
from rulekeeper.api.errors import CODES, as_refusal, status_of
from rulekeeper.api.methods import Call, Method, StreamClosedError, StreamWriter
from rulekeeper.api.observability import metrics
from rulekeeper.api.observability.tracing import trace_of
from rulekeeper.api.open_streams import OpenStreams
from rulekeeper.api.rate_limits import MAX_UNREAD_BYTES, RateLimiter
from rulekeeper.auth.callers import Backend, Caller, Player
from rulekeeper.auth.reasons import TOKEN_EXPIRED
from rulekeeper.engine.catalogue import Catalogue
from rulekeeper.engine.refusals import Reason
from rulekeeper.store.interface import WallClock

log = structlog.get_logger()

REQUEST_ID_HEADER = "x-request-id"
_REQUEST_ID = re.compile(r"[\w.:=-]{1,128}", re.ASCII)
_LOGGED_FIELDS = (("table_id", "table_id"), ("request_id", "change_request_id"))


class RequestContext:
    """What is known of a call before its request is decoded: its headers, id and start time."""

    caller: Caller
    """Set once the call is admitted."""

    def __init__(self, headers: Mapping[str, str], transport: str, http_version: str) -> None:
        self.headers = headers
        self.http_version = http_version
        given = headers.get(REQUEST_ID_HEADER, "")
        self.request_id = given if _REQUEST_ID.fullmatch(given) else random.randbytes(8).hex()
        self.transport = transport
        self.log_fields: dict[str, str | int] = {"transport": transport, **trace_of(headers)}
        self.started = time.perf_counter()


class CallFailedError(Exception):
    def __init__(self, status: status_pb2.Status) -> None:
        super().__init__(status.message)
        self.status = status


class Dispatcher:
    """The front controller of both transports.

    It authenticates the caller, applies the rate limits, decodes the request, runs the servicer,
    logs one line, and turns any failure into a status. Decoding comes after the checks, so that
    a stranger's request costs little.
    """

    def __init__(
        self,
        authenticator: Authenticator,
        rate_limiter: RateLimiter,
        catalogue: Catalogue,
        streams: OpenStreams,
        now: WallClock,
        stream_seconds: float | None = None,
    ) -> None:
        self.drain_gate = DrainGate()
        self._authenticator = authenticator
        self.rate_limiter = rate_limiter
        self._catalogue = catalogue
        self._now = now
        self._stream_seconds = stream_seconds
        self.streams = streams
        self._write_line = log.bind().info

    async def unary(
        self, method: Method, context: RequestContext, decode: Callable[[], Message]
    ) -> Message:
        try:
            call = await self._admit(method, context)
            request = decode()
            for field, log_field in _LOGGED_FIELDS:
                if _REQUEST_ID.fullmatch(value := getattr(request, field, "")):
                    context.log_fields[log_field] = value
            response: Message = await method.handler(request, call)
            # A burst passes the first check before any reply counts. Only a read can fail now.
            if self.rate_limiter.has_too_much_unread(call.caller) and method.only_reads:
                raise reasons.TOO_MUCH_UNREAD(limit=MAX_UNREAD_BYTES)
        except Exception as error:
            raise self.failure(method.name, context, error) from None
        except asyncio.CancelledError:
            self._log(method.name, context, "CANCELLED")
            raise
        finally:
            metrics.call_seconds(method.name).observe(time.perf_counter() - context.started)
        self._log(method.name, context, "OK")
        return response

    async def stream(
        self,
        method: Method,
        context: RequestContext,
        decode: Callable[[], Any],
        writer: StreamWriter,
    ) -> None:
        try:
            call = await self._admit(method, context)
            open_streams = metrics.OPEN_STREAMS.labels(method.name, context.transport)
            with self.rate_limiter.stream(call.caller), open_streams.track_inprogress():
                request, lifetime = decode(), self._lifetime(call.caller)
                check = partial(self._authenticate, method, context)
                with suppress(StreamClosedError):
                    async with self.streams.serving(call.caller, *lifetime, check):
                        await method.handler(request, call, writer)
        except Exception as error:
            raise self.failure(method.name, context, error) from None
        except asyncio.CancelledError:
            self._log(method.name, context, "CANCELLED")
            raise
        self._log(method.name, context, "OK")

    def failure(
        self, method_name: str, context: RequestContext, error: Exception
    ) -> CallFailedError:
        refusal = as_refusal(error, context.request_id)
        context.log_fields["reason"] = refusal.reason.name
        self._log(method_name, context, code_pb2.Code.Name(CODES[refusal.reason.kind]))
        voice = self._catalogue.voice(context.headers.get("accept-language", ""))
        return CallFailedError(status_of(refusal, voice))

    async def _authenticate(self, method: Method, context: RequestContext) -> Caller:
        return await self._authenticator.authenticate(
            context.headers, context.http_version, method.access
        )

    async def _admit(self, method: Method, context: RequestContext) -> Call:
        if self.drain_gate.is_closed:
            await self.drain_gate.wait()
        headers = context.headers
        caller = await self._authenticator.authenticate(
            headers, context.http_version, method.access
        )
        if isinstance(caller, Backend) and caller.key_number:
            context.log_fields["api_key_number"] = caller.key_number
        self.rate_limiter.count_call(caller)
        if self.rate_limiter.has_too_much_unread(caller):
            raise reasons.TOO_MUCH_UNREAD(limit=MAX_UNREAD_BYTES)
        context.caller = caller
        voice = self._catalogue.voice(headers.get("accept-language", ""))
        return Call(caller, voice, context.request_id, context.log_fields)

    def _lifetime(self, caller: Caller) -> tuple[float | None, Reason]:
        """How long a new stream may last, and why it then ends."""
        # Streams that were opened together should not all resume together.
        seconds = self._stream_seconds and self._stream_seconds * random.uniform(0.9, 1)
        if isinstance(caller, Player):
            token_seconds = (caller.expire_time - self._now()) / 1000
            if seconds is None or token_seconds <= seconds:
                return token_seconds, TOKEN_EXPIRED
        return seconds, reasons.STREAM_TOO_OLD

    def _log(self, method_name: str, context: RequestContext, code: str) -> None:
        metrics.calls(method_name, context.transport, code).inc()
        self._write_line(
            "call",
            method=method_name,
            code=code,
            ms=round((time.perf_counter() - context.started) * 1000, 2),
            request_id=context.request_id,
            **context.log_fields,
        )
