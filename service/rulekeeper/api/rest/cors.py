"""CORS, and the checks that keep other web pages away from a keyless server."""

import re
from collections.abc import Iterable, Mapping

from rulekeeper.api import reasons
from rulekeeper.api.rest.connection import Header

ANY_ORIGIN = "*"

_UNFORGEABLE_HOST = re.compile(
    r"(([\w-]+\.)*localhost\.?|[0-9.]*|\[[0-9a-f:.]+\])(:[0-9]*)?", re.IGNORECASE
)
"""A name that nobody else's DNS can point at this machine."""

PREFLIGHT_HEADERS: list[Header] = [
    (b"access-control-allow-methods", b"GET, POST, PUT, DELETE"),
    (b"access-control-allow-headers", b"authorization, *"),
    (b"access-control-max-age", b"7200"),
]


class CorsPolicy:
    def __init__(self, allowed: Iterable[str], *, only_local: bool = False) -> None:
        self._only_local = only_local
        self._allowed = frozenset(allowed)

    def allows(self, origin: str) -> bool:
        return origin.lower() in self._allowed or ANY_ORIGIN in self._allowed

    def headers_for(self, origin: str) -> list[Header]:
        if not origin or not self.allows(origin):
            return []
        return [
            (b"access-control-allow-origin", origin.encode("latin-1")),
            (b"access-control-expose-headers", b"*"),
        ]

    def check(self, headers: Mapping[str, str], *, is_socket: bool = False) -> None:
        """Stop any web page from driving a keyless server on its visitor's own machine.

        A browser sends a simple POST without asking first, and without a credential that
        would come from a trusted backend. A page can also rebind its own name to 127.0.0.1,
        and so become the same origin. A browser never asks before it opens a WebSocket.
        """
        if self._only_local and not _UNFORGEABLE_HOST.fullmatch(headers.get("host", "")):
            raise reasons.FOREIGN_HOST(host=headers["host"])
        origin = headers.get("origin", "")
        was_preflighted = "authorization" in headers and not is_socket
        if not origin or was_preflighted or self.allows(origin):
            return
        if origin.partition("://")[2] != headers.get("host"):
            raise reasons.FOREIGN_ORIGIN(origin=origin)
