"""Opens a record that a person named, or stops with the line at fault."""

import sys
from pathlib import Path

from rulekeeper.cli.failure import fail
from rulekeeper.cli.wording import printable, say
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.registry import Registry
from rulekeeper.records.lexer import decode
from rulekeeper.records.parser import read_record
from rulekeeper.records.record import RecordError
from rulekeeper.records.recorder import Recorder
from rulekeeper.records.replay import replay
from rulekeeper.textfiles.text import lines_of

STANDARD_INPUT = Path("-")
MAX_FILE_MIB = 4

_MAX_SHOWN_LINE_LENGTH = 160


def replay_file(file: Path, registry: Registry, voice: Voice) -> Recorder:
    text = decode(_read(file, voice))
    try:
        return replay(registry, read_record(text))
    except RecordError as error:
        line = lines_of(text)[error.line - 1].strip().replace("\t", " ")
        if len(line) > _MAX_SHOWN_LINE_LENGTH:
            line = line[:_MAX_SHOWN_LINE_LENGTH] + "…"
        why = printable(f"{file}:{error.line}: {voice.explain(error.refusal)}")
        fail(f"{why}\n  {error.line} | {printable(line)}" if line else why)


def _read(file: Path, voice: Voice) -> bytes:
    limit = MAX_FILE_MIB << 20
    try:
        if file == STANDARD_INPUT:
            content = sys.stdin.buffer.read(limit + 1)
        else:
            with file.open("rb") as stream:
                content = stream.read(limit + 1)
    except OSError as error:
        fail(say(voice, "record.unreadable", file=file, cause=error.strerror))
    if len(content) > limit:
        fail(say(voice, "record.too_large", file=file, limit=MAX_FILE_MIB))
    return content
