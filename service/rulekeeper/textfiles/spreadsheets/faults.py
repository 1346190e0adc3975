"""A spreadsheet's validation errors, each with its row and column."""

from string import ascii_uppercase
from typing import NamedTuple


class SheetFault(NamedTuple):
    place: str
    """Such as "row 3, column B". Empty for the file as a whole."""
    message: str


class SheetError(Exception):
    """The file cannot be read any further."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message, place)
        self.fault = SheetFault(place, message)


def cell_place(row: int, column: int) -> str:
    """Name a cell by its row, counting from 1, and its column, counting from 0."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, len(ascii_uppercase))
        letters, column = ascii_uppercase[letter] + letters, column - 1
    return f"row {row}, column {letters}"
