"""Turns the bytes of a file that may be in a legacy encoding into text, with chardet."""

import re
from codecs import BOM_UTF8
from typing import NamedTuple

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

_CLOSE_CALL, _CLEAR_LEAD = 0.02, 0.04
"""Leads in chardet's confidence over Windows-1252, which a few foreign names can fall behind.

Up to the first, Windows-1252 is taken. Between the two, the file is refused.
"""
_FEW_WORDS_BYTES = 14
"""From 16 bytes up, chardet expects a variety of kanji."""
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_BY_CHARDET_NAME = {codec: name for name, codec in ENCODINGS.items()} | {
    "euc_jis_2004": "euc-jp",
    "big5hkscs": "big5",
    "mac-roman": "mac-roman",
}


class UnclearEncodingError(Exception):
    """No encoding fits the file, or more than one does."""


class Decoded(NamedTuple):
    text: str
    """With U+FFFD for each damaged character."""
    inferred: str | None = None
    """The encoding, if it had to be inferred from the text."""
    rival: str | None = None
    """An encoding that fits about as well, and gives another text."""


def encoding_named(name: str) -> str:
    """Find a key of ENCODINGS, however it is spelt, or raise ValueError."""
    for encoding, codec in ENCODINGS.items():
        if _letters(name) in (_letters(encoding), _letters(codec)):
            return encoding
    raise ValueError(f"must be one of {', '.join(ENCODINGS)}")


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    """Return a file's text, or raise UnclearEncodingError.

    `encoding` is a key of ENCODINGS. It counts only if the file is not Unicode, so that
    saving the file again as UTF-8 cannot garble it.
    """
    # The bundled sheet has a byte order mark, which spares a server loading chardet.
    confidence = {"utf-8": 1.0} if content.startswith(BOM_UTF8) else _detect(content)
    best = next(iter(confidence), None)
    if best in _UNICODE:
        return Decoded(content.decode(best, "replace").lstrip("\ufeff"))
    if encoding:
        return Decoded(_read(content, encoding))
    if best is None:
        raise UnclearEncodingError
    # chardet misses Shift-JIS that is all kana, or is among much English, but not in a few words.
    words = b" ".join(word for word in re.split(rb'[\s,;"]', content) if not word.isascii())
    if next(iter(_detect(words[:_FEW_WORDS_BYTES])), None) == "shift-jis":
        return Decoded(_read(content, "shift-jis"), "shift-jis")

    text, western = _read(content, best), _read(content, "windows-1252")
    lead = confidence[best] - confidence.get("windows-1252", -1)
    if lead <= _CLOSE_CALL:
        return Decoded(western, "windows-1252", best if text != western else None)
    if lead < _CLEAR_LEAD and text != western:
        raise UnclearEncodingError
    return Decoded(text, best)


def reread(text: str, encoding: str, other: str) -> str:
    """What a text that was read in one encoding would have been in the other."""
    return _read(text.encode(ENCODINGS[encoding], "replace"), other)


def _read(content: bytes, encoding: str) -> str:
    return content.decode(ENCODINGS[encoding], "replace")


def _detect(content: bytes) -> dict[str, float]:
    """chardet's confidence in each encoding that fits, highest first."""
    import chardet

    guesses = chardet.detect_all(
        content.rstrip(b"\x1a"),  # DOS's end-of-file mark would make it binary
        ignore_threshold=True,
        max_bytes=len(content) + 1,
        include_encodings=[*_UNICODE, *_BY_CHARDET_NAME],
        no_match_encoding=None,
        compat_names=False,
    )
    return {
        _BY_CHARDET_NAME.get(name, name): guess["confidence"]
        for guess in guesses
        if (name := guess["encoding"])
    }


def _letters(name: str) -> str:
    return re.sub("[ _-]", "", name.lower())
