"""The shape of every change to a table."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from rulekeeper.engine.game import SPECTATOR
from rulekeeper.tables import access
from rulekeeper.tables.callers import Caller
from rulekeeper.tables.draft import Draft
from rulekeeper.tables.table import Table


class Command(ABC):
    """A frozen dataclass of what was asked. It may be applied several times before one commits."""

    revokes_own_token: ClassVar[bool] = False
    """Whether a retry must be answered although its credential no longer works."""
    even_if_full: ClassVar[bool] = False
    """Whether it leads to a table's deletion, and so must work when the store is full."""

    @abstractmethod
    def authorize(self, table: Table, caller: Caller) -> int:
        """Refuse a caller who may not do this. Return the seat that acts, or SPECTATOR."""

    @abstractmethod
    async def apply(self, draft: Draft) -> None:
        """Change the draft, or raise a Refusal."""

    @property
    def scope(self) -> int:
        """The seat that the request names, within which its request id is unique."""
        seat: int = getattr(self, "seat", 0)
        return seat

    def fingerprint(self, table: Table) -> str:
        """Tells a retry from a different request. Its hash is stored, so it must not change."""
        return " ".join([type(self).__name__, *map(str, vars(self).values())])


@dataclass(frozen=True)
class SeatCommand(Command):
    """A command that a seat gives for itself."""

    seat: int
    """0 means the caller's own."""

    def authorize(self, table: Table, caller: Caller) -> int:
        return access.acting_seat(table, caller, self.seat)


@dataclass(frozen=True)
class Chore(Command):
    """A command that the service gives itself, and no caller can."""

    def authorize(self, table: Table, caller: Caller) -> int:
        return SPECTATOR
