"""Keeps one person's secrets from the next, when they share a screen."""

from collections.abc import Sequence

from rulekeeper.cli.play.keyboard import Keyboard
from rulekeeper.cli.play.screen import Screen
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.records.recorder import Recorder

_EVENTS_RECALLED = 8


class Curtain:
    """Knows whose eyes are on the screen, and what each person has yet to hear of.

    A game in which nobody knows more than a spectator is never interrupted.
    """

    def __init__(
        self, screen: Screen, keyboard: Keyboard, people: Sequence[int], sheet: Recorder
    ) -> None:
        self._screen = screen
        self._keyboard = keyboard
        self._shared = len(people) > 1
        self._viewer = people[0] if len(people) == 1 else SPECTATOR
        self._secret_showing = False
        self._narrated = max(0, len(sheet.events) - _EVENTS_RECALLED) if sheet.steps else 0
        self._heard = dict.fromkeys(people, self._narrated)

    def narrate(self, sheet: Recorder) -> None:
        """Report the news. On a shared screen, private news waits for its owner's turn."""
        seat = SPECTATOR if self._shared else self._viewer
        self._screen.narrate(sheet.events[self._narrated :], seat)
        self._narrated = len(sheet.events)

    def open_for(self, seat: int, sheet: Recorder) -> None:
        """Make the screen safe for a seat's view, and draw it."""
        if self._shared:
            missed = sheet.events[self._heard[seat] :]
            news = [event for event in missed if seat in event.visible_to]
            has_secret = bool(news) or self._knows_more(sheet, seat)
            if seat != self._viewer and (has_secret or self._secret_showing):
                self._screen.wipe()
                self._secret_showing = False
                self._keyboard.hand_over(self._screen.words("hand_over", seat=seat))
                news = missed
            self._screen.narrate(news, seat)
            self._secret_showing |= has_secret
            self._heard[seat] = len(sheet.events)
            self._viewer = seat
        self._screen.draw(sheet, seat)

    def note_secret_move(self) -> None:
        """What was just typed is still on the screen."""
        self._secret_showing = self._shared

    def close(self) -> bool:
        """Wipe any secret off the screen, and say whether there was one."""
        was_showing, self._secret_showing = self._secret_showing, False
        if was_showing:
            self._screen.wipe()
        return was_showing

    def rewind(self, sheet: Recorder) -> None:
        self._narrated = len(sheet.events)
        self._heard = {seat: min(heard, self._narrated) for seat, heard in self._heard.items()}

    def show_the_end(self, sheet: Recorder) -> None:
        if self.close():
            self._screen.narrate(sheet.events[self._heard[self._viewer] :], SPECTATOR)
        self._screen.draw(sheet, SPECTATOR if self._shared else self._viewer)

    def _knows_more(self, sheet: Recorder, seat: int) -> bool:
        voice = self._screen.voice
        return sheet.match.view(seat, voice) != sheet.match.view(SPECTATOR, voice)
