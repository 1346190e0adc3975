"""Turns message keys and parameters into sentences, in the caller's language."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from importlib import resources
from itertools import takewhile
from typing import Any

from rulekeeper.engine.languages import SOURCE_LANGUAGE, preferred_languages
from rulekeeper.engine.refusals import Refusal
from rulekeeper.textfiles.toml_lines import Lines
from rulekeeper.v1.game_pb2 import Event

Texts = Mapping[str, Mapping[str, str]]
"""Templates by message key, and then by lower-case language tag."""

Reviser = Callable[[Texts], Texts]
"""Given a pack's own texts, returns the texts to serve for it."""

PLACEHOLDER = re.compile(r"\$\{([A-Za-z]\w*)\}", re.ASCII)


def _unrevised(pack_texts: Texts) -> Texts:
    return pack_texts


class Catalogue:
    """Every message that the service and its games can say."""

    def __init__(self) -> None:
        self._texts: dict[str, dict[str, str]] = {}
        self._notes: dict[str, str] = {}
        self._served: dict[str, Mapping[str, str]] = {}
        self._reviser: Reviser = _unrevised
        self._voice = lru_cache(maxsize=256)(self._new_voice)

    @property
    def texts(self) -> Texts:
        """The bundled texts, whatever has been published over them."""
        return self._texts

    @property
    def notes(self) -> Mapping[str, str]:
        """Hints for translators, by key: the comments above a message and its table in en.toml."""
        return self._notes

    def add_package(self, package: str, scope: str) -> None:
        """Read a package's `messages/<language>.toml` files, whose keys go under `scope`."""
        for file in (resources.files(package) / "messages").iterdir():
            language, _, suffix = file.name.lower().rpartition(".")
            if suffix != "toml":
                continue
            document = file.read_text("utf-8-sig")
            for path, template in _flatten((scope,), tomllib.loads(document)):
                key = ".".join(path)
                self._served[key] = versions = self._texts.setdefault(key, {})
                versions[language] = template
            if language == SOURCE_LANGUAGE and "#" in document:
                self._notes.update(_notes_in(document, scope))

    def fork(self) -> "Catalogue":
        """A catalogue of the same bundled texts, in which one server can publish its own."""
        fork = Catalogue()
        fork._texts, fork._notes, fork._served = self._texts, self._notes, dict(self._texts)
        return fork

    def publish(self, texts: Texts, reviser: Reviser) -> None:
        """Serve these texts from now on, even through the voices that open streams hold."""
        self._served.update(texts)
        self._reviser = reviser

    def voice(self, accept_language: str = "") -> "Voice":
        return self._voice(accept_language)

    def _new_voice(self, accept_language: str) -> "Voice":
        return Voice(preferred_languages(accept_language), self._served, {}, self._revise)

    def _revise(self, pack_texts: Texts) -> Texts:
        return self._reviser(pack_texts)


class Voice:
    """The catalogue as one caller hears it. Each message falls back by itself."""

    __slots__ = ("_pack_texts", "_revise", "_texts", "languages")

    def __init__(
        self,
        languages: tuple[str, ...],
        texts: Texts,
        pack_texts: Texts,
        revise: Reviser = _unrevised,
    ) -> None:
        self.languages = languages
        self._texts = texts
        self._pack_texts = pack_texts
        self._revise = revise

    def knowing(self, pack_texts: Texts) -> "Voice":
        """The same voice, able to name a pack's components too."""
        if not pack_texts:
            return self
        return Voice(self.languages, self._texts, self._revise(pack_texts), self._revise)

    def in_english(self) -> "Voice":
        return Voice((SOURCE_LANGUAGE,), self._texts, self._pack_texts, self._revise)

    def look_up(self, key: str) -> tuple[str, str]:
        """Find a key's best language and its template there. An unknown key stands for itself."""
        versions = self._texts.get(key) or self._pack_texts.get(key) or {SOURCE_LANGUAGE: key}
        for language in self.languages:
            if language in versions:
                return language, versions[language]
        return next(iter(versions.items()))

    def say(self, key: str, params: Mapping[str, str] | None = None) -> str:
        """Word a message. Parameters go in as they are, and are never read as templates."""
        template = self.look_up(key)[1]
        if not params:
            return template
        pattern, names, placeholders = _compile(template)
        return pattern % tuple(map(params.get, names, placeholders))

    def narrate(self, event: Event) -> None:
        """Fill in an event's text and the text of its terms."""
        pattern, names, placeholders = _compile(self.look_up(event.key)[1])
        values = map(event.params.get, names, placeholders)
        if terms := event.terms:
            texts = {}
            for name in terms:
                term = terms[name]
                term.text = texts[name] = self.look_up(term.key)[1]
            values = map(texts.get, names, values)
        event.text = pattern % tuple(values)

    def explain(self, refusal: Refusal) -> str:
        voice = self.knowing(refusal.texts)
        names = {name: voice.say(key) for name, key in refusal.terms.items()}
        return self.say(refusal.reason.key, refusal.params | names)


@lru_cache(maxsize=4096)
def _compile(template: str) -> tuple[str, list[str], list[str]]:
    """A pattern for `%`, the names that fill it, and what stands for each if it is missing."""
    names = PLACEHOLDER.findall(template)
    pattern = PLACEHOLDER.sub("%s", template.replace("%", "%%"))
    return pattern, names, [f"${{{name}}}" for name in names]


def _flatten(
    path: tuple[str, ...], table: Mapping[str, Any]
) -> Iterator[tuple[tuple[str, ...], str]]:
    for name, value in table.items():
        if isinstance(value, str):
            yield (*path, name), value
        else:
            yield from _flatten((*path, name), value)


def _notes_in(document: str, scope: str) -> Iterator[tuple[str, str]]:
    places, lines = Lines(document), document.split("\n")
    for path, _ in _flatten((), tomllib.loads(document)):
        comments: list[str] = []
        for line in sorted({places.line_of(path[: depth + 1]) for depth in range(len(path))}):
            above = takewhile(lambda text: text.startswith("#"), reversed(lines[: line - 1]))
            comments += reversed([text.strip("# ") for text in above])
        if comments:
            yield ".".join((scope, *path)), " ".join(comments)
