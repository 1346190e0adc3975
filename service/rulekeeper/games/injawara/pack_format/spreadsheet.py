"""Questions from a teacher's spreadsheet, one to a row."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rulekeeper.engine.packs.schema import MAX_TEXT_LENGTH
from rulekeeper.engine.packs.source import MAX_ENTRIES, PackSource
from rulekeeper.games.injawara.pack_format.questions import MAX_WRONG_OPTIONS, WrittenQuestion
from rulekeeper.textfiles.spreadsheets.faults import SheetError, SheetFault
from rulekeeper.textfiles.spreadsheets.sheet import Layout, Row, Sheet

_WRONG = tuple(f"wrong {number}" for number in range(1, MAX_WRONG_OPTIONS + 1))
_DEFAULT_HEADINGS = ("mdg", "question", "right", *_WRONG[:3], "explanation", "source")
_IN_EACH_LANGUAGE = ("question", "right", "wrong 1", "explanation")
_SYNONYMS = {
    "mdg": "mdgs goal 目標",
    "question": "問題 質問",
    "right": "rightanswer correct correctanswer answer 正解",
    "wrong": "wronganswer incorrect incorrectanswer 誤答 不正解",
    "explanation": "解説",
    "source": "出典",
}
_FIELDS = {name: field for field, names in _SYNONYMS.items() for name in (field, *names.split())}
_HEADING = re.compile(
    r"(?P<name>\D+?)[ _-]?(?P<number>[0-9]*)"
    r"(?: ?[(\[](?P<bracketed>[a-z]{2,3}(?:-[a-z0-9]{1,8})*)[)\]]|[ _-](?P<suffix>[a-z]{2}))?"
)
_MDG = re.compile(r"(?:mdg|goal|目標)? ?0*([1-8])(?:[.,]0+)?(?:e\+?0+)?")


class _Column(NamedTuple):
    field: str
    language: str = ""

    def __str__(self) -> str:
        return f"{self.field} ({self.language})" if self.language else self.field


def read_sheet(
    source: PackSource, name: str, language: str, encoding: str | None
) -> list[WrittenQuestion]:
    """Read the file that `spreadsheet` names. A heading that names no language is in `language`."""
    content = source.read_beside(["spreadsheet"], name)
    if content is None:
        return []
    layout = Layout(partial(_column_of, language=language), _DEFAULT_HEADINGS, MAX_ENTRIES)
    try:
        sheet = Sheet(content, layout, encoding)
    except SheetError as error:
        source.fault_in(name, *error.fault)
        return []
    for fault in sheet.faults:
        source.fault_in(name, *fault)
    if missing := list(_missing_headings(sheet, language)):
        for fault in missing:
            source.fault_in(name, *fault)
        return []
    if not (sheet.rows or sheet.faults):
        source.fault_in(name, "", "has no questions under its headings")
    if warning := sheet.encoding_warning():
        source.note_in(name, *warning)
    return [
        entry for row in sheet.rows if (entry := _RowReader(source, name, sheet, row).question())
    ]


def _column_of(heading: str, language: str) -> _Column | None:
    parts = _HEADING.fullmatch(heading)
    if not (parts and (field := _FIELDS.get(re.sub("[ _-]", "", parts["name"])))):
        return None
    if field == "wrong":
        field = f"wrong {parts['number'] or 1}"
    if parts["number"] and field not in _WRONG:
        return None
    if field == "mdg":
        return _Column(field)
    return _Column(field, parts["bracketed"] or parts["suffix"] or language)


def _missing_headings(sheet: Sheet[_Column], usual: str) -> Iterator[SheetFault]:
    """Each language needs the same columns, but one source will do for all."""
    texts = [column for column in sheet.columns if column.field not in ("mdg", "source")]
    fields = dict.fromkeys([*_IN_EACH_LANGUAGE, *(column.field for column in texts)])
    languages = dict.fromkeys(column.language for column in texts) or [usual]
    needed = [_Column("mdg"), *(_Column(field, each) for each in languages for field in fields)]
    if not any(column.field == "source" for column in sheet.columns):
        needed.append(_Column("source", usual))
    for column in needed:
        if column not in sheet.columns:
            heading = column.field if column.language == usual else column
            yield SheetFault(f"row {sheet.headings.number}", f"needs a column headed “{heading}”")


class _RowReader:
    def __init__(
        self, source: PackSource, name: str, sheet: Sheet[_Column], row: Row[_Column]
    ) -> None:
        self._report = partial(source.fault_in, name)
        self._sheet = sheet
        self._row = row
        self._texts: dict[str, dict[str, str]] = {}
        for (field, language), cell in row.cells.items():
            self._texts.setdefault(field, {})[language] = cell
        self._wrong = [field for field in _WRONG if field in self._texts] or [_WRONG[0]]

    def question(self) -> WrittenQuestion | None:
        """None if the row has faults, which are then reported."""
        cells, texts = self._row.cells, self._texts
        faults = [
            (self._first_column(field), "is empty")
            for field in ("mdg", "question", "right", self._wrong[0], "explanation", "source")
            if field not in texts
        ]
        faults += [
            (column, f"must be at most {MAX_TEXT_LENGTH} characters long")
            for column, cell in cells.items()
            if len(cell) > MAX_TEXT_LENGTH
        ]
        mdg_cell = cells.get(_Column("mdg"), "")
        mdg = _MDG.fullmatch(unicodedata.normalize("NFKC", mdg_cell).lower())
        if mdg_cell and not mdg:
            faults.append(
                (_Column("mdg"), f"must be a number from 1 to 8 (found “{mdg_cell[:40]}”)")
            )
        for column, message in faults:
            self._report(self._sheet.place(self._row.number, column), message)
        if faults or not mdg:
            return None
        return WrittenQuestion(
            int(mdg[1]),
            texts["question"],
            texts["right"],
            [texts[field] for field in self._wrong],
            texts["explanation"],
            texts["source"],
            self._report_fault,
        )

    def _first_column(self, field: str) -> _Column:
        return next(column for column in self._sheet.columns if column.field == field)

    def _report_fault(self, field: str | int, language: str, message: str) -> None:
        column = _Column(self._wrong[field] if isinstance(field, int) else field, language)
        self._report(self._sheet.place(self._row.number, column), message)
