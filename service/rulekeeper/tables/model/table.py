"""A table and the versions in its log, as immutable values."""

from collections.abc import Callable
from functools import cached_property

from rulekeeper.engine.match import Match
from rulekeeper.storage.v1.tables_pb2 import LogEntry, TableRecord
from rulekeeper.v1.game_pb2 import GameState

StateOpener = Callable[[GameState], Match]
"""Parses any of one table's game states, with that table's pack."""


def size_in_memory(stored: TableRecord | LogEntry) -> int:
    """About how many bytes a Table or a Version takes, with its parsed game."""
    return 4000 + 8 * stored.ByteSize()


class Table:
    """A snapshot of a table as it is stored. A command makes a new one, through a `Draft`."""

    def __init__(
        self,
        data: TableRecord,
        revision: bytes | None,
        open_state: StateOpener,
        match: Match | None = None,
        *,
        is_archived: bool = False,
    ) -> None:
        self.data = data
        self.id = data.id
        self.moment = data.moment
        """The part of `data` that differs from version to version."""
        self.revision = revision
        """The compare-and-swap token, which every commit replaces. None before the first."""
        self.is_archived = is_archived
        """Whether it was read from the archive, and not from the live store."""
        self.open_state = open_state
        if match:
            self.match = match

    @cached_property
    def match(self) -> Match:
        """The game. It is parsed on first use, because listing and expiry never need it."""
        return self.open_state(self.moment.state)

    def latest_version(self) -> "Version":
        """A copy of the latest version, without the move and the events that led to it."""
        return Version(LogEntry(moment=self.moment), lambda _: self.match)


class Version:
    """One entry of a table's append-only log: the table at that point, and what led to it."""

    def __init__(
        self, entry: LogEntry, open_state: StateOpener, match: Match | None = None
    ) -> None:
        self.entry = entry
        self.moment = entry.moment
        self._open_state = open_state
        if match:
            self.match = match

    @cached_property
    def match(self) -> Match:
        return self._open_state(self.moment.state)
