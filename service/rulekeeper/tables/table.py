"""A table and the versions in its log, as they are held in memory. Neither is ever changed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.match import Match
from rulekeeper.storage.v1.tables_pb2 import LogEntry, TableRecord
from rulekeeper.store.interface import Key, shard_of
from rulekeeper.v1.game_pb2 import GameState

StateOpener = Callable[[GameState], Match]
"""Opens any of one table's states, with that table's pack."""


def key_of(table_id: str) -> Key:
    return Key(shard_of(table_id), f"table:{table_id}")


@dataclass(slots=True)
class Constants:
    """What holds for a table's whole life, and so is handed on from each commit to the next."""

    key: Key
    open_state: StateOpener
    heading: bytes = b""
    """Its share of every summary, once `summaries` has encoded that."""


class Table:
    def __init__(
        self,
        record: TableRecord,
        revision: bytes | None,
        constants: Constants,
        match: Match | None = None,
    ) -> None:
        self.record = record
        self.id = record.id
        self.moment = record.moment
        self.revision = revision
        """Differs after every commit, even one that makes no version. None before the first."""
        self.constants = constants
        self.due_entries: dict[str, str] | None = None
        """Where it is filed, once `indexes` has worked that out."""
        if match:
            self.match = match

    @cached_property
    def match(self) -> Match:
        return self.constants.open_state(self.moment.state)

    def snapshot(self) -> "Version":
        """A copy of the latest version, without what led to it."""
        return Version(LogEntry(moment=self.moment), lambda _: self.match)


class Version:
    def __init__(
        self, entry: LogEntry, open_state: StateOpener, match: Match | None = None
    ) -> None:
        self.entry = entry
        self.moment = entry.moment
        self.showings: dict[Voice, Any] = {}
        """How it has been shown, for the next viewer to share. Only `presenting` uses it."""
        self._open_state = open_state
        if match:
            self.match = match

    @cached_property
    def match(self) -> Match:
        return self._open_state(self.moment.state)
