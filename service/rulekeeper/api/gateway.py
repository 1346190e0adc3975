"""What happens around every call, whichever transport it came by."""

import asyncio
import random
import re
import time
from collections.abc import Callable, Mapping
from typing import Any

import structlog
from google.protobuf.message import Message
from google.rpc import status_pb2

from rulekeeper.api import metrics, reasons
from rulekeeper.api.auth import Authenticator
from rulekeeper.api.errors import as_refusal, code_name, status_of
from rulekeeper.api.lull import Lull
from rulekeeper.api.methods import Call, Method, Outlet, OutletClosedError
from rulekeeper.api.quotas import MOST_UNREAD_BYTES, Quotas
from rulekeeper.api.tracing import trace_of
from rulekeeper.engine.catalogue import Catalogue
from rulekeeper.engine.refusals import Reason
from rulekeeper.store.timeline import WallClock
from rulekeeper.tables.callers import Backend, Caller, Player
from rulekeeper.tables.reasons import TOKEN_EXPIRED

log = structlog.get_logger()

REQUEST_ID_HEADER = "x-request-id"
_REQUEST_ID = re.compile(r"[\w.:=-]{1,128}", re.ASCII)
_LOGGED_FIELDS = (("table_id", "table_id"), ("request_id", "change_request_id"))


class Exchange:
    """One call as a transport sees it."""

    __slots__ = ("caller", "facts", "headers", "http_version", "request_id", "started", "transport")

    caller: Caller
    """Set once the call is admitted."""

    def __init__(self, headers: Mapping[str, str], transport: str, http_version: str) -> None:
        self.headers = headers
        self.http_version = http_version
        given = headers.get(REQUEST_ID_HEADER, "")
        self.request_id = given if _REQUEST_ID.fullmatch(given) else random.randbytes(8).hex()
        self.transport = transport
        self.facts: dict[str, str | int] = {"transport": transport, **trace_of(headers)}
        self.started = time.perf_counter()


class CallFailedError(Exception):
    def __init__(self, status: status_pb2.Status) -> None:
        super().__init__(status.message)
        self.status = status


class Gateway:
    """Admits a call, runs its handler, logs one line, and words any failure.

    A request is decoded only once its caller has been admitted.
    """

    def __init__(
        self,
        authenticator: Authenticator,
        quotas: Quotas,
        catalogue: Catalogue,
        now: WallClock,
        stream_seconds: float | None = None,
    ) -> None:
        catalogue.add_package("rulekeeper.api", "api")
        self.lull = Lull()
        self._authenticator = authenticator
        self._quotas = quotas
        self._catalogue = catalogue
        self._now = now
        self._stream_seconds = stream_seconds
        self._streams: set[asyncio.Timeout] = set()
        self._draining = False
        self._write_line = log.bind().info

    async def unary(
        self, method: Method, exchange: Exchange, decode: Callable[[], Message]
    ) -> Message:
        try:
            call = await self._admit(method, exchange)
            request = decode()
            for field, fact in _LOGGED_FIELDS:
                if field in method.request_fields and _REQUEST_ID.fullmatch(
                    getattr(request, field)
                ):
                    exchange.facts[fact] = getattr(request, field)
            response: Message = await method.handler(request, call)
            # A burst is admitted before any of it is answered. Only a read can still be refused.
            if self._quotas.is_behind(call.caller) and method.only_reads:
                raise reasons.TOO_MUCH_UNREAD(limit=MOST_UNREAD_BYTES)
        except Exception as error:
            raise self.failure(method.name, exchange, error) from None
        except asyncio.CancelledError:
            self._log(method.name, exchange, "CANCELLED")
            raise
        finally:
            metrics.time_call(method.name, time.perf_counter() - exchange.started)
        self._log(method.name, exchange, "OK")
        return response

    async def stream(
        self, method: Method, exchange: Exchange, decode: Callable[[], Any], outlet: Outlet
    ) -> None:
        try:
            call = await self._admit(method, exchange)
            open_streams = metrics.OPEN_STREAMS.labels(method.name, exchange.transport)
            with self._quotas.stream(call.caller), open_streams.track_inprogress():
                await self._run_stream(method, decode(), call, outlet)
        except Exception as error:
            raise self.failure(method.name, exchange, error) from None
        except asyncio.CancelledError:
            self._log(method.name, exchange, "CANCELLED")
            raise
        self._log(method.name, exchange, "OK")

    def failure(self, method_name: str, exchange: Exchange, error: Exception) -> CallFailedError:
        refusal = as_refusal(error, exchange.request_id)
        exchange.facts["reason"] = refusal.reason.name
        self._log(method_name, exchange, code_name(refusal))
        voice = self._catalogue.voice(exchange.headers.get("accept-language", ""))
        return CallFailedError(status_of(refusal, voice))

    def hold_reply(self, exchange: Exchange, size: int) -> Callable[[object], None] | None:
        """Count a reply against a token until the returned function is called. Keys are trusted."""
        caller = exchange.caller
        return None if isinstance(caller, Backend) else self._quotas.hold_reply(caller, size)

    def end_streams(self) -> None:
        """End every stream with UNAVAILABLE, so that its client resumes on another replica."""
        self._draining = True
        for lifetime in self._streams:
            if not lifetime.expired():
                lifetime.reschedule(0)

    async def _admit(self, method: Method, exchange: Exchange) -> Call:
        if self.lull.holding:
            await self.lull.sit_out()
        headers = exchange.headers
        caller = await self._authenticator.admit(headers, exchange.http_version, method.access)
        if number := self._authenticator.key_number(caller):
            exchange.facts["api_key_number"] = number
        self._quotas.spend_call(caller)
        if self._quotas.is_behind(caller):
            raise reasons.TOO_MUCH_UNREAD(limit=MOST_UNREAD_BYTES)
        exchange.caller = caller
        voice = self._catalogue.voice(headers.get("accept-language", ""))
        return Call(caller, voice, exchange.request_id, exchange.facts)

    async def _run_stream(self, method: Method, request: Any, call: Call, outlet: Outlet) -> None:
        if self._draining:
            raise reasons.SHUTTING_DOWN()
        seconds, ending = self._lifetime(call.caller)
        lifetime = asyncio.timeout(seconds)
        try:
            async with lifetime:
                self._streams.add(lifetime)
                await method.handler(request, call, outlet)
        except OutletClosedError:
            pass
        except TimeoutError:
            if not lifetime.expired():
                raise
            raise (reasons.SHUTTING_DOWN if self._draining else ending)() from None
        finally:
            self._streams.discard(lifetime)

    def _lifetime(self, caller: Caller) -> tuple[float | None, Reason]:
        """How long a new stream may last, and why it then ends."""
        # Streams that were opened together should not all resume together.
        seconds = self._stream_seconds and self._stream_seconds * random.uniform(0.9, 1)
        if isinstance(caller, Player):
            token_seconds = (caller.expire_time - self._now()) / 1000
            if seconds is None or token_seconds <= seconds:
                return token_seconds, TOKEN_EXPIRED
        return seconds, reasons.STREAM_TOO_OLD

    def _log(self, method_name: str, exchange: Exchange, code: str) -> None:
        metrics.count_call(method_name, exchange.transport, code)
        self._write_line(
            "call",
            method=method_name,
            code=code,
            ms=round((time.perf_counter() - exchange.started) * 1000, 2),
            request_id=exchange.request_id,
            **exchange.facts,
        )
