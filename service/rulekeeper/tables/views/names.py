"""Words a table's events with the names of those who sit at it.

A game's messages speak of "seat ${seat}", so that they also work without a table, and a new game
needs no second set. Here those words give way to a name. That is only safe in the languages whose
grammar we know, so in any other the name follows the number, in brackets.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from rulekeeper.engine.catalogue import PLACEHOLDER, Voice
from rulekeeper.storage.v1.tables_pb2 import Roster
from rulekeeper.v1.game_pb2 import Event, TextPart

_WORDS_FOR_A_SEAT = {
    "en": re.compile(r"\b[Ss]eat \$\{seat\}"),
    "ja": re.compile(r"席\$\{seat\}"),
}
_REWORDED = {
    "table.event.stand_in": "table.named.stand_in",
    "table.event.undo_requested": "table.named.undo_requested",
    "table.event.undone": "table.named.undone",
    "engine.event.shared_win": "table.named.shared_win",
}
_BOT_JOINED = "table.event.bot_joined"
_NAME = "name"


class SeatNames:
    """What one version's seats are called, in one language."""

    def __init__(self, roster: Roster, bots: Mapping[int, str], voice: Voice) -> None:
        self._roster = roster
        self._voice = voice
        self.by_seat = {seat: name for seat, name in enumerate(roster.player_ids[:], 1) if name}
        """A seat with no display name, player or bot is left out."""
        for seat in bots:
            self.by_seat[seat] = voice.say("table.picture.bot", {"bot": bots[seat]})
        if roster.display_names:
            self.by_seat.update(roster.display_names)

    def narrated(self, stored: Event) -> Event:
        """A copy of an event, with its text."""
        event = Event()
        event.CopyFrom(stored)
        self._voice.narrate(event)
        if event.key.startswith("table.") and "player" in event.params:
            self._name_the_player(event)
        elif self.by_seat:
            self._name_the_seats(event)
        return event

    def _name_the_player(self, event: Event) -> None:
        """In the lobby a seat is a place, and the event says who came or went."""
        player_id = event.params["player"]
        if name := event.params.get(_NAME) or player_id:
            part = TextPart(text=name, seat=event.seat, player_id=player_id)
            _write(event, self._voice.look_up(event.key)[1], "player", [part])

    def _name_the_seats(self, event: Event) -> None:
        if event.key == _BOT_JOINED:
            if event.seat in self._roster.display_names:
                template = self._voice.look_up("table.event.joined")[1]
                _write(event, template, "player", [self._part(event.seat)])
            return
        seats = [event.seat]
        if event.key == "engine.event.shared_win":
            seats = list(map(int, event.params["seats"].split(",")))
        if any(seat in self.by_seat for seat in seats):
            parts = [self._part(seats[0])]
            for seat in seats[1:]:
                key = "last_separator" if seat == seats[-1] else "separator"
                parts += (TextPart(text=self._voice.say(f"table.named.{key}")), self._part(seat))
            _write(event, self._template_for(event.key), "_", parts)

    def _template_for(self, key: str) -> str:
        language, template = self._voice.look_up(key)
        if key in _REWORDED:
            reworded_language, reworded = self._voice.look_up(_REWORDED[key])
            if reworded_language == language:
                return reworded.replace("${name}", "${_}")
        return _with_a_name(template, language)

    def _part(self, seat: int) -> TextPart:
        """A name that two seats share, by chance or to mislead, gets its seat's number."""
        name = self.by_seat.get(seat)
        if name is None:
            name = self._voice.say("engine.picture.seat", {"seat": seat})
        elif list(self.by_seat.values()).count(name) > 1:
            name = self._voice.say("engine.picture.named_seat", {"name": name, "seat": seat})
        return TextPart(text=name, seat=seat, player_id=self._roster.player_ids[seat - 1])


@lru_cache(maxsize=1024)
def _with_a_name(template: str, language: str) -> str:
    words = _WORDS_FOR_A_SEAT.get(language)
    if words and words.search(template):
        return words.sub("${_}", template)
    return re.sub(r"\$\{seats?\}", r"\g<0> (${_})", template)


def _write(event: Event, template: str, placeholder: str, names: list[TextPart]) -> None:
    """Write an event's text and parts, with names for one placeholder. `_` is no parameter's."""
    first, *rest = template.split(f"${{{placeholder}}}")
    if not rest:
        return
    values = {**event.params, **{name: event.terms[name].text for name in event.terms}}
    for place, piece in enumerate([first, *rest]):
        if place:
            event.parts.extend(names)
        if piece:
            event.parts.add(text=PLACEHOLDER.sub(lambda it: values.get(it[1], it[0]), piece))
    event.text = "".join([part.text for part in event.parts])
