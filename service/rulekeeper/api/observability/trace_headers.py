"""Finds the caller's trace in its headers, so that our log lines can be joined to it."""

import re
from collections.abc import Mapping

_TRACE = "((?!0+(?:-|$))[0-9a-f]{32}|(?!0+(?:-|$))[0-9a-f]{16})"
_SPAN = "([0-9a-f]{16})"
_W3C = re.compile(f"(?!ff)[0-9a-f]{{2}}-{_TRACE}-{_SPAN}-[0-9a-f]{{2}}(?:-|$)")
_B3 = re.compile(f"{_TRACE}-{_SPAN}(?:-|$)")


def trace_of(headers: Mapping[str, str]) -> dict[str, str]:
    """Read W3C Trace Context, or either form of B3. A malformed header is ignored."""
    found = None
    if "traceparent" in headers:
        found = _W3C.match(headers["traceparent"])
    if not found and "b3" in headers:
        found = _B3.match(headers["b3"])
    if not found and "x-b3-traceid" in headers:
        found = _B3.match(f"{headers['x-b3-traceid']}-{headers.get('x-b3-spanid')}")
    return {"trace_id": found[1], "span_id": found[2]} if found else {}
