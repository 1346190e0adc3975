"""The interface for reading people's moves, and its implementation for a pipe."""

import sys
from collections.abc import Sequence
from typing import Protocol

from rulekeeper.cli.play.screen import Screen
from rulekeeper.cli.wording import printable

COMMANDS = ("help", "rules", "hint", "moves", "board", "score", "undo", "save", "resign", "quit")


class Keyboard(Protocol):
    """A source of typed lines. Both methods raise EOFError at the end of input."""

    def read(self, seat: int, label: str, legal: Sequence[str]) -> str:
        """Ask a seat's player for one line."""

    def hand_over(self, request: str) -> None:
        """Wait until the keyboard has changed hands."""


class PipedInput:
    """Reads a script or a program, and echoes it so that the output reads as a transcript."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    def read(self, seat: int, label: str, legal: Sequence[str]) -> str:
        self._screen.write(label, end="")
        line = sys.stdin.buffer.readline()
        text = line.decode(errors="replace").strip("\ufeff").strip()
        self._screen.write(printable(text))
        if not line:
            raise EOFError
        return text

    def hand_over(self, request: str) -> None:
        """A script plays every seat, so there is nobody to wait for."""
