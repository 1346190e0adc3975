"""Spells a web origin as a browser does in its Origin header."""

import re
import unicodedata
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address

MAX_PORT = 65535

_ORIGIN = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*)://"
    r"(?P<host>\[[0-9a-f:.]+\]|[^\[\]:/?#@]+)(:(?P<port>[0-9]*))?/*"
)
_HOST_NAME = re.compile(r"([a-z0-9_-]+\.)*[a-z0-9_-]+\.?")
_ENDS_IN_NUMBER = re.compile(r"(.*\.)?([0-9]+|0x[0-9a-f]*)\.?")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_SCHEMES_WITHOUT_ORIGIN = ("file", "ftp", "ws", "wss")


def canonical_origin(text: str) -> str:
    """Raise ValueError for what no browser would send. An app's own scheme is allowed."""
    found = _ORIGIN.fullmatch(text.lower())
    if not found or found["scheme"] in _SCHEMES_WITHOUT_ORIGIN:
        raise ValueError(
            f"{text}: an origin is a page's scheme and host, such as https://games.example"
        )
    scheme, port = found["scheme"], int(found["port"]) if found["port"] else None
    if port is not None and not 1 <= port <= MAX_PORT:
        raise ValueError(f"{text}: a port is from 1 to {MAX_PORT}")
    try:
        host = _canonical_host(found["host"])
    except ValueError as error:
        raise ValueError(f"{text}: {error}") from None
    return f"{scheme}://{host}" + ("" if port in (None, _DEFAULT_PORTS.get(scheme)) else f":{port}")


def _canonical_host(host: str) -> str:
    if "*" in host:
        raise ValueError("a host cannot hold a wildcard, so list each origin")
    if host.startswith("["):
        address = IPv6Address(host[1:-1])
        if address.ipv4_mapped:  # Python 3.13 writes these with dots, and browsers do not
            high, low = divmod(int(address.ipv4_mapped), 1 << 16)
            return f"[::ffff:{high:x}:{low:x}]"
        return f"[{address}]"
    if not host.isascii():
        host = _punycode(host)
    if _ENDS_IN_NUMBER.fullmatch(host):
        return str(IPv4Address(host))
    if not _HOST_NAME.fullmatch(host):
        raise ValueError("that is not a host name")
    return host


def _punycode(host: str) -> str:
    """Python has IDNA 2003, which rewrites some letters, such as ß, that browsers keep."""
    with suppress(UnicodeError):
        encoded = host.encode("idna")
        if encoded.decode("idna") == unicodedata.normalize("NFC", host):
            return encoded.decode()
    raise ValueError("write this host in its ASCII form, with xn--")
