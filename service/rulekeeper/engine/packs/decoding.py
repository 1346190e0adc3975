"""Reads and parses a pack's TOML, in any Unicode encoding and with any line ending."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from rulekeeper.engine.packs.faults import Fault, PackError
from rulekeeper.textfiles.text import evident_encoding, lines_of

MAX_FILE_BYTES = 2 << 20

_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_HINTS = (
    (re.compile("^```"), "remove the Markdown fence"),
    (re.compile("[“”‘’]"), 'TOML needs straight quotes (")'),
    (re.compile("[\u00a0\u3000]"), "the line has a no-break or full-width space"),
    (re.compile("[＝＂，［］｛｝０-９]"), "the line has full-width digits or punctuation"),
)


def read_bytes(file: Path) -> bytes:
    """Return a file's content, or raise PackError if it is missing, unreadable or too large."""
    try:
        if not file.is_file():
            problem = "is not a file" if file.exists() else "does not exist"
        else:
            with file.open("rb") as stream:
                content = stream.read(MAX_FILE_BYTES + 1)
            if len(content) <= MAX_FILE_BYTES:
                return content
            problem = f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    raise PackError([Fault(str(file), 0, "", problem)])


def decode(content: bytes, file: str) -> str:
    """Return the same text however it was saved, or raise PackError if it is not Unicode."""
    encoding = evident_encoding(content) or "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        problem = f"is not valid {encoding.upper()}: save the file as UTF-8"
        raise PackError([Fault(file, line, "", problem)]) from None
    return unicodedata.normalize("NFC", "\n".join(line.rstrip() for line in lines_of(text)))


def parse_toml(text: str, file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        fault = _syntax_fault(str(error), text.split("\n"), file)
    except (RecursionError, ValueError):
        fault = Fault(file, 0, "", "is nested too deeply, or has a number that is too long")
    raise PackError([fault])


def _syntax_fault(error: str, lines: list[str], file: str) -> Fault:
    place = _TOML_PLACE.search(error)
    message = "is not valid TOML: " + _TOML_PLACE.sub("", error)
    if not (place and place[1]):
        return Fault(file, len(lines), "", message + ", at the end of the file")
    line = int(place[1])
    hints = [hint for pattern, hint in _HINTS if pattern.search(lines[line - 1])]
    return Fault(file, line, f"column {place[2]}", "; ".join([message, *hints]))
