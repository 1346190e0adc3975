"""Validates questions, from TOML or a spreadsheet, and adds them to a pack."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulekeeper.engine.packs.source import PackSource
from rulekeeper.games.injawara.components import LETTERS, MDGS
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

MIN_QUESTIONS_PER_MDG = 2
MAX_WRONG_OPTIONS = len(LETTERS) - 1

Text = Mapping[str, str]


class WrittenQuestion(NamedTuple):
    mdg: int
    question: Text
    right: Text
    wrong: Sequence[Text]
    explanation: Text
    source: Text
    report_fault: Callable[[str | int, str, str], None]
    """Reports a fault, given a field's name or an index into `wrong`, a language and a message."""


def check_questions(written: Sequence[WrittenQuestion]) -> None:
    seen = set()
    for entry in written:
        for field, language, message in _faults_of(entry):
            entry.report_fault(field, language, message)
        identity = (entry.mdg, _frozen(entry.question), _frozen(entry.right))
        if identity in seen:
            entry.report_fault("question", min(entry.question), "repeats an earlier question")
        seen.add(identity)


def mdgs_with_too_few(written: Sequence[WrittenQuestion]) -> list[int]:
    return [
        mdg for mdg in MDGS if sum(entry.mdg == mdg for entry in written) < MIN_QUESTIONS_PER_MDG
    ]


def register(written: Sequence[WrittenQuestion], source: PackSource) -> list[pb.PackQuestion]:
    """Add the questions' texts to a pack. All are secret, and no key tells what is right."""
    questions = []
    for mdg in MDGS:
        for count, entry in enumerate((entry for entry in written if entry.mdg == mdg), 1):
            name = f"{mdg}-{count}"
            options = sorted([entry.right, *entry.wrong], key=_frozen)
            texts = {
                f"question.{name}": entry.question,
                f"explanation.{name}": entry.explanation,
                f"source.{name}": entry.source,
                **{f"option.{name}.{number}": text for number, text in enumerate(options, 1)},
            }
            for key, text in texts.items():
                source.add_text(key, text, secret=True)
            right = options.index(entry.right) + 1
            questions.append(
                pb.PackQuestion(id=name, mdg=mdg, option_count=len(options), right=right)
            )
    return questions


def _faults_of(entry: WrittenQuestion) -> Iterator[tuple[str | int, str, str]]:
    options: dict[str | int, Text] = {"right": entry.right, **dict(enumerate(entry.wrong))}
    parts = {"question": entry.question, **options, "explanation": entry.explanation}
    # An option that fell back to another language would stand out from the rest.
    for language in sorted({language for text in parts.values() for language in text}):
        for field, text in parts.items():
            if language not in text:
                yield (
                    field,
                    language,
                    f"has no text in “{language}”, as other parts of the question do",
                )
        seen = set()
        for field, text in options.items():
            if words := text.get(language, "").casefold():
                if words in seen:
                    yield field, language, "is the same as another option"
                seen.add(words)


def _frozen(text: Text) -> tuple[tuple[str, str], ...]:
    return tuple(sorted(text.items()))
