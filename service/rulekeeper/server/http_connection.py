"""Bounds what one HTTP connection can make the server hold, and for how long."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from rulekeeper.api import reasons
from rulekeeper.api.methods import MAX_HEADER_BYTES, REQUEST_TIMEOUT
from rulekeeper.api.observability import metrics
from rulekeeper.api.rest.connection import CLOSE, SCOPE_KEY, Header

SPARE_CONNECTIONS = 256
"""How many connections past the limit are answered. Any more are closed at once."""

MIN_IDLE_SECONDS = 1.0
"""How long a connection must have gone without a request before it is closed to make room."""

_FLUSH_SECONDS = 2
"""How long to linger after a refusal. Closing while the peer sends can reset it unread."""
_INVALID_REQUEST = "Invalid HTTP request received."


class HttpConnection(HttpToolsProtocol):
    """uvicorn's own keeps headers of any size, waits for ever, and queues any number of requests.

    This takes one request at a time. If another comes before the reply, that reply closes the
    connection, which tells an HTTP/1.1 client to send the rest again.

    uvicorn's own also drops the body of a request that offers an Upgrade. This declines the offer,
    and serves the request as if it had made none, though the application may then take it up.
    """

    is_over_limit = False
    upgrade_offer = ""

    _header_bytes_left = MAX_HEADER_BYTES
    """How many more bytes may come that are not a body's: a URL, headers or trailers."""
    _declined_offer = ""
    _arriving = False
    _in_body = False
    _ignoring_input = False
    _timer: asyncio.TimerHandle | None = None
    _on_data: Callable[[bytes], None] | None = None
    _on_close: Callable[[], None] | None = None

    def __init__(
        self,
        max_connections: int,
        idle_since: "OrderedDict[HttpConnection, float]",
        **arguments: Any,
    ) -> None:
        """The port's connections share `idle_since`, which holds those that have no request."""
        super().__init__(**arguments)
        self._idle_since = idle_since
        self._max_connections = max_connections

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        excess = len(self.connections) - self._max_connections
        if excess > 0 and self._close_longest_idle():
            excess = 0
        if excess > SPARE_CONNECTIONS:
            metrics.count_refusal(reasons.TOO_MANY_CONNECTIONS)
            transport.abort()
            return
        if excess > 0:
            # It gets one reply, and has little time in which to ask for it.
            self.is_over_limit, self.deadline, self.timeout_keep_alive = True, 0, _FLUSH_SECONDS
        self._idle_since[self] = self.loop.time()
        self.timeout_keep_alive_task = self.loop.call_later(
            self.timeout_keep_alive, self.timeout_keep_alive_handler
        )

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        self._idle_since.pop(self, None)
        super().connection_lost(exc)
        if self._on_close:
            self._on_close()

    @property
    def has_room(self) -> bool:
        return not (self.flow.write_paused or self.transport.is_closing())

    async def wait_for_room(self) -> None:
        await self.flow.drain()

    @property
    def has_whole_request(self) -> bool:
        return not self.cycle.more_body

    def respond(self, status: int, headers: Iterable[Header], body: bytes) -> None:
        """uvicorn's own takes two writes, and so sends two packets."""
        cycle = self.cycle
        if cycle.disconnected:
            return
        headers = [*cycle.default_headers, *headers]
        if CLOSE in headers:
            cycle.keep_alive = False
        elif not cycle.keep_alive:
            headers.append(CLOSE)
        head = b"".join([b"%s: %s\r\n" % header for header in headers])
        body = b"" if cycle.scope["method"] == "HEAD" else body
        self.write(b"%s%s\r\n%s" % (STATUS_LINE[status], head, body))
        cycle.response_started = cycle.response_complete = True
        cycle.message_event.set()
        if not cycle.keep_alive:
            self._close_after_body()
        self.on_response_complete()

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    def write_body(self, data: bytes) -> None:
        self.write(b"%x\r\n%s\r\n" % (len(data), data))

    def take_over(self, on_data: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        self._on_data, self._on_close = on_data, on_close
        self._stop_listening()
        # uvicorn now expects no response, and at shutdown waits for the application to return.
        self.cycle.disconnected = True
        asyncio.current_task().add_done_callback(lambda _: self.transport.close())  # type: ignore[union-attr]
        if self.transport.is_closing():
            on_close()

    def set_reading(self, is_reading: bool) -> None:
        if not self.transport.is_closing():
            (self.flow.resume_reading if is_reading else self.flow.pause_reading)()

    def data_received(self, data: bytes) -> None:
        if self._on_data:
            self._on_data(data)
            return
        while data and not self._ignoring_input and not self.transport.is_closing():
            if not self._header_bytes_left:
                self._refuse(
                    HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
                    f"A request's URL and headers can be at most {MAX_HEADER_BYTES} bytes long.",
                )
                return
            piece, data = data[: self._header_bytes_left], data[self._header_bytes_left :]
            self._header_bytes_left -= len(piece)
            self._arriving = True
            self._parse(piece)
        if self._arriving and not self._ignoring_input and not self._timer:
            # The application refuses a slow body first, and gives a reason.
            seconds = REQUEST_TIMEOUT + (_FLUSH_SECONDS if self._in_body else 0)
            self._timer = self.loop.call_later(seconds, self._give_up)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope[SCOPE_KEY] = self  # type: ignore[literal-required]
        self._arriving = True
        if self._replying:
            self._close_after_reply()

    def on_header(self, name: bytes, value: bytes) -> None:
        # uvicorn would add a trailer to the headers, where no proxy has checked it.
        if not self._in_body:
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if not self._ignoring_input and not self.parser.should_upgrade():
            self._header_bytes_left, self._in_body = MAX_HEADER_BYTES, True
            self._stop_timer()
            self.upgrade_offer, self._declined_offer = self._declined_offer, ""
            self._invite_body()
            self._idle_since.pop(self, None)
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if not self._ignoring_input:
            self._header_bytes_left = MAX_HEADER_BYTES
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._ignoring_input and not self.parser.should_upgrade():
            self._header_bytes_left, self._in_body, self._arriving = MAX_HEADER_BYTES, False, False
            self._stop_timer()
            super().on_message_complete()
            if self.cycle.response_complete:
                if not self.cycle.keep_alive:
                    self._close_after_body()
                # The rest of a body that was refused early has stopped the idle timer.
                self.on_response_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self.transport.is_closing():
            self._idle_since.setdefault(self, self.loop.time())

    def _close_longest_idle(self) -> bool:
        """Make room, so that connections which say nothing cannot keep everyone else out."""
        oldest, since = next(iter(self._idle_since.items()), (None, 0))
        if oldest is None or self.loop.time() - since < MIN_IDLE_SECONDS:
            return False
        del self._idle_since[oldest]
        oldest.transport.abort()
        return True

    @property
    def _replying(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _parse(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if not self._ignoring_input:
                self._decline_upgrade(data[upgrade.args[0] :])
        except httptools.HttpParserError:
            # Garbage that follows a whole request must not cost that request its reply.
            if self._replying and not self._in_body:
                self._close_after_reply()
            else:
                self.logger.warning(_INVALID_REQUEST)
                self.send_400_response(_INVALID_REQUEST)

    def _decline_upgrade(self, after_headers: bytes) -> None:
        """Parse the request again without its Upgrade header.

        httptools cannot be told to decline: it skips the body, and would read it as a new request.
        """
        headers = [header for header in self.headers if header[0] != b"upgrade"]
        if len(headers) == len(self.headers):  # httptools takes CONNECT for an upgrade too
            self._refuse(HTTPStatus.BAD_REQUEST, "This server is not a proxy.")
            return
        self._declined_offer = dict(self.headers)[b"upgrade"].decode("latin-1")
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in headers]
        self.parser = httptools.HttpRequestParser(self)
        # As uvicorn sets it: what follows a request with `Connection: close` is ignored.
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        self._parse(b"\r\n".join([*lines, b"", after_headers]))

    def _invite_body(self) -> None:
        """Answer `Expect: 100-continue` at once, even if the request will be refused unread.

        After any other answer, Java 17's client hangs, and a client may or may not send its body.
        """
        if self.expect_100_continue and self.parser.get_http_version() == "1.1":
            self.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        self.expect_100_continue = False

    def _close_after_body(self) -> None:
        """Many clients read a reply only once they have sent their body, and a reset loses it."""
        if not self._in_body:
            self._stop_listening()
            self.transport.close()
        elif self.is_over_limit:
            self._stop_listening()
            self._timer = self.loop.call_later(_FLUSH_SECONDS, self.transport.abort)

    def _give_up(self) -> None:
        self._refuse(
            HTTPStatus.REQUEST_TIMEOUT,
            f"The request did not arrive within {REQUEST_TIMEOUT} seconds.",
        )

    def _refuse(self, status: HTTPStatus, text: str) -> None:
        if self._in_body:
            self.transport.abort()
        elif self._replying:
            self._close_after_reply()
        elif not self.transport.is_closing():
            self.transport.write(
                f"HTTP/1.1 {status.value} {status.phrase}\r\n"
                "content-type: text/plain; charset=utf-8\r\n"
                f"content-length: {len(text)}\r\n"
                f"connection: close\r\n\r\n{text}".encode()
            )
            self._stop_listening()
            self._timer = self.loop.call_later(_FLUSH_SECONDS, self.transport.abort)

    def _close_after_reply(self) -> None:
        self.cycle.keep_alive = False
        self._stop_listening()

    def _stop_listening(self) -> None:
        self._ignoring_input = True
        self._stop_timer()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
