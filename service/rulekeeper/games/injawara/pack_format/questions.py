"""A question as its author wrote it, and what makes one fit to be asked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulekeeper.engine.packs.source import PackSource
from rulekeeper.games.injawara.components import LETTERS, MDGS
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

MIN_QUESTIONS_PER_MDG = 2
MAX_WRONG_OPTIONS = len(LETTERS) - 1

Text = Mapping[str, str]


class Draft(NamedTuple):
    mdg: int
    question: Text
    right: Text
    wrong: Sequence[Text]
    explanation: Text
    source: Text
    blame: Callable[[str | int, str, str], None]
    """Reports a fault, given a field's name or an index into `wrong`, a language and a message."""


def check_drafts(drafts: Sequence[Draft]) -> None:
    seen = set()
    for draft in drafts:
        for field, language, message in _faults_of(draft):
            draft.blame(field, language, message)
        identity = (draft.mdg, _frozen(draft.question), _frozen(draft.right))
        if identity in seen:
            draft.blame("question", min(draft.question), "repeats an earlier question")
        seen.add(identity)


def thin_mdgs(drafts: Sequence[Draft]) -> list[int]:
    return [
        mdg for mdg in MDGS if sum(draft.mdg == mdg for draft in drafts) < MIN_QUESTIONS_PER_MDG
    ]


def register(drafts: Sequence[Draft], source: PackSource) -> list[pb.PackQuestion]:
    """Add the questions' texts to a pack. All are secret, and no key tells what is right."""
    questions = []
    for mdg in MDGS:
        for count, draft in enumerate((draft for draft in drafts if draft.mdg == mdg), 1):
            name = f"{mdg}-{count}"
            options = sorted([draft.right, *draft.wrong], key=_frozen)
            texts = {
                f"question.{name}": draft.question,
                f"explanation.{name}": draft.explanation,
                f"source.{name}": draft.source,
                **{f"option.{name}.{number}": text for number, text in enumerate(options, 1)},
            }
            for key, text in texts.items():
                source.add_text(key, text, secret=True)
            right = options.index(draft.right) + 1
            questions.append(
                pb.PackQuestion(id=name, mdg=mdg, option_count=len(options), right=right)
            )
    return questions


def _faults_of(draft: Draft) -> Iterator[tuple[str | int, str, str]]:
    options: dict[str | int, Text] = {"right": draft.right, **dict(enumerate(draft.wrong))}
    parts = {"question": draft.question, **options, "explanation": draft.explanation}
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
