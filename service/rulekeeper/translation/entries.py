"""Reads and writes the translation of one string into one language."""

from collections.abc import Iterable
from typing import NamedTuple

from rulekeeper.storage.v1.translation_pb2 import TranslationRecord
from rulekeeper.store.interface import Store, Transaction
from rulekeeper.translation import keys
from rulekeeper.translation.sources import Source
from rulekeeper.v1 import translation_pb2 as pb


class Entry(NamedTuple):
    """A source string with a working copy of its stored translation."""

    language: str
    source: Source
    record: TranslationRecord
    stored: bytes | None
    """The record as it was read, which `save` compares."""

    @property
    def state(self) -> pb.TranslationState:
        if not self.record.HasField("latest"):
            bundled = self.language in self.source.bundled
            return pb.TRANSLATION_STATE_BUNDLED if bundled else pb.TRANSLATION_STATE_UNTRANSLATED
        if self.record.latest.source != self.source.text:
            return pb.TRANSLATION_STATE_STALE
        if self.record.validate_time:
            return pb.TRANSLATION_STATE_VALIDATED
        return pb.TRANSLATION_STATE_OPEN

    @property
    def text(self) -> str:
        return self.record.latest.text or self.source.bundled.get(self.language, "")

    def mentions(self, query: str) -> bool:
        wanted = query.casefold()
        return any(wanted in t.casefold() for t in (self.source.key, self.source.text, self.text))

    def save(self, transaction: Transaction) -> None:
        """Add a compare-and-swap of the record to the transaction."""
        document = keys.records(self.language)
        transaction.expect(document, self.source.key, self.stored)
        transaction.put(document, self.source.key, self.record.SerializeToString())


async def read_entry(store: Store, language: str, source: Source) -> Entry:
    [stored] = await store.read(keys.records(language), source.key)
    return _entry(language, source, stored)


async def read_entries(store: Store, language: str, sources: Iterable[Source]) -> list[Entry]:
    stored = await store.read_all(keys.records(language))
    return [_entry(language, source, stored.get(source.key)) for source in sources]


def _entry(language: str, source: Source, stored: bytes | None) -> Entry:
    return Entry(language, source, TranslationRecord.FromString(stored or b""), stored)
