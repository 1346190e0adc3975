"""Turns a PO file's bytes into lines, however an editor saved it."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from rulekeeper.textfiles.text import evident_encoding, lines_of

MAX_FILE_BYTES = 16 << 20

_COMPILED = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
_CHARSET = re.compile(rb'"Content-Type:[^"]*?charset\s*=\s*([\w.:-]{1,40})', re.IGNORECASE)
# Windows editors declare the standard, and write their own superset of it.
_SUPERSETS = {"iso8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gbk", "euc_kr": "cp949"}
_ALIASES = {"charset": "utf-8", "windows-31j": "cp932"}


class UnreadableFileError(Exception):
    """Nothing in the file can be used."""


def read_lines(file: Path) -> tuple[list[str], str]:
    """Return the lines and their encoding. A byte that it lacks is left as a lone surrogate."""
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableFileError(f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise UnreadableFileError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    if content.startswith(_COMPILED):
        raise UnreadableFileError("is a compiled MO file: use the PO file that it was made from")
    encoding = evident_encoding(content) or _declared_encoding(content)
    try:
        text = content.decode(encoding, "surrogateescape")
    except (UnicodeError, LookupError):
        raise UnreadableFileError(f"is not valid {encoding.upper()}: save it as UTF-8") from None
    # Files that were joined have a byte order mark at each seam.
    return [line.lstrip("\ufeff").strip() for line in lines_of(text)], encoding


def _declared_encoding(content: bytes) -> str:
    # Text in another charset is all but never valid UTF-8, while a header is easily left behind.
    with suppress(UnicodeDecodeError):
        if not content.decode().isascii():
            return "utf-8"
    found = _CHARSET.search(content)
    declared = found[1].decode().lower() if found else "utf-8"
    try:
        name = codecs.lookup(_ALIASES.get(declared, declared)).name
    except LookupError:
        raise UnreadableFileError(f"declares the unknown charset “{declared}”") from None
    return _SUPERSETS.get(name, name)
