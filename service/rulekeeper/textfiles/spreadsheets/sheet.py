"""Reads a CSV file: detects its separator and its heading row, and validates its rows."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from rulekeeper.textfiles.spreadsheets.damage import damage_in
from rulekeeper.textfiles.spreadsheets.encodings import decode
from rulekeeper.textfiles.spreadsheets.faults import SheetError, SheetFault, cell_place
from rulekeeper.textfiles.spreadsheets.rows import RawRow, split_rows

ColumnT = TypeVar("ColumnT", bound=Hashable)

_SEPARATORS = ",;\t"
_MAX_TITLE_ROWS = 20
_MAX_HEADING_LENGTH = 60
_LINE_END = re.compile(r"\r\r?\n|[\r\x0b]")


class Layout(NamedTuple, Generic[ColumnT]):
    """The columns that a caller expects."""

    column_of: Callable[[str], ColumnT | None]
    """Recognises a heading, which is given in lower case with single spaces."""
    headings: Sequence[str]
    """The usual headings, for hints."""
    max_rows: int


class Row(NamedTuple, Generic[ColumnT]):
    number: int
    cells: dict[ColumnT, str]
    """The cells that are not empty."""


class Sheet(Generic[ColumnT]):
    """A CSV file's valid rows, and the faults of the others. Unknown columns are ignored."""

    def __init__(
        self, content: bytes, layout: Layout[ColumnT], encoding: str | None = None
    ) -> None:
        """Raise SheetError if the file cannot be decoded or has no heading row."""
        text, self._inferred = decode(content, encoding)
        text = _LINE_END.sub("\n", text.rstrip("\x1a")).replace("\xa0", " ")
        text = unicodedata.normalize("NFC", text)
        self.faults: list[SheetFault] = []
        self.columns: dict[ColumnT, int] = {}
        self._layout = layout
        self._separator, self.headings = max(self._candidates(text), key=self._headings_known)
        if self._headings_known((self._separator, self.headings)) < 2:
            raise SheetError(
                f"has no row of headings near its top. It needs: {', '.join(layout.headings)}"
            )
        self._read_headings()
        self.rows = list(self._read_rows(text))

    def place(self, row: int, column: ColumnT) -> str:
        index = self.columns[column]
        return f"{cell_place(row, index)} ({self.headings.cells[index]})"

    def encoding_warning(self) -> SheetFault | None:
        """If the encoding was inferred, quote a cell so that the author can check it."""
        for number, cells in self.rows if self._inferred else ():
            for column, cell in cells.items():
                if words := [word for word in cell.split() if not word.isascii()]:
                    return SheetFault(
                        self.place(number, column),
                        f"reads “{' '.join(words)[:40]}”, taking the file for {self._inferred};"
                        " if that is wrong, save it as “CSV UTF-8” or name its encoding",
                    )
        return None

    def _candidates(self, text: str) -> Iterator[tuple[str, RawRow]]:
        yield _SEPARATORS[0], RawRow(0, [])
        for separator in _SEPARATORS:
            # Under the wrong separator quotes may not pair up. Under the right one, the
            # same fault is met again when the rows are read.
            with suppress(SheetError):
                for raw in islice(split_rows(text, separator), _MAX_TITLE_ROWS + 1):
                    yield separator, raw

    def _headings_known(self, candidate: tuple[str, RawRow]) -> int:
        return len({self._column_of(cell) for cell in candidate[1].cells} - {None})

    def _column_of(self, heading: str) -> ColumnT | None:
        if not 0 < len(heading) <= _MAX_HEADING_LENGTH:
            return None
        return self._layout.column_of(_plain(heading))

    def _read_headings(self) -> None:
        row = self.headings.number
        for index, heading in enumerate(self.headings.cells):
            column = self._column_of(heading)
            if column is None:
                typed = heading[:_MAX_HEADING_LENGTH]
                for meant in get_close_matches(_plain(typed), self._layout.headings, 1, cutoff=0.8):
                    problem = f"“{typed}” is not a heading; did you mean “{meant}”?"
                    self.faults.append(SheetFault(cell_place(row, index), problem))
            elif self.columns.setdefault(column, index) != index:
                problem = f"“{heading}” repeats the heading at {self.place(row, column)}"
                self.faults.append(SheetFault(cell_place(row, index), problem))

    def _read_rows(self, text: str) -> Iterator[Row[ColumnT]]:
        count = 0
        for raw in split_rows(text, self._separator):
            if raw.number <= self.headings.number or raw.cells == self.headings.cells:
                continue
            count += 1
            if count > self._layout.max_rows:
                raise SheetError(f"has more than the limit of {self._layout.max_rows} rows")
            number, cells = raw
            row = Row(
                number,
                {c: cells[i] for c, i in self.columns.items() if i < len(cells) and cells[i]},
            )
            faults = [*self._alignment_faults(raw), *self._damage(row)]
            self.faults += faults
            if row.cells and not faults:
                yield row

    def _alignment_faults(self, raw: RawRow) -> Iterator[SheetFault]:
        """A stray separator shifts every later cell, so such a row cannot be trusted."""
        width = max(index for index, heading in enumerate(self.headings.cells) if heading) + 1
        name = {",": "comma", ";": "semicolon", "\t": "tab"}[self._separator]
        if beyond := [index for index, cell in enumerate(raw.cells[width:], width) if cell]:
            problem = f"has no heading; give it one, or put quotes around text that holds a {name}"
            yield SheetFault(cell_place(raw.number, beyond[0]), problem)
        elif len(raw.cells) == 1:
            problem = f"is alone in its row; delete the row, or put a {name} between its cells"
            yield SheetFault(cell_place(raw.number, 0), problem)

    def _damage(self, row: Row[ColumnT]) -> Iterator[SheetFault]:
        for column, cell in row.cells.items():
            if problem := damage_in(cell):
                yield SheetFault(self.place(row.number, column), problem)


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())
