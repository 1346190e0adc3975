"""Opens the server's listening sockets."""

import errno
import resource
import socket
from typing import NamedTuple

_OTHER_FILES = 768
"""For the stores, the bots, the metrics port, and connections that are being refused."""


class StartupError(Exception):
    """The server cannot start. The message is one line, for the operator."""


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def reachable(self) -> "Address":
        """An address that a client on this machine can dial."""
        return self._replace(host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host))


def connections_allowed(wanted: int) -> int:
    """How many connections each port may have. Raises the limit on open files to fit, if it can."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = 2 * wanted + _OTHER_FILES
    files = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max((files - _OTHER_FILES) // 2, 1)


def listen_on(address: Address, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        return socket.create_server(
            address, family=family, backlog=2048, dualstack_ipv6=address.host == "::"
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartupError(f"{address} is already in use: choose another {flag}") from None
        cause = str(error.strerror).partition(" (")[0]
        raise StartupError(f"cannot listen on {address}: {cause}") from None
    except (TypeError, ValueError):
        raise StartupError(f"cannot listen on {address}: not an address") from None
