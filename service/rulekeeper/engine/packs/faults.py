"""A pack's validation errors, each with its file and line."""

from collections.abc import Iterable
from typing import NamedTuple

from rulekeeper.textfiles.toml_lines import KeyPath


class Fault(NamedTuple):
    file: str
    line: int
    """Counting from 1, or 0 for the file as a whole."""
    place: str
    """A key path, or a row and a column. May be empty."""
    message: str

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}" if self.line else self.file
        text = ": ".join(part for part in (where, self.place, self.message) if part)
        # A fault quotes the file, whose control characters must not reach a terminal or a log.
        return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class PackError(Exception):
    """One or more packs cannot be used. Its text lists the faults, one to a line."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(dict.fromkeys(faults), key=lambda fault: (fault.file, fault.line))
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def spell_path(path: KeyPath) -> str:
    """Write a path as `cards[3].cost`. People count from 1."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")
