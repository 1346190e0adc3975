"""What clients were told during a run, and what the service holds after it.

Times are seconds since the epoch. Every process shares one machine's clock.
"""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rulekeeper_client import messages as m

Row = dict[str, Any]
"""A row of `rulekeeper.games`, as JSON."""


@dataclass(frozen=True)
class Span:
    start: float
    end: float

    def overlaps(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True)
class Acknowledgement:
    etag: str
    seat: int
    notation: str
    """Empty for a request or an answer about an undo."""
    wait: Span
    """From the first try to the acknowledgement."""


@dataclass(frozen=True)
class Observation:
    """One update, as a watcher received it."""

    version: int
    etag: str
    is_snapshot: bool
    stored: Span
    """The interval in which it was stored: from its creation to its arrival at the watcher."""


@dataclass(frozen=True)
class Outcome:
    """A table as it is read back at the end."""

    log: list[m.WatchTableResponse]
    export: m.ExportTableResponse
    replayed: m.GameState | None
    """What RulesService makes of the exported moves. None if it refuses one."""


@dataclass
class TableHistory:
    """What clients were told about one table."""

    id: str
    created: float = 0
    """When its creation was acknowledged."""
    acknowledgements: list[Acknowledgement] = field(default_factory=list)
    """One for each move that a client made."""
    undo_steps: list[Acknowledgement] = field(default_factory=list)
    watchers: dict[str, list[Observation]] = field(default_factory=dict)
    """What each watcher saw, by the name of its transport."""
    outcome: Outcome | None = None
    """None if the table is gone."""


@dataclass(frozen=True)
class Listing:
    """One pass through every page of ListTables."""

    start: float
    table_ids: list[str]


@dataclass
class Backup:
    """One run of `rulekeeper backup`."""

    file: Path
    taken: Span
    failure: str
    """Empty if the command succeeded."""
    files_left: list[str]
    restored: "Evidence | None" = None
    """The audit of a server on the restored stores."""


@dataclass
class Evidence:
    """All that a run recorded, and the only input of the checks."""

    tables: list[TableHistory] = field(default_factory=list)
    faults: list[Span] = field(default_factory=list)
    """Every fault, from its start to its repair."""
    outages: list[Span] = field(default_factory=list)
    """While PostgreSQL was dead or frozen, and Redis was healthy."""
    failovers: list[Span] = field(default_factory=list)
    """While each lasts, a reader may see a change that is never acknowledged."""
    mild_faults: list[Span] = field(default_factory=list)
    """The planned failovers and the losses of a Redis replica, which may only pause play."""
    pauses: list[Span] = field(default_factory=list)
    """How long each move waited that was told UNAVAILABLE."""
    traffic: dict[str, Counter[str]] = field(default_factory=dict)
    """The moves, retries, updates and resumptions of each transport."""
    listings: list[Listing] = field(default_factory=list)
    changes: dict[str, list[str]] = field(default_factory=dict)
    """By table, the etags that the feed delivered, in order."""
    backups: list[Backup] = field(default_factory=list)
    archived_under_load: int = 0
    """How many tables had left the live store when the faults stopped."""
    live_traces: dict[str, str] = field(default_factory=dict)
    """For each table that the live store still names at the end, a key that does so."""
    game_rows: list[Row] | None = None
    """None without a database."""
    profiles: list[m.Reputation] = field(default_factory=list)
    thumbs: list[m.GivenThumb] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    """The resident memory of the replica that is never killed, each second."""
    errors: list[str] = field(default_factory=list)
    """Errors in the replicas' logs, and answers that no client should have had."""

    def is_in_fault(self, span: Span) -> bool:
        return any(span.overlaps(fault) for fault in self.faults)

    def is_in_failover(self, span: Span) -> bool:
        return any(span.overlaps(failover) for failover in self.failovers)
