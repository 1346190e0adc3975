"""The strings that frontends register for themselves."""

import re
from collections.abc import Iterator, Sequence

from rulekeeper.engine.languages import SOURCE_LANGUAGE
from rulekeeper.storage.v1.translation_pb2 import FrontendRecord, FrontendText
from rulekeeper.translation import limits, reasons
from rulekeeper.translation.sources import Source
from rulekeeper.v1.translation_pb2 import FrontendString

MAX_STRINGS = 5000
MAX_FRONTEND_NAME_LENGTH = 32
MAX_STRING_NAME_LENGTH = 80

_FRONTEND_NAME = re.compile(f"[a-z0-9_-]{{1,{MAX_FRONTEND_NAME_LENGTH}}}")
_STRING_NAME = re.compile(f"[A-Za-z0-9_.-]{{1,{MAX_STRING_NAME_LENGTH}}}")


def module_of(frontend: str) -> str:
    return f"frontend.{frontend}"


def frontend_record(frontend: str, strings: Sequence[FrontendString]) -> FrontendRecord:
    if not _FRONTEND_NAME.fullmatch(frontend):
        raise reasons.BAD_FRONTEND_NAME(name=frontend, limit=MAX_FRONTEND_NAME_LENGTH)
    if len(strings) > MAX_STRINGS:
        raise reasons.TOO_MANY_STRINGS(limit=MAX_STRINGS)
    texts: dict[str, FrontendText] = {}
    for string in strings:
        name = string.name
        if not _STRING_NAME.fullmatch(name):
            raise reasons.BAD_STRING_NAME(name=name, limit=MAX_STRING_NAME_LENGTH)
        if name in texts:
            raise reasons.STRING_NAMED_TWICE(name=name)
        texts[name] = FrontendText(
            name=name,
            source=limits.required_text(f"{name}: source", string.source, limits.MAX_SOURCE_LENGTH),
            context=limits.plain_text(f"{name}: context", string.context, limits.MAX_REMARK_LENGTH),
        )
    return FrontendRecord(texts=[texts[name] for name in sorted(texts)])


def frontend_sources(frontend: str, record: FrontendRecord) -> Iterator[Source]:
    module = module_of(frontend)
    for text in record.texts:
        context = text.context or f"Part of the frontend “{frontend}”."
        yield Source(f"{module}.{text.name}", module, {SOURCE_LANGUAGE: text.source}, context)
