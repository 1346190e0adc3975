"""Finds a sheet's headings, and reads the rows under them by column."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from rulekeeper.textfiles.decoding import reread
from rulekeeper.textfiles.spreadsheets.alignment import first_cut, maybe_cut_in_two, misaligned_rows
from rulekeeper.textfiles.spreadsheets.cells import unescaped
from rulekeeper.textfiles.spreadsheets.csv_file import read_csv
from rulekeeper.textfiles.spreadsheets.damage import damage_in
from rulekeeper.textfiles.spreadsheets.faults import SheetError, SheetFault, cell_place
from rulekeeper.textfiles.spreadsheets.grid import MAX_ROWS, MAX_TITLE_ROWS, Grid, RawRow

ColumnT = TypeVar("ColumnT", bound=Hashable)

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"


class Layout(NamedTuple):
    """The headings that a caller expects."""

    score: Callable[[RawRow], int]
    """How much a row looks like them. 0 means not at all."""
    example: Sequence[str]


class Row(NamedTuple, Generic[ColumnT]):
    raw: RawRow
    cells: dict[ColumnT, str]
    """The cells that are not empty."""


def read_sheets(
    content: bytes, layout: Layout, encoding: str | None = None
) -> tuple[list["Sheet"], list[SheetFault]]:
    """Return a file's sheets that have headings, and a note on each other. Raises SheetError."""
    hidden: list[str] = []
    if content.startswith(_OLE):
        raise SheetError(
            "is an .xls workbook, or has a password; save it as .xlsx with no password,"
            " or as “CSV UTF-8”"
        )
    if content.startswith(_ZIP):
        # Imported here, because openpyxl is large and most processes never read a workbook.
        from rulekeeper.textfiles.spreadsheets.workbook import read_workbook

        grids, hidden = read_workbook(content)
    else:
        grids = [read_csv(content, encoding, layout.score)]

    sheets, notes = [], [SheetFault(_named(name), "is hidden, and is not used") for name in hidden]
    for grid in grids:
        headings = max(grid.rows[: MAX_TITLE_ROWS + 1], key=layout.score, default=None)
        if headings and layout.score(headings):
            sheets.append(Sheet(grid, headings))
        else:
            notes.append(SheetFault(_named(grid.name), "has no row of headings, and is not used"))
    if not sheets:
        example = ", ".join(layout.example)
        raise SheetError(f"has no row of headings near its top, such as: {example}")
    return sheets, notes


class Sheet:
    """A row of headings and the rows under it. It collects faults and notes as it is read."""

    def __init__(self, grid: Grid, headings: RawRow) -> None:
        if len(grid.rows) > MAX_ROWS:
            raise SheetError(f"has more than the limit of {MAX_ROWS} rows", _named(grid.name))
        self._grid = grid
        self.separator = grid.separator
        self.body = [
            row for row in grid.rows if row.number > headings.number and row.cells != headings.cells
        ]
        if not grid.separator:  # a workbook does not keep the empty cells of a merged heading
            width = max(len(row.cells) for row in (headings, *self.body))
            headings = headings._replace(cells=(headings.cells + [""] * width)[:width])
        self.headings = headings
        self.faults: list[SheetFault] = []
        self.notes: list[SheetFault] = []

    def place(self, row: int, column: int | None = None) -> str:
        """Such as "row 3, column B (question)"."""
        place = f"row {row}" if column is None else cell_place(row, column)
        if column is not None and row != self.headings.number and (heading := self.heading(column)):
            place += f" ({heading})"
        return f"{_named(self._grid.name)}, {place}" if self._grid.name else place

    def heading(self, column: int) -> str:
        """A column's heading, shortened to quote."""
        return " ".join("".join(self.headings.cells[column : column + 1]).split())[:40]

    def column(self, index: int) -> list[str]:
        """The cells of a column that hold anything."""
        return [cell for row in self.body for cell in row.cells[index : index + 1] if cell]

    def read(self, columns: Mapping[ColumnT, int], least: int) -> list[Row[ColumnT]]:
        """Return the sound rows. In a CSV file each needs `least` cells, empty or not."""
        used, misaligned = set(columns.values()), set()
        for number, index, problem in misaligned_rows(
            self.headings, self.body, self.separator, used, least
        ):
            self.faults.append(SheetFault(self.place(number, index), problem))
            misaligned.add(number)
        aligned = [raw for raw in self.body if raw.number not in misaligned]
        self.notes += [*self._unused_columns(aligned, used), *self._readings(aligned, used)]

        rows = []
        for raw in aligned:
            present = {c: raw.cells[i] for c, i in columns.items() if i < len(raw.cells)}
            cells = {column: text for column, cell in present.items() if (text := unescaped(cell))}
            faults = [
                SheetFault(self.place(raw.number, columns[column]), damage)
                for column, cell in cells.items()
                if (damage := damage_in(cell))
            ]
            self.faults += faults
            if cells and not faults:
                rows.append(Row(raw, cells))
        return rows

    def _unused_columns(self, rows: Sequence[RawRow], used: set[int]) -> Iterator[SheetFault]:
        seen = set(used)
        for raw in rows:
            for index, cell in enumerate(raw.cells):
                is_row_number = cell.isdecimal() and not self.heading(index)
                if cell and index not in seen and not is_row_number:
                    seen.add(index)
                    note = f"holds “{cell[:40]}”, but this column is not used"
                    yield SheetFault(self.place(raw.number, index), note)

    def _readings(self, rows: Sequence[RawRow], used: set[int]) -> Iterator[SheetFault]:
        """Quote a cell for each assumption about the text, so that the author can check it."""
        cells = [
            (raw.number, index, cell)
            for raw in rows
            for index, cell in enumerate(raw.cells)
            if index in used
        ]
        if encoding := self._grid.inferred_encoding:
            for number, index, cell in cells:
                if reading := _reading_to_verify(cell, encoding, self._grid.rival_encoding):
                    yield SheetFault(
                        self.place(number, index),
                        f"{reading}; if that is wrong, save it as .xlsx or “CSV UTF-8”,"
                        " or name its encoding",
                    )
                    break
        for raw in rows:
            if cut := first_cut(self.headings, raw, used):
                yield SheetFault(self.place(raw.number, cut - 1), maybe_cut_in_two(raw, cut))
        for number, index, cell in cells:
            if unescaped(cell) != cell:
                yield SheetFault(
                    self.place(number, index),
                    f"has HTML codes, so it reads “{unescaped(cell)[:40]}”;"
                    " to show a code itself, write &amp; for its &",
                )
                break


def _named(sheet: str) -> str:
    return f"sheet “{sheet[:40]}”" if sheet else ""


def _reading_to_verify(cell: str, encoding: str, rival: str | None) -> str | None:
    """Quote the words of a cell that another encoding would change, if it has any."""
    words = [word for word in cell.split() if not word.isascii()]
    if rival:
        words = [word for word in words if reread(word, encoding, rival) != word]
    if not words:
        return None
    quoted = " ".join(words)[:40]
    doubt = f" ({rival} fits too, and gives “{reread(quoted, encoding, rival)}”)" if rival else ""
    return f"reads “{quoted}”, taking the file for {encoding}{doubt}"
