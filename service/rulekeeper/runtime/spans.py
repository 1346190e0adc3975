"""Marks work for tracing. It does nothing, and imports nothing, until a tracer is installed."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext

Attributes = Mapping[str, str | int]
"""They leave the process, so they never hold a credential, a state, a move or a player's id."""

_NO_SPAN = nullcontext()


class Tracer:
    """The Null Object that is used while tracing is off."""

    def span(self, name: str, attributes: Attributes) -> AbstractContextManager[object]:
        """A child of the span that is open, or else the start of a trace."""
        return _NO_SPAN

    def root_span(self, name: str, attributes: Attributes) -> AbstractContextManager[object]:
        """The start of a trace, linked to the span that is open. It may outlast that one."""
        return _NO_SPAN


tracer = Tracer()
"""The server replaces this, so refer to it as `spans.tracer`."""
