"""A client's channel, credentials and settings."""

import copy
import os
import threading
from pathlib import Path
from types import EllipsisType
from typing import Any, Self

import grpc

# A page of 5,000 typed moves, or a batch of states, can pass gRPC's default of 4 MiB.
_MAX_REPLY_BYTES = 64 * 2**20


class Connection:
    _grpc: Any
    """The module that opens channels: `grpc` or `grpc.aio`."""

    def __init__(
        self,
        address: str = "localhost:50051",
        *,
        token: str | None = None,
        tls: bool | str | os.PathLike[str] = False,
        language: str | None = None,
        timeout: float = 30.0,
        retries: int = 8,
        keepalive: float = 10.0,
    ) -> None:
        """Nothing is sent until the first call.

        Args:
            address: The server's gRPC port, as HOST:PORT.
            token: An API key or any token.
            tls: True to trust the usual authorities, or the PEM file of your own.
            language: An accept-language value, such as "ja".
            timeout: Seconds that a call may take, retries included. Streams have no limit.
            retries: How many more times to try a call that is safe to repeat.
            keepalive: Seconds of silence before a ping, and then before giving up on the
                connection. The server hangs up on pings that come less than 5 seconds apart.
        """
        if address.lower().startswith(("http://", "https://")):
            raise ValueError("address is the gRPC port as HOST:PORT, not a URL; for TLS, pass tls")
        if retries < 0 or keepalive <= 0:
            raise ValueError("retries cannot be negative, and keepalive must be positive")
        self._headers: dict[str, str] = {}
        self._retries = retries
        self._configure(... if token is None else token, language, timeout)
        self._channel = _LazyChannel(
            self._grpc, address, _credentials(tls), round(keepalive * 1000)
        )

    def using(
        self,
        *,
        token: str | EllipsisType = ...,
        language: str | None = None,
        timeout: float | None = None,
    ) -> Self:
        """A client with other settings on the same connection. Closing either closes both.

        A token of None is an error, so that a player's missing token never falls back on your key.
        """
        other = copy.copy(self)
        other._configure(token, language, self._timeout if timeout is None else timeout)
        return other

    @property
    def _metadata(self) -> tuple[tuple[str, str], ...]:
        return tuple(self._headers.items())

    def _configure(self, token: str | EllipsisType, language: str | None, timeout: float) -> None:
        if not 0 < timeout <= 86_400:
            raise ValueError("timeout is in seconds: more than 0, and at most a day")
        self._timeout = timeout
        self._headers = dict(self._headers)
        if token is not ...:
            self._headers["authorization"] = f"Bearer {_header_text('token', token)}"
        if language is not None:
            self._headers["accept-language"] = _header_text("language", language)


class _LazyChannel:
    """A channel that opens on first use, so that an async one finds the running event loop."""

    def __init__(
        self, module: Any, address: str, tls: grpc.ChannelCredentials | None, keepalive_ms: int
    ) -> None:
        self.is_closed = False
        self._module, self._address, self._tls = module, address, tls
        self._options = (
            ("grpc.keepalive_time_ms", keepalive_ms),
            ("grpc.keepalive_timeout_ms", keepalive_ms),
            ("grpc.http2.ping_timeout_ms", keepalive_ms),
            ("grpc.http2.max_pings_without_data", 0),
            # By default gRPC waits up to two minutes to notice that a server is back.
            ("grpc.initial_reconnect_backoff_ms", 200),
            ("grpc.max_reconnect_backoff_ms", 2000),
            ("grpc.max_receive_message_length", _MAX_REPLY_BYTES),
        )
        self._opened: Any = None
        self._lock = threading.Lock()

    def get(self) -> Any:
        with self._lock:
            if self.is_closed:
                raise ValueError("the client is closed")
            if self._opened is None:
                self._opened = (
                    self._module.secure_channel(self._address, self._tls, self._options)
                    if self._tls
                    else self._module.insecure_channel(self._address, self._options)
                )
            return self._opened

    def mark_closed(self) -> Any:
        """Refuse further use, and return the channel to close, if one was opened."""
        with self._lock:
            self.is_closed = True
            return self._opened


def _credentials(tls: bool | str | os.PathLike[str]) -> grpc.ChannelCredentials | None:
    if isinstance(tls, bool):
        return grpc.ssl_channel_credentials() if tls else None
    _, begin, rest = Path(tls).read_bytes().partition(b"-----BEGIN CERTIFICATE-----")
    if not begin:
        raise ValueError(f"{os.fspath(tls)} holds no PEM certificate")
    return grpc.ssl_channel_credentials(begin + rest)


def _header_text(name: str, value: str) -> str:
    """An empty token is an error: a keyless server would take its sender for a trusted backend."""
    value = (value or "").removeprefix("\ufeff").strip()
    if not (value and value.isascii() and value.isprintable()):
        raise ValueError(f"{name} must be printable ASCII, and not empty")
    return value
