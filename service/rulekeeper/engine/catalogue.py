"""Turns message keys and parameters into sentences, in the caller's language."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from importlib import resources
from itertools import takewhile
from typing import Any

from rulekeeper.engine.languages import (
    MAX_HEADER_LENGTH,
    SOURCE_LANGUAGE,
    closest_language,
    preferred_languages,
)
from rulekeeper.engine.refusals import Refusal
from rulekeeper.textfiles.toml_lines import Lines
from rulekeeper.v1.game_pb2 import Event

Texts = Mapping[str, Mapping[str, str]]
"""Templates by message key, and then by lower-case language tag."""

PackOverrides = Callable[[Texts], Texts]
"""Given a pack's own texts, returns them with any published translations applied."""

PLACEHOLDER = re.compile(r"\$\{([A-Za-z]\w*)\}", re.ASCII)


def _no_overrides(pack_texts: Texts) -> Texts:
    return pack_texts


class Catalogue:
    """The message catalogue (i18n): the templates of the service and its games, by key."""

    def __init__(self) -> None:
        self.texts: dict[str, dict[str, str]] = {}
        """The bundled texts, without any published translations."""
        self.notes: dict[str, str] = {}
        """Hints for translators, by key: en.toml's comments above a message and its section."""
        self._served: dict[str, Mapping[str, str]] = {}
        self._pack_overrides: PackOverrides = _no_overrides
        self._voice_for_header = lru_cache(maxsize=256)(self._find_voice)
        self._voice_for_languages = lru_cache(maxsize=256)(self._new_voice)

    def voice(self, accept_language: str = "") -> "Voice":
        """The Voice for an `accept-language` header, or with none the English one.

        Callers with the same languages get the same one until the next `publish`, so what is
        written in it can be cached by it.
        """
        return self._voice_for_header(accept_language[:MAX_HEADER_LENGTH])

    def add_package(self, package: str, scope: str) -> None:
        """Read a package's `messages/<language>.toml` files, whose keys go under `scope`."""
        files = (resources.files(package) / "messages").iterdir()
        # English comes first, so that the keys keep its order.
        for file in sorted(files, key=lambda file: file.name.lower() != f"{SOURCE_LANGUAGE}.toml"):
            language, _, suffix = file.name.lower().rpartition(".")
            if suffix != "toml":
                continue
            document = file.read_text("utf-8-sig")
            for key, template in _templates_in(document, scope):
                self._served[key] = versions = self.texts.setdefault(key, {})
                versions[language] = template
            if language == SOURCE_LANGUAGE and "#" in document:
                self.notes.update(_notes_in(document, scope))

    def fork(self) -> "Catalogue":
        """Copy the catalogue, so that one server can publish translations without affecting it."""
        fork = Catalogue()
        fork.texts, fork.notes, fork._served = self.texts, self.notes, dict(self.texts)
        return fork

    def publish(self, texts: Texts, pack_overrides: PackOverrides) -> None:
        """Override texts from now on, including in Voices that already exist."""
        self._served.update(texts)
        self._pack_overrides = pack_overrides
        self._voice_for_header.cache_clear()
        self._voice_for_languages.cache_clear()

    def _find_voice(self, accept_language: str) -> "Voice":
        return self._voice_for_languages(preferred_languages(accept_language))

    def _new_voice(self, languages: tuple[str, ...]) -> "Voice":
        return Voice(languages, self._served, {}, self._override)

    def _override(self, pack_texts: Texts) -> Texts:
        return self._pack_overrides(pack_texts)


class Voice:
    """Translates message keys into one caller's languages, falling back key by key."""

    __slots__ = ("_override", "_pack_texts", "_texts", "languages")

    def __init__(
        self,
        languages: tuple[str, ...],
        texts: Texts,
        pack_texts: Texts,
        override: PackOverrides = _no_overrides,
    ) -> None:
        self.languages = languages
        self._texts = texts
        self._pack_texts = pack_texts
        self._override = override

    def knowing(self, pack_texts: Texts) -> "Voice":
        """Return a Voice that also translates a pack's keys."""
        if not pack_texts:
            return self
        return Voice(self.languages, self._texts, self._override(pack_texts), self._override)

    def in_english(self) -> "Voice":
        return Voice((SOURCE_LANGUAGE,), self._texts, self._pack_texts, self._override)

    def knows(self, key: str) -> bool:
        return key in self._texts or key in self._pack_texts

    def look_up(self, key: str) -> tuple[str, str]:
        """Return a key's best language and its template. An unknown key is its own template."""
        return self.choose(
            self._texts.get(key) or self._pack_texts.get(key) or {SOURCE_LANGUAGE: key}
        )

    def choose(self, versions: Mapping[str, str]) -> tuple[str, str]:
        """Return the best of a text's languages, and the text in it."""
        language = self.languages[0]
        if language not in versions:
            available = tuple(versions)
            language = closest_language(self.languages, available) or available[0]
        return language, versions[language]

    def say(self, key: str, params: Mapping[str, object] | None = None) -> str:
        """Translate a message. Parameters are inserted as they are, never read as templates."""
        template = self.look_up(key)[1]
        if not params:
            return template
        parts = PLACEHOLDER.split(template)  # text and parameters' names, in turn
        parts[1::2] = [str(params[n]) if n in params else f"${{{n}}}" for n in parts[1::2]]
        return "".join(parts)

    def say_or(self, key: str, otherwise: str) -> str:
        """Translate a message that a game need not have."""
        return self.say(key) if self.knows(key) else otherwise

    def narrate(self, event: Event) -> None:
        """Fill in an event's text and the text of its terms.

        If a parameter is empty, the message `<key>_without_<parameter>` is used where there is one.
        """
        names = {}
        for name in event.terms:
            term = event.terms[name]
            term.text = names[name] = self.say(term.key)
        params = {**event.params, **names}
        if "" not in params.values():
            event.text = self.say(event.key, params)
            return
        keys = (f"{event.key}_without_{name}" for name in sorted(params) if not params[name])
        text = self.say(next(filter(self.knows, keys), event.key), params)
        event.text = text.replace("  ", " ").strip()

    def explain(self, refusal: Refusal) -> str:
        voice = self.knowing(refusal.texts)
        names = {name: voice.say(key) for name, key in refusal.terms.items()}
        return self.say(refusal.reason.key, refusal.params | names)


def _flatten(
    path: tuple[str, ...], section: Mapping[str, Any]
) -> Iterator[tuple[tuple[str, ...], str]]:
    for name, value in section.items():
        if isinstance(value, str):
            yield (*path, name), value
        else:
            yield from _flatten((*path, name), value)


@lru_cache(maxsize=64)
def _templates_in(document: str, scope: str) -> tuple[tuple[str, str], ...]:
    messages = _flatten((scope,), tomllib.loads(document))
    return tuple((".".join(path), template) for path, template in messages)


@lru_cache(maxsize=64)
def _notes_in(document: str, scope: str) -> Mapping[str, str]:
    places, lines, notes = Lines(document), document.split("\n"), {}
    for path, _ in _flatten((), tomllib.loads(document)):
        comments: list[str] = []
        for line in sorted({places.line_of(path[: depth + 1]) for depth in range(len(path))}):
            above = takewhile(lambda text: text.startswith("#"), reversed(lines[: line - 1]))
            comments += reversed([text.strip("# ") for text in above])
        if comments:
            notes[".".join((scope, *path))] = " ".join(comments)
    return notes
