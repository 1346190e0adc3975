"""What the application needs of an HTTP connection, beyond what ASGI offers."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Protocol

Header = tuple[bytes, bytes]

CLOSE: Header = (b"connection", b"close")
SCOPE_KEY = "rulekeeper.connection"


class Connection(Protocol):
    """Each request's ASGI scope has its connection, under SCOPE_KEY."""

    is_over_limit: bool
    """Whether it came when the port already had as many as it allows."""
    upgrade_offer: str
    """The request's Upgrade header, which is not among the scope's."""

    @property
    def has_room(self) -> bool:
        """Whether the peer is still there, and is reading what it is sent."""

    def wait_for_room(self) -> Awaitable[None]:
        """Wait until there is room, or the peer has gone."""

    @property
    def has_whole_request(self) -> bool:
        """Whether the request's body has all arrived."""

    def respond(self, status: int, headers: Iterable[Header], body: bytes) -> None:
        """Send a whole response in one write. The headers must be valid, and give its length."""

    def write(self, data: bytes) -> None:
        """Send bytes at once, or drop them if the peer has gone."""

    def write_body(self, data: bytes) -> None:
        """The same, for the next piece of a streamed response that has started."""

    def take_over(self, on_data: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        """Stop speaking HTTP. The connection closes when the application returns."""

    def set_reading(self, is_reading: bool) -> None:
        """Stop or resume reading from the peer, for backpressure."""
