"""Limits on the work that a bot's search may do."""

import time
from typing import NamedTuple

STEPS_PER_EFFORT = 1000
DEFAULT_EFFORT = 200
MAX_EFFORT = 2000
"""The most that a server gives one search."""


class Budget(NamedTuple):
    """A search stops at whichever limit it reaches first."""

    effort: int = DEFAULT_EFFORT
    """Work, which a game counts in steps. One unit takes about a millisecond of one core."""
    cpu_seconds: float | None = None
    """Processor time. A search that this cuts short cannot be repeated exactly."""


class OutOfBudgetError(Exception):
    """Unwinds a search, which then answers with the best move that it has found."""


class Meter:
    """Counts a search's work against its Budget, so that the game itself reads no clock."""

    __slots__ = ("_deadline", "_next_clock_check", "steps_left")

    def __init__(self, budget: Budget) -> None:
        self.steps_left = budget.effort * STEPS_PER_EFFORT
        seconds = budget.cpu_seconds
        self._deadline = None if seconds is None else time.thread_time() + seconds
        self._next_clock_check = self.steps_left

    def spend(self, steps: int) -> None:
        """Count work, at about one step a microsecond. Raises OutOfBudgetError at the limit."""
        self.steps_left -= steps
        if self._deadline is not None and self.steps_left <= self._next_clock_check:
            self._next_clock_check = self.steps_left - STEPS_PER_EFFORT
            if time.thread_time() >= self._deadline:
                self.steps_left = -1
        if self.steps_left < 0:
            raise OutOfBudgetError
