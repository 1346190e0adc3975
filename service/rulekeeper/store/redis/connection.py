"""One connection to one Redis server or sentinel."""

import ipaddress
import ssl
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import hiredis
from redis import exceptions
from redis.asyncio.connection import Connection

from rulekeeper.store.redis.errors import FAILURES, WrongServerError
from rulekeeper.store.redis.info import Info
from rulekeeper.store.redis.url import Node, RedisUrl

Command = Sequence[str | bytes | int]

_CONNECT_TIMEOUT = 1.0


class RedisConnection(Connection):
    """Connects when it is used, and never sends a command twice. One task uses it at a time.

    redis-py's pooled clients will not do: WAIT has to follow a write on the same connection, and
    their Cluster client repeats commands. Replies are raw, and callers set their own timeouts.
    """

    def __init__(self, url: RedisUrl, node: Node, **login: Any) -> None:
        super().__init__(
            host=node.host,
            port=node.port,
            protocol=2,
            socket_timeout=None,
            socket_connect_timeout=_CONNECT_TIMEOUT,
            driver_info=None,
            **login,
        )
        self.must_reconnect = False
        """Set this to have the next call use a new connection."""
        self.expected_run_id: Callable[[], str] = str
        """If this gives an id, a new connection to any other server raises WrongServerError."""
        self._url = url
        self._server_names = _server_names(url, node)

    @classmethod
    def to_server(cls, url: RedisUrl, node: Node) -> Self:
        return cls(url, node, db=url.database, username=url.username, password=url.password)

    @classmethod
    def to_sentinel(cls, url: RedisUrl, node: Node) -> Self:
        username, password = map(url.parameters.get, ("sentinel_username", "sentinel_password"))
        return cls(url, node, username=username, password=password)

    async def execute(self, *commands: Command) -> list[Any]:
        """Send commands together and return their replies. An error reply is not raised."""
        if self.is_connected and not await self._is_usable():
            await self.close()
        self.must_reconnect = False
        if not self.is_connected and (run_id := self.expected_run_id()):
            await self._require_server(run_id)
        await self.send_packed_command(b"".join(map(_packed, commands)), check_health=False)
        replies = []
        for _ in commands:
            try:
                replies.append(await self.read_response())
            except exceptions.ResponseError as error:
                replies.append(error)
            except exceptions.ConnectionError:
                # LOADING is raised as one, and leaves the later replies unread.
                await self.close()
                raise
        return replies

    async def close(self) -> None:
        with suppress(*FAILURES):
            await self.disconnect(nowait=True)

    async def _require_server(self, run_id: str) -> None:
        try:
            await self.send_command("INFO", "server")
            if Info(await self.read_response()).run_id != run_id:
                raise WrongServerError("the address of Redis now leads to another server")
        except BaseException:
            await self.close()
            raise

    async def _is_usable(self) -> bool:
        try:
            return not self.must_reconnect and not await self.can_read()
        except exceptions.ConnectionError:
            return False

    async def _connect(self) -> None:
        """Accept a certificate for any of the node's names. The one that worked stays first."""
        for remaining in reversed(range(len(self._server_names))):
            try:
                await super()._connect()  # type: ignore[no-untyped-call]
                return
            except ssl.SSLCertVerificationError:
                self._server_names.append(self._server_names.pop(0))
                if not remaining:
                    raise

    def _connection_arguments(self) -> dict[str, Any]:
        arguments = dict(super()._connection_arguments())
        if self._url.tls:
            files = self._url.tls_files
            changed = tuple(Path(file).stat().st_mtime_ns for file in files if file)
            arguments["ssl"] = _tls_context(files, changed)
            arguments["server_hostname"] = self._server_names[0]
        return arguments


def _packed(command: Command) -> bytes:
    """redis-py's own packing looks at each argument in Python before it does this."""
    packed: bytes = hiredis.pack_command(tuple(command))  # type: ignore[arg-type]
    return packed


def checked(reply: Any) -> Any:
    """Return a reply from `execute`, or raise it if it is an error."""
    if isinstance(reply, Exception):
        raise reply
    return reply


def _server_names(url: RedisUrl, node: Node) -> list[str]:
    """The names that a node's certificate may hold.

    Sentinel and Cluster give nodes as IP addresses, which few certificates hold. Such a node may
    prove instead that it is one of the hosts in the URL, which the operator already trusts.
    """
    if name := url.parameters.get("ssl_server_name"):
        return [node.host, name]
    others = [each.host for each in url.nodes if not _is_ip_address(each.host)]
    return list(dict.fromkeys([node.host, *others])) if _is_ip_address(node.host) else [node.host]


def _is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=1)
def _tls_context(files: tuple[str | None, ...], changed: tuple[int, ...]) -> ssl.SSLContext:
    """Loading certificates blocks the event loop, so it is done again only if a file changes."""
    authorities, certificate, key = files
    context = ssl.create_default_context()
    if authorities:
        context.load_verify_locations(authorities)
    if certificate:
        context.load_cert_chain(certificate, key)
    return context
