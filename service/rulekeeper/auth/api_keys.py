"""Reads API keys from the environment and from a file.

A line of the file is some keys with commas between them, or one key and its attributes:

    KEY name=dashboard scope=read

No error quotes the file, because any word of it may be a key.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rulekeeper.auth.callers import Backend, Scope
from rulekeeper.textfiles.text import evident_encoding, lines_of

_KEY = re.compile(r"[!-~]+")
_NAME = re.compile(r"[\w.-]{1,64}")
_ATTRIBUTE = re.compile(r"(name|scope)=(.*)", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*#.*|(?<=[^,\s])\s+#.*")
_FORM = "write one key and then its attributes, as in: KEY name=dashboard scope=read"


class ApiKeyError(ValueError):
    pass


def read_key_file(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode(evident_encoding(data) or "utf-8")
    except OSError as error:
        raise ApiKeyError(f"cannot read the API keys in {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ApiKeyError(f"{path} is not a text file of API keys") from None


def parse_keys(plain_keys: Sequence[str], path: Path | None, text: str) -> list[Backend]:
    """The caller that each key stands for. `text` is the content of the file at `path`."""
    if any(map(_ATTRIBUTE.fullmatch, plain_keys)):
        raise ApiKeyError("a key can have a name or a scope only in --api-keys-file")
    listed = [_backend(key) for key in plain_keys]
    for number, line in enumerate(lines_of(text), 1):
        try:
            for backend in _backends_in(_COMMENT.sub("", line)):
                if any(each.secret == backend.secret and each != backend for each in listed):
                    raise ApiKeyError("this key is also listed with another name or scope")
                listed.append(backend)
        except ApiKeyError as error:
            raise ApiKeyError(f"{path}, line {number}: {error}") from None
    if path and not listed:
        raise ApiKeyError(f"{path} holds no API key")
    if len(set(listed)) == 1:
        return listed
    return [replace(backend, key_number=number) for number, backend in enumerate(listed, 1)]


def _backends_in(line: str) -> Iterator[Backend]:
    entries = [entry.split() for entry in line.split(",") if entry.strip()]
    for key, *attributes in entries:
        # Read as a key, a stray "scope=read" would be a password that anyone could guess.
        if _ATTRIBUTE.fullmatch(key) or (attributes and len(entries) > 1):
            raise ApiKeyError(_FORM)
        yield _backend(key, attributes)


def _backend(key: str, attributes: Sequence[str] = ()) -> Backend:
    if not _KEY.fullmatch(key):
        raise ApiKeyError("an API key must be printable ASCII, with no spaces")
    found = filter(None, map(_ATTRIBUTE.fullmatch, attributes))
    values = {each[1].lower(): each[2] for each in found}
    if len(values) < len(attributes):
        raise ApiKeyError(f"a key and a name hold no spaces: {_FORM}")
    if "name" in values and not _NAME.fullmatch(values["name"]):
        raise ApiKeyError("a name is 1 to 64 letters, digits, dots, hyphens and underscores")
    scope = values.get("scope", Scope.ALL).lower()
    if scope not in list(Scope):
        raise ApiKeyError(f"a scope is one of {', '.join(Scope)}")
    return Backend(key, key_name=values.get("name", ""), scope=Scope(scope))
