"""Reads a CSV file, under whichever separator gives it headings."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from rulekeeper.textfiles.decoding import UnclearEncodingError, decode
from rulekeeper.textfiles.spreadsheets.cells import normalized
from rulekeeper.textfiles.spreadsheets.csv_rows import split_rows
from rulekeeper.textfiles.spreadsheets.damage import line_that_spoils_utf8
from rulekeeper.textfiles.spreadsheets.faults import SheetError
from rulekeeper.textfiles.spreadsheets.grid import MAX_ROWS, MAX_TITLE_ROWS, Grid, RawRow

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab"}

_SAVE_AGAIN = "save it as .xlsx or “CSV UTF-8”"


def read_csv(content: bytes, encoding: str | None, score: Callable[[RawRow], int]) -> Grid:
    """`score` says how much a row looks like the headings. Raises SheetError."""
    try:
        text, inferred, rival = decode(content, encoding)
    except UnclearEncodingError:
        raise SheetError(
            f"is not text, or its encoding is unclear; {_SAVE_AGAIN}, or name its encoding,"
            ' as in encoding = "shift-jis"'
        ) from None
    if inferred and (line := line_that_spoils_utf8(content)):
        raise SheetError(
            f"is UTF-8, but line {line} has a character that is damaged or in another encoding;"
            f" type it again and {_SAVE_AGAIN}"
        )
    text = normalized(text.rstrip("\x1a"))

    def best_score(separator: str) -> int:
        scores = [0]
        # Under the wrong separator quotes may not pair up. Under the right one, the
        # same fault is met again when the rows are read.
        with suppress(SheetError):
            scores.extend(map(score, islice(split_rows(text, separator), MAX_TITLE_ROWS + 1)))
        return max(scores)

    scores = {separator: best_score(separator) for separator in SEPARATORS}
    separator = max(scores, key=scores.__getitem__)
    rows = list(islice(split_rows(text, separator), MAX_ROWS + 1)) if scores[separator] else []
    return Grid(rows, separator=separator, inferred_encoding=inferred, rival_encoding=rival)
