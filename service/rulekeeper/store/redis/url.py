"""Reads a Redis URL. The forms are listed in docs/redis.md."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from rulekeeper.store.interface import StoreConfigError

_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS_PARAMETERS = (*_TLS_FILES, "ssl_server_name")
_PARAMETERS = (*_TLS_PARAMETERS, "sentinel_username", "sentinel_password")


class Node(NamedTuple):
    """The address of one Redis server or sentinel."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Mode(StrEnum):
    STANDALONE = ""
    SENTINEL = "sentinel"
    CLUSTER = "cluster"


@dataclass(frozen=True)
class RedisUrl:
    mode: Mode
    tls: bool
    nodes: list[Node]
    master_name: str
    database: int
    username: str | None
    password: str | None = field(repr=False)
    parameters: dict[str, str] = field(repr=False)

    @classmethod
    def parse(cls, url: str, password: str | None = None) -> Self:
        """No error repeats any part of the URL that could be a password."""
        scheme, _, rest = url.strip().partition("://")
        protocol, _, mode_name = scheme.lower().partition("+")
        if protocol not in ("redis", "rediss") or mode_name not in list(Mode):
            raise StoreConfigError(
                "the Redis URL must start with redis://, redis+sentinel:// or redis+cluster://"
                " (rediss for TLS)"
            )
        mode = Mode(mode_name)
        rest, _, query = rest.partition("?")
        authority, _, path = rest.partition("/")
        login, _, hosts = authority.rpartition("@")
        username, _, url_password = login.partition(":")

        nodes = [_node(host, mode) for host in hosts.split(",")]
        if mode is Mode.STANDALONE and len(nodes) > 1:
            raise StoreConfigError("several Redis hosts need redis+sentinel:// or redis+cluster://")
        return cls(
            mode,
            protocol == "rediss",
            nodes,
            *_master_and_database(path, mode),
            username=unquote(username) or None,
            password=unquote(url_password) or password,
            parameters=_parameters(query, tls=protocol == "rediss"),
        )

    @property
    def tls_files(self) -> tuple[str | None, ...]:
        """The CA certificates, the client's certificate and its key."""
        return tuple(map(self.parameters.get, _TLS_FILES))

    def __str__(self) -> str:
        nodes = ",".join(map(str, self.nodes))
        name = " ".join(filter(None, ["Redis", self.mode.title(), self.master_name]))
        return f"{name} at {nodes}{' with TLS' if self.tls else ''}"


def _node(text: str, mode: Mode) -> Node:
    try:
        node = urlsplit(f"//{text}")
        if node.hostname:
            return Node(node.hostname, node.port or (26379 if mode is Mode.SENTINEL else 6379))
    except ValueError:
        pass
    raise StoreConfigError(
        "the Redis URL has a bad host or port; in a password, write / as %2F and ? as %3F"
    )


def _master_and_database(path: str, mode: Mode) -> tuple[str, int]:
    master_name = ""
    if mode is Mode.SENTINEL:
        master_name, _, path = path.partition("/")
        if not master_name:
            raise StoreConfigError("a Sentinel URL names its master: redis+sentinel://host/name")
    number = path.strip("/") or "0"
    if not number.isdecimal():
        raise StoreConfigError("the Redis URL's path must be a database number")
    if mode is Mode.CLUSTER and int(number):
        raise StoreConfigError("Redis Cluster has only database 0")
    return unquote(master_name), int(number)


def _parameters(query: str, *, tls: bool) -> dict[str, str]:
    parameters = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
    for name, value in parameters.items():
        if name not in _PARAMETERS:
            known = ", ".join(_PARAMETERS)
            raise StoreConfigError(f"the Redis URL has an unknown parameter; it takes {known}")
        if name in _TLS_PARAMETERS and not tls:
            raise StoreConfigError(f"the Redis URL has {name}, so it must start with rediss")
        if name in _TLS_FILES and not Path(value).is_file():
            raise StoreConfigError(f"the Redis URL's {name} names no file: {value}")
    return parameters
