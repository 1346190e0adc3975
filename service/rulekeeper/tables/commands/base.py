"""The base classes of commands. Every change to a table is one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from rulekeeper.auth.callers import Caller
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.registry import Registry
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.table import Table


class Command(ABC):
    """One request to change a table, as in the Command pattern.

    `CommandExecutor` applies it again after each conflict, so it may touch only its draft.
    """

    stored_name: ClassVar[str]
    """Its name in fingerprints. Neither this nor the order of its fields may ever change."""
    answers_retry_without_access: ClassVar[bool] = False
    """Whether a retry must be answered although its credential no longer works."""
    even_if_full: ClassVar[bool] = False
    """Whether it leads to a table's deletion, and so must work when the store is full."""
    forfeit_grace_ms: ClassVar[int] = 0
    """How long ago a clock must have run out, for this command to forfeit its seat."""
    takes_other_tables_tokens: ClassVar[bool] = False
    """Whether its caller's credential has been checked at another table."""

    def blank_table(self, registry: Registry, table_id: str, caller: Caller) -> Table:
        """The table to start from if there is none yet. Most commands need one to exist."""
        raise reasons.UNKNOWN_TABLE(table=table_id)

    @abstractmethod
    def authorize(self, table: Table, caller: Caller) -> int:
        """Refuse a caller who may not do this. Return the seat that acts, or SPECTATOR."""

    @abstractmethod
    async def apply(self, draft: Draft) -> None:
        """Change the draft, or raise a Refusal."""

    @property
    def named_seat(self) -> int:
        """The seat that the request names. A backend's request ids are unique within it."""
        seat: int = getattr(self, "seat", 0)
        return seat

    def fingerprint(self, table: Table) -> str:
        """Tells a retry from another request with the same id. Its hash is stored."""
        return " ".join([self.stored_name, *map(str, vars(self).values())])


@dataclass(frozen=True)
class SeatCommand(Command):
    """A command that a seat gives for itself."""

    seat: int
    """0 means the caller's own."""

    def authorize(self, table: Table, caller: Caller) -> int:
        return permissions.acting_seat(table, caller, self.seat)


@dataclass(frozen=True)
class SystemCommand(Command):
    """A command that only a background job gives. It has no request id."""

    def authorize(self, table: Table, caller: Caller) -> int:
        return SPECTATOR
