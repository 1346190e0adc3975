"""Opens a record that a person named, or stops with the line at fault."""

import sys
from pathlib import Path

from rulekeeper.cli.failure import fail
from rulekeeper.cli.wording import printable, say
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.records.reading import read_record
from rulekeeper.engine.records.record import RecordError
from rulekeeper.engine.records.replaying import replay
from rulekeeper.engine.records.scoresheet import Scoresheet
from rulekeeper.engine.records.text import decode
from rulekeeper.engine.registry import Registry
from rulekeeper.engine.text_files import lines_of

STANDARD_INPUT = Path("-")
LARGEST_FILE_MIB = 4

_LONGEST_LINE_SHOWN = 160


def replay_file(file: Path, registry: Registry, voice: Voice) -> Scoresheet:
    text = decode(_read(file, voice))
    try:
        return replay(registry, read_record(text))
    except RecordError as error:
        line = lines_of(text)[error.line - 1].strip().replace("\t", " ")
        if len(line) > _LONGEST_LINE_SHOWN:
            line = line[:_LONGEST_LINE_SHOWN] + "…"
        why = printable(f"{file}:{error.line}: {voice.explain(error.refusal)}")
        fail(f"{why}\n  {error.line} | {printable(line)}" if line else why)


def _read(file: Path, voice: Voice) -> bytes:
    limit = LARGEST_FILE_MIB << 20
    try:
        if file == STANDARD_INPUT:
            content = sys.stdin.buffer.read(limit + 1)
        else:
            with file.open("rb") as stream:
                content = stream.read(limit + 1)
    except OSError as error:
        fail(say(voice, "record.unreadable", file=file, cause=error.strerror))
    if len(content) > limit:
        fail(say(voice, "record.too_large", file=file, limit=LARGEST_FILE_MIB))
    return content
