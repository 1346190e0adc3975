"""Decides which text is served: a published translation, or else the bundled one."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

from rulekeeper.engine.catalogue import Texts, Voice
from rulekeeper.engine.languages import fallback_chain, preferred_languages
from rulekeeper.storage.v1.translation_pb2 import PublishedLanguage, PublishedText
from rulekeeper.translation import markup, reasons
from rulekeeper.translation.sources import Source, source_language

_OPTION = re.compile(r"(.+)\.\d+")


class CatalogueExport(NamedTuple):
    """Every text of a module in one language, for a client to cache by its etag."""

    texts: Mapping[str, str]
    etag: str


class Snapshot:
    """An immutable view of the source strings and their published translations."""

    def __init__(
        self, sources: Iterable[Source], languages: Mapping[str, PublishedLanguage]
    ) -> None:
        self._sources = {source.key: source for source in sorted(sources, key=lambda s: s.key)}
        self._published: dict[str, dict[str, PublishedText]] = {}
        for language in sorted(languages):
            for text in languages[language].texts:
                self._published.setdefault(text.key, {})[language] = text
        self.texts = self.overlay({key: source.bundled for key, source in self._sources.items()})
        self._coverage = Counter(
            frozenset(self.texts[key]) for key, source in self._sources.items() if not source.secret
        )
        """How many strings are served in each set of languages. Players see it, so no secrets."""

    def find(self, key: str) -> Source | None:
        return self._sources.get(key)

    def source(self, key: str, *, secrets: bool) -> Source:
        source = self.find(key)
        if source is None or (source.secret and not secrets):
            raise reasons.UNKNOWN_STRING(key=key)
        return source

    def sources(self, module: str = "", *, secrets: bool) -> list[Source]:
        found = [s for s in self._sources.values() if (secrets or not s.secret) and s.is_in(module)]
        if not found:
            raise reasons.UNKNOWN_MODULE(module=module)
        return found

    @property
    def languages(self) -> list[str]:
        return sorted({language for languages in self._coverage for language in languages})

    def percent(self, language: str) -> int:
        tags = fallback_chain(language)
        covered = sum(count for found, count in self._coverage.items() if found.intersection(tags))
        return 100 * covered // self._coverage.total()

    def export(self, language: str, module: str) -> CatalogueExport:
        """Backends pass a catalogue on to players, so it holds no secrets, whoever asks."""
        voice = Voice(preferred_languages(language), self.texts, {})
        texts = {s.key: voice.say(s.key) for s in self.sources(module, secrets=False)}
        return CatalogueExport(texts, sha256(json.dumps(texts).encode()).hexdigest()[:32])

    def overlay(self, bundled: Texts) -> Texts:
        """The texts to serve: the bundled ones, with the published translations that fit them."""
        if not self._published:
            return bundled
        served = dict(bundled)
        for key in bundled.keys() & self._published.keys():
            served[key] = {**bundled[key], **_servable(self._published[key], bundled[key])}
        for options in self._options_in(bundled):
            _withhold_incomplete_options(options, served, bundled)
        return served

    def _options_in(self, bundled: Texts) -> list[list[str]]:
        """Secret texts whose keys differ only in a last number are one question's options."""
        groups = defaultdict(list)
        for key in bundled:
            if found := _OPTION.fullmatch(key):
                groups[found[1]].append(key)
        return [
            group
            for group in groups.values()
            if any(text.secret for key in group for text in self._published.get(key, {}).values())
        ]


def _servable(published: Mapping[str, PublishedText], bundled: Mapping[str, str]) -> dict[str, str]:
    """A stale translation is better than none, unless it could mislead.

    It gives way to bundled text, which was written for the present source. A stale secret is
    never served, since its key may now belong to another option, or another question.
    """
    source = bundled[source_language(bundled)]
    return {
        language: text.text
        for language, text in published.items()
        if text.source == source
        or (not text.secret and language not in bundled and markup.fits(source, text.text))
    }


def _withhold_incomplete_options(
    options: list[str], served: dict[str, Mapping[str, str]], bundled: Texts
) -> None:
    """Withhold a language's options until all of them are there, and no two are the same.

    One option in another language would stand out, and may well be the right one.
    """
    for language in {language for key in options for language in served[key]}:
        different = {served[key].get(language, "").strip().casefold() for key in options} - {""}
        if len(different) < len(options):
            for key in options:
                others = {tag: text for tag, text in served[key].items() if tag != language}
                served[key] = {**bundled[key], **others}
