"""A sheet's cells as text, whichever kind of file they came from."""

from typing import NamedTuple

MAX_COLUMNS = 16_384
MAX_ROWS = 10_000
"""Of those that hold anything. A reader stops at one more, so that its caller can tell."""
MAX_TITLE_ROWS = 20


class RawRow(NamedTuple):
    number: int
    """As a spreadsheet numbers it: from 1, counting empty rows but not line breaks in cells."""
    cells: list[str]
    cuts: tuple[int, ...] = ()
    """The cells that follow a separator which may be punctuation, as in "yes, but" or "1,000"."""


class Grid(NamedTuple):
    rows: list[RawRow]
    """Those that hold anything, with their cells trimmed."""
    name: str = ""
    """The sheet's name, in a workbook that has several."""
    separator: str = ""
    """Empty in a workbook."""
    inferred_encoding: str | None = None
    rival_encoding: str | None = None
    """Another that fits about as well."""
