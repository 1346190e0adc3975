"""Recognises a call that a proxy has forwarded."""

import re
from collections.abc import Iterable

_PROXY_HEADER = re.compile(
    r"""
    via | cdn-loop
    | (.*-)? forwarded (-.*)?  # Forwarded, X-Forwarded-For, X-Original-Forwarded-For
    | (.*-)? (real|client|connecting|originating|remote)-?(ip|ipv6|addr)  # X-Real-IP, and CDNs'
    | x-original-(for|host|uri|url)
    | (x-envoy|tailscale)-.*
    """,
    re.VERBOSE,
)


def proxy_evidence(header_names: Iterable[str], http_version: str) -> str | None:
    """Return what shows that a call was forwarded, if anything does. Names are in lower case."""
    for name in header_names:
        if _PROXY_HEADER.fullmatch(name.replace("_", "-")):
            return name
    # By default an older nginx adds no header, but speaks HTTP/1.0, as few clients still do.
    return "HTTP/1.0" if http_version == "1.0" else None
