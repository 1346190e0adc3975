"""Keeps one person's secrets from the next, when they share a screen."""

from collections.abc import Sequence

from rulekeeper.cli.play.keyboard import Keyboard
from rulekeeper.cli.play.screen import Screen
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.records.recorder import Recorder

_EVENTS_SHOWN_ON_RESUME = 8


class Hotseat:
    """Tracks which seat's view is on the screen, and which events each seat has been shown.

    Between seats it clears the screen and waits for the next person, but only if a secret is or
    would be visible.
    """

    def __init__(
        self, screen: Screen, keyboard: Keyboard, people: Sequence[int], recorder: Recorder
    ) -> None:
        self._screen = screen
        self._keyboard = keyboard
        self._shared = len(people) > 1
        self._viewer = people[0] if len(people) == 1 else SPECTATOR
        self._secret_showing = False
        self._narrated = (
            max(0, len(recorder.events) - _EVENTS_SHOWN_ON_RESUME) if recorder.steps else 0
        )
        self._seen = dict.fromkeys(people, self._narrated)

    def narrate(self, recorder: Recorder) -> None:
        """Print new events. On a shared screen, a private one waits for its owner's turn."""
        seat = SPECTATOR if self._shared else self._viewer
        self._screen.narrate(recorder.events[self._narrated :], seat)
        self._narrated = len(recorder.events)

    def switch_to(self, seat: int, recorder: Recorder) -> None:
        """Make the screen safe for a seat's view, and draw it."""
        if self._shared:
            missed = recorder.events[self._seen[seat] :]
            events = [event for event in missed if seat in event.visible_to]
            has_secret = bool(events) or self._knows_more(recorder, seat)
            if seat != self._viewer and (has_secret or self._secret_showing):
                self._screen.wipe()
                self._secret_showing = False
                self._keyboard.hand_over(self._screen.words("hand_over", seat=seat))
                events = missed
            self._screen.narrate(events, seat)
            self._secret_showing |= has_secret
            self._seen[seat] = len(recorder.events)
            self._viewer = seat
        self._screen.draw(recorder, seat)

    def note_secret_move(self) -> None:
        """Note that a secret move was just typed, and so is still on the screen."""
        self._secret_showing = self._shared

    def hide_secrets(self) -> bool:
        """Wipe any secret off the screen, and say whether there was one."""
        was_showing, self._secret_showing = self._secret_showing, False
        if was_showing:
            self._screen.wipe()
        return was_showing

    def rewind(self, recorder: Recorder) -> None:
        self._narrated = len(recorder.events)
        self._seen = {seat: min(seen, self._narrated) for seat, seen in self._seen.items()}

    def show_the_end(self, recorder: Recorder) -> None:
        if self.hide_secrets():
            self._screen.narrate(recorder.events[self._seen[self._viewer] :], SPECTATOR)
        self._screen.draw(recorder, SPECTATOR if self._shared else self._viewer)

    def _knows_more(self, recorder: Recorder, seat: int) -> bool:
        voice = self._screen.voice
        return recorder.match.view(seat, voice) != recorder.match.view(SPECTATOR, voice)
