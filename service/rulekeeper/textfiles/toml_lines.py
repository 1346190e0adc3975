"""Finds the line on which each value of a TOML document starts, which tomllib does not tell."""

import re
import tomllib
from collections.abc import Iterator, Sequence

KeyPath = Sequence[str | int]
"""The path to a value in a TOML file: keys, and array indexes from 0."""

_Path = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^\\"])*"'''
    r"""|'''.*?'{3,5}|'[^']*'"""
    r"""|#[^\n]*|[\[\]{},=\n]|[^\[\]{},=\n"'#]+""",
    re.DOTALL,
)


class Lines:
    """Maps key paths to line numbers, in a document that is known to be valid TOML."""

    def __init__(self, text: str) -> None:
        self._starts: dict[_Path, int] = {}
        self._lengths: dict[_Path, int] = {}
        self._line = 1
        self._tokens = self._scan(text)
        toml_table: _Path = ()
        for token in self._tokens:
            if token == "[":
                toml_table = self._header()
            elif token != "\n":
                self._pair(toml_table, token)

    def line_of(self, path: KeyPath) -> int:
        """The line of a value or, if it is missing, of the nearest TOML table around it. Or 0."""
        steps = tuple(path)
        while steps and steps not in self._starts:
            steps = steps[:-1]
        return self._starts.get(steps, 0)

    def _scan(self, text: str) -> Iterator[str]:
        for token in _TOKEN.findall(text):
            if token == "\n" or (token.strip() and not token.startswith("#")):
                yield token
            self._line += token.count("\n")

    def _header(self) -> _Path:
        first = next(self._tokens)
        is_array = first == "["
        keys = self._keys("" if is_array else first, "]")
        path: _Path = ()
        for key in keys:
            if path in self._lengths:
                path += (self._lengths[path] - 1,)
            path = self._note((*path, key))
        if is_array:
            next(self._tokens)
            self._lengths[path] = self._lengths.get(path, 0) + 1
            path = self._note((*path, self._lengths[path] - 1))
        return path

    def _pair(self, path: _Path, first: str) -> None:
        for key in self._keys(first, "="):
            path = self._note((*path, key))
        self._value(path, next(self._tokens))

    def _value(self, path: _Path, first: str) -> None:
        if first not in ("[", "{"):
            return
        count = 0
        while (token := next(self._tokens)) not in ("]", "}"):
            if token in (",", "\n"):
                continue
            if first == "{":
                self._pair(path, token)
            else:
                self._value(self._note((*path, count)), token)
                count += 1

    def _keys(self, written: str, end: str) -> list[str]:
        while (token := next(self._tokens)) != end:
            written += token
        keys = []
        toml_table = tomllib.loads(written + "= {}")
        while toml_table:
            [(key, toml_table)] = toml_table.items()
            keys.append(key)
        return keys

    def _note(self, path: _Path) -> _Path:
        self._starts.setdefault(path, self._line)
        return path
