"""Page sizes and page tokens."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from zlib import crc32

from rulekeeper.api import reasons
from rulekeeper.validation.reasons import BAD_VALUE

_MAX_TOKEN_LENGTH = 256


def page_size(asked: int, default: int, most: int) -> int:
    if asked < 0:
        raise BAD_VALUE(field="page_size", value=asked)
    return min(asked or default, most)


def page_token(position: str, query: str) -> str:
    """Encode a position in a list, with a checksum that ties it to the query."""
    return urlsafe_b64encode(f"{_check(position, query)}{position}".encode()).decode().rstrip("=")


def position_in(token: str, query: str) -> str:
    """Decode a token. No token gives "", the start."""
    if not token:
        return ""
    try:
        text = urlsafe_b64decode(token[:_MAX_TOKEN_LENGTH] + "==").decode("ascii")
    except ValueError:
        raise reasons.BAD_PAGE_TOKEN() from None
    check, position = text[:8], text[8:]
    if check != _check(position, query):
        raise reasons.BAD_PAGE_TOKEN()
    return position


def number_in(token: str, query: str) -> int:
    """Decode a token whose position is a number. No token gives 0."""
    position = position_in(token, query) or "0"
    if not position.isdecimal():
        raise reasons.BAD_PAGE_TOKEN()
    return int(position)


def _check(position: str, query: str) -> str:
    return f"{crc32(f'{position} {query}'.encode()):08x}"
