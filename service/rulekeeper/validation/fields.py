"""Checks ids, lengths and durations. docs/api.md lists the limits."""

import re

from google.protobuf.duration_pb2 import Duration

from rulekeeper.engine.reasons import MISSING_FIELD
from rulekeeper.validation import reasons

MAX_ID_LENGTH = 128
DAY_SECONDS = 24 * 60 * 60

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def check_length(field: str, text: str) -> None:
    if len(text) > MAX_ID_LENGTH:
        raise reasons.TOO_LONG(field=field, limit=MAX_ID_LENGTH)


def check_id(field: str, text: str) -> None:
    if not text:
        raise MISSING_FIELD(field=field)
    check_length(field, text)
    if _CONTROL_CHARACTER.search(text):
        raise reasons.BAD_ID(field=field)


def duration_ms(field: str, duration: Duration, min_seconds: int, max_seconds: int) -> int:
    """Return a duration in milliseconds, or refuse one that is out of range."""
    length = duration.seconds * 1000 + duration.nanos // 1_000_000
    if not min_seconds * 1000 <= length <= max_seconds * 1000:
        raise reasons.BAD_DURATION(field=field, least=min_seconds, most=max_seconds)
    return length
