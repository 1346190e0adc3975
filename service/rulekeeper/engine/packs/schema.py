"""The parts from which a game describes its pack file, as pydantic models."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from textwrap import shorten
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, PlainValidator
from pydantic_core import ErrorDetails

from rulekeeper.engine.languages import SOURCE_LANGUAGE

MAX_ID_LENGTH = 32
MAX_TEXT_LENGTH = 2000

_ID = re.compile(r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8})*")
_ERROR_MESSAGES = {
    "missing": "is missing",
    "extra_forbidden": "is not a known key",
    "int_type": "must be a whole number, without quotes",
    "string_type": "must be text in quotes",
    "bool_type": "must be true or false",
    "list_type": "must be a list in square brackets",
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "too_short": "has {actual_length} entries, and needs at least {min_length}",
    "too_long": "may have at most {max_length} entries",
    "literal_error": "must be {expected}",
    "value_error": "{error}",
}


class TomlTable(BaseModel):
    """A TOML table. It takes no unknown key, and no value of another type."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


def is_id(word: str) -> bool:
    return len(word) <= MAX_ID_LENGTH and bool(_ID.fullmatch(word))


def _checked_id(value: str) -> str:
    if not is_id(value):
        raise ValueError(
            f"must be up to {MAX_ID_LENGTH} lower-case letters, digits and hyphens,"
            " starting with a letter"
        )
    return value


def by_language(value: object) -> dict[str, str]:
    """Read a text: a plain string, which counts as English, or a TOML table by language."""
    versions = {SOURCE_LANGUAGE: value} if isinstance(value, str) else value
    if not isinstance(versions, Mapping) or not versions:
        raise ValueError('must be text in quotes, or a table such as { en = "…", ja = "…" }')
    texts = {}
    for tag, text in versions.items():
        language = tag.lower().replace("_", "-")
        if not _LANGUAGE.fullmatch(language):
            raise ValueError(f"has “{tag[:40]}” where a language such as en or ja belongs")
        if not isinstance(text, str) or not text.strip():
            raise ValueError("must be text that is not empty")
        if len(text) > MAX_TEXT_LENGTH:
            raise ValueError(f"must be at most {MAX_TEXT_LENGTH} characters long")
        if any(unicodedata.category(c) == "Cc" and c not in "\n\t" for c in text):
            raise ValueError("must not hold control characters")
        texts[language] = text.strip()
    return texts


Id = Annotated[str, AfterValidator(_checked_id)]
"""An id that can stand as a word in a move, in a message key and in a URL."""

Text = Annotated[dict[str, str], PlainValidator(by_language)]
"""A name or a sentence, by language."""


def describe_error(error: ErrorDetails) -> str:
    """Reword a pydantic error for the person who edits the file."""
    wording = _ERROR_MESSAGES.get(error["type"])
    message = wording.format(**error.get("ctx", {})) if wording else error["msg"]
    found: Any = error["input"]
    if error["type"] in ("missing", "extra_forbidden") or not isinstance(found, str | int | float):
        return message
    if isinstance(found, str) and "\n" in found:
        return message
    return f"{message} (found {shorten(repr(found), 60, placeholder='…')})"


def suggestion(word: str, known: list[str]) -> str:
    """A hint to append to a fault about an unknown word, or nothing."""
    close = get_close_matches(word[:MAX_ID_LENGTH].lower(), known, n=1)
    return f"; did you mean “{close[0]}”?" if close else ""
