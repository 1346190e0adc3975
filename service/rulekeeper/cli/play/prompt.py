"""The prompt on a real terminal, with completion word by word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.shortcuts import CompleteStyle

from rulekeeper.cli.play.keyboard import COMMANDS
from rulekeeper.cli.wording import say
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.notation import MAX_NOTATION_LENGTH, complete, words_of

_MENU_ROWS = 4


class MoveCompleter(Completer):
    """Offers the words that lead on to a legal move and, once one is begun, a command."""

    def __init__(self, legal: Sequence[str]) -> None:
        self._legal = legal

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        begun = document.get_word_before_cursor(WORD=True)
        for word in self.following(document):
            yield Completion(word, start_position=-len(begun))

    def following(self, document: Document) -> list[str]:
        text = document.text_before_cursor
        if len(text) > MAX_NOTATION_LENGTH:
            return []
        begun = document.get_word_before_cursor(WORD=True)
        prefix = text.removesuffix(begun)
        words = complete(self._legal, prefix).next_words
        if begun and not prefix.strip():
            words = list(dict.fromkeys([*words, *COMMANDS]))
        start = "".join(words_of(begun))
        return [word for word in words if word.lower().startswith(start)]


class Prompt:
    """The `Keyboard` of an interactive terminal."""

    def __init__(self, voice: Voice) -> None:
        self._voice = voice
        # Each seat has its own, or the up arrow would give away another's secret move.
        self._histories: defaultdict[int, InMemoryHistory] = defaultdict(InMemoryHistory)

    def read(self, seat: int, label: str, legal: Sequence[str]) -> str:
        completer = MoveCompleter(legal)

        def guidance() -> str:
            words = completer.following(get_app().current_buffer.document)
            if not words:
                return say(self._voice, "play.toolbar")
            return say(self._voice, "play.toolbar_words", words=" ".join(words))

        session: PromptSession[str] = PromptSession(
            [("bold", label)],
            completer=completer,
            complete_style=CompleteStyle.MULTI_COLUMN,
            reserve_space_for_menu=_MENU_ROWS,
            bottom_toolbar=guidance,
            history=self._histories[seat],
        )
        return session.prompt()

    def hand_over(self, request: str) -> None:
        PromptSession[str]([("bold", request + " ")]).prompt()
