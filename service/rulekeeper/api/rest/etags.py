"""Conditional GETs: the headers `ETag` and `If-None-Match`."""

import re

from rulekeeper.api.rest.connection import Header

_QUOTED = re.compile(r'"([^"]*)"')


def with_etag(headers: list[Header], etag: str) -> list[Header]:
    """The tag is weak, because JSON may list a map in any order."""
    return [
        *(header for header in headers if header[0] != b"cache-control"),
        (b"etag", b'W/"%s"' % etag.encode()),
        (b"cache-control", b"private, no-cache"),
        (b"vary", b"authorization, origin"),
    ]


def is_not_modified(etag: str, if_none_match: str) -> bool:
    return if_none_match.strip() in ("*", etag) or etag in _QUOTED.findall(if_none_match)
