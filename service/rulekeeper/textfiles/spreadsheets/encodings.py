"""Detects a file's encoding, and fails if it is ambiguous.

Detection libraries always name their best guess. Here a legacy encoding is taken only if
its reading looks like real text and the other's does not.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rulekeeper.textfiles.spreadsheets.faults import SheetError
from rulekeeper.textfiles.text import evident_encoding

ENCODINGS = {
    "utf-8": "utf-8",
    "shift-jis": "cp932",
    "euc-jp": "euc_jp",
    "euc-kr": "cp949",
    "gbk": "gb18030",
    "big5": "cp950",
    "mac-roman": "mac_roman",
    **{f"windows-{page}": f"cp{page}" for page in (874, *range(1250, 1259))},
}
"""The codec of each encoding that may be named. Spreadsheets write Microsoft's variants."""

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_KANA = re.compile("[ぁ-ヺ]")
_ODD_IN_ANY_JAPANESE = re.compile(r"[\x80-\x9f\ue000-\uf8ff]")
# Where Western text is read as Shift-JIS, a sign becomes a half-width kana, and an accent
# or a curly quote joins the next letter to make a kanji inside a word: ’s is 痴.
_ODD_WITHOUT_KANA = re.compile(
    r"[\uff61-\uff9f]|[a-z][一-龥]|[一-龥][a-z]|[A-Z0-9]痴|(?<![一-龥])[一-龥] [a-z]"
)
_ACCENTED = "À-ÖØ-öø-ÿŒœŠšŽžŸ"
_ODD_IN_WESTERN = re.compile(
    rf"[{_ACCENTED}]{{4}}"  # a word in another alphabet
    r"|[a-zà-öø-ÿ][À-ÖØ-ÞŒŠŽŸ]|[A-Z][À-ÖØ-Þ][a-z]"  # a capital inside a word
    rf"|[A-Za-z{_ACCENTED}][¡-¬¯-³µ¶¸-¿†‡•‰‹›][a-z{_ACCENTED}]"  # a sign inside a word
    r"|[ƒˆ˜¤¦¨¯¸]|‚[^A-Za-z]"  # signs that prose has no use for
    r"|[^\x00-\x7f\xa0…–—]{5}"
)


class Decoded(NamedTuple):
    text: str
    """With U+FFFD for each damaged character."""
    inferred: str | None = None
    """The encoding, if it had to be inferred from the text."""


def encoding_named(name: str) -> str:
    """Find a key of ENCODINGS, however it is spelt, or raise ValueError."""
    for encoding, codec in ENCODINGS.items():
        if _letters(name) in (_letters(encoding), _letters(codec)):
            return encoding
    raise ValueError(f"must be one of {', '.join(ENCODINGS)}")


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    """Return a file's text, or raise SheetError.

    `encoding` is a key of ENCODINGS. It counts only if the file is not Unicode, so that
    saving the file again as UTF-8 cannot garble it.
    """
    if content.startswith(_NOT_TEXT):
        raise SheetError("is a workbook, not a CSV file; save it as “CSV UTF-8”")
    evident = evident_encoding(content)
    text = content.decode(evident or "utf-8", "replace")
    damaged = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", "ignore")) - damaged
    # Text in another encoding makes valid UTF-8 by chance, but never most of the time.
    if evident or valid >= damaged * 4:
        return Decoded(text.lstrip("\ufeff"))
    if encoding:
        return Decoded(content.decode(ENCODINGS[encoding], "replace"))

    readings = list(_plausible_readings(content))
    if len(readings) != 1:
        raise _ambiguity_error(content)
    return readings[0]


def _letters(name: str) -> str:
    return re.sub("[ _-]", "", name.lower())


def _plausible_readings(content: bytes) -> Iterator[Decoded]:
    with suppress(UnicodeDecodeError):
        if _looks_japanese(japanese := content.decode("cp932")):
            yield Decoded(japanese, "shift-jis")
    with suppress(UnicodeDecodeError):
        if not _ODD_IN_WESTERN.search(western := content.decode("cp1252")):
            yield Decoded(western, "windows-1252")


def _looks_japanese(text: str) -> bool:
    if _ODD_IN_ANY_JAPANESE.search(text):
        return False
    rich_in_kana = len(_KANA.findall(text)) * 10 > len(_BEYOND_ASCII.findall(text))
    return rich_in_kana or not _ODD_WITHOUT_KANA.search(text)


def _ambiguity_error(content: bytes) -> SheetError:
    line, sample = next(
        (number, text) for number, text in enumerate(content.splitlines(), 1) if not text.isascii()
    )
    start = max(0, next(place for place, byte in enumerate(sample) if byte > 0x7F) - 10)
    japanese, western = (sample[start:].decode(c, "replace")[:30] for c in ("cp932", "cp1252"))
    return SheetError(
        f"is not Unicode, and its encoding is unclear: line {line} reads “{japanese}” as Shift-JIS"
        f" and “{western}” as Windows-1252; save it as “CSV UTF-8”, or name its encoding,"
        ' as in encoding = "shift-jis"'
    )
