"""Writes messages, events and boards to the terminal."""

from collections.abc import Iterable

from rich.style import Style
from rich.text import Text

from rulekeeper.cli.wording import open_console, printable, say
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.styled import Span
from rulekeeper.engine.pictures import PictureContext, draw_text
from rulekeeper.engine.turn import told_to
from rulekeeper.records.recorder import Recorder
from rulekeeper.v1.game_pb2 import Event, Status

_ERASE_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"


class Screen:
    def __init__(self, voice: Voice) -> None:
        self.voice = voice
        self.console = open_console()

    @property
    def is_terminal(self) -> bool:
        return self.console.file.isatty()

    def write(self, text: str = "", style: str = "", end: str = "\n") -> None:
        self.console.print(Text(text, style), end=end, soft_wrap=not self.is_terminal)

    def tell(self, key: str, /, **params: object) -> None:
        """Wrapping is left to the terminal, so that a move or a command can be copied whole."""
        self.console.print(Text(self.words(key, **params)), soft_wrap=True)

    def warn(self, text: str) -> None:
        self.write(printable(text), "bold red")

    def words(self, key: str, /, **params: object) -> str:
        return say(self.voice, f"play.{key}", **params)

    def narrate(self, events: Iterable[Event], seat: int) -> None:
        """Print the events that a seat, or a spectator, may see."""
        for event in told_to(seat, events):
            self.voice.narrate(event)
            self.write(printable(event.text), "italic" if event.visible_to else "")

    def draw(self, recorder: Recorder, seat: int) -> None:
        status = Status()
        recorder.write_status(status, self.voice)
        names = {**recorder.header.bots, **recorder.header.player_ids}
        absences = dict.fromkeys(recorder.forfeited, self.words("absent"))
        context = PictureContext(names, status, absences=absences)
        self.write()
        for line in draw_text(recorder.match, seat, self.voice, context).lines:
            row = Text.assemble(*((span.text, _style(span)) for span in line))
            self.console.print(row, soft_wrap=True)
        self.write()

    def wipe(self) -> None:
        if self.is_terminal:
            self.console.file.write(_ERASE_SCREEN_AND_SCROLLBACK)
            self.console.file.flush()


def _style(span: Span) -> Style:
    return Style(color=span.colour, bgcolor=span.background, bold=span.bold, dim=span.dim)
