"""The game loop of `rulekeeper play`, and the commands that a person can type."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from rulekeeper.bots import Budget, choose_move, find_bot
from rulekeeper.cli.play.autosave import Autosaver
from rulekeeper.cli.play.hotseat import Hotseat
from rulekeeper.cli.play.keyboard import COMMANDS, Keyboard
from rulekeeper.cli.play.screen import Screen
from rulekeeper.cli.rules import print_rules
from rulekeeper.cli.standings import forfeit_text, print_standings, seat_name
from rulekeeper.cli.wording import printable
from rulekeeper.engine.notation import complete, words_of
from rulekeeper.engine.randomness import KEY_BYTES, Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.records.record import Forfeit
from rulekeeper.records.recorder import Recorder
from rulekeeper.records.replay import replay

_MAX_MOVES_LISTED = 20


class Session:
    """A read-eval-print loop over one game. The command NAME is the method `_do_NAME`."""

    def __init__(
        self,
        registry: Registry,
        recorder: Recorder,
        screen: Screen,
        keyboard: Keyboard,
        saver: Autosaver,
        budget: Budget,
    ) -> None:
        self.recorder = recorder
        self._registry = registry
        self._screen = screen
        self._keyboard = keyboard
        self._saver = saver
        self._budget = budget
        self._hotseat = Hotseat(screen, keyboard, self._people, recorder)
        self._bot_seed = (
            os.urandom(KEY_BYTES).hex() if recorder.header.seed is None else recorder.header.seed
        )
        self._undo_points: list[int] = []
        """How many steps came before each move by a person that can still be taken back."""

    def run(self) -> None:
        """Play until the game ends, the input ends or somebody quits."""
        if self._people and not self.recorder.over:
            self._screen.write(self._screen.words("welcome"), "dim")
        try:
            self._hotseat.narrate(self.recorder)
            while to_move := self.recorder.to_move:
                # People choose first, so that the bots in a team can follow their votes.
                if seat := next((seat for seat in self._people if seat in to_move), None):
                    self._ask(seat)
                else:
                    self._play(to_move[0], self._bot_move(to_move[0], self._bot_in(to_move[0])))
                self._hotseat.narrate(self.recorder)
            self._hotseat.show_the_end(self.recorder)
            print_standings(self._screen.console, self.recorder, self._screen.voice)
        except EOFError:
            pass
        finally:
            self._hotseat.hide_secrets()

    @property
    def _people(self) -> Sequence[int]:
        absent = {*self.recorder.header.bots, *self.recorder.forfeited}
        return [seat for seat in self.recorder.match.seats if seat not in absent]

    def _bot_in(self, seat: int) -> str:
        """A seat whose player has left gets the game's strongest."""
        return find_bot(self.recorder.match.game, self.recorder.header.bots.get(seat, ""))

    def _bot_move(self, seat: int, bot: str) -> str:
        # Not the game's own generator, from which a bot could learn the next draw.
        key = blake2b(
            f"{self._bot_seed} {len(self.recorder.steps)}".encode(), digest_size=KEY_BYTES
        )
        return choose_move(self.recorder.match, seat, bot, Random(key.digest()), self._budget)

    def _ask(self, seat: int) -> None:
        """Take lines from a person until one changes the game."""
        self._hotseat.switch_to(seat, self.recorder)
        self._saver.save(self.recorder)
        label = f"{seat_name(self.recorder, seat, self._screen.voice)}> "
        legal = self.recorder.match.legal_moves(seat)
        steps = len(self.recorder.steps)
        while len(self.recorder.steps) == steps:
            line = self._keyboard.read(seat, label, legal).strip()
            try:
                self._handle_line(seat, line)
            except Refusal as refusal:
                self._screen.warn(self._screen.voice.explain(refusal))
        self._saver.save(self.recorder)

    def _handle_line(self, seat: int, line: str) -> None:
        """A move takes precedence over a command of the same name, unless a slash comes first."""
        if not line:
            return
        first, *rest = line.split(maxsplit=1)
        name = "".join(words_of(first)).removeprefix("/").replace("?", "help")
        is_move = self._reads_as_move(line)
        if name in COMMANDS and not is_move:
            command: Callable[[int, str], None] = getattr(self, f"_do_{name}")
            command(seat, "".join(rest))
        elif not is_move and complete(self.recorder.match.legal_moves(seat), line).moves:
            self._do_moves(seat, line)
        else:
            steps = len(self.recorder.steps)
            if self._play(seat, line):
                self._undo_points.append(steps)

    def _reads_as_move(self, line: str) -> bool:
        try:
            words = words_of(line)
            if words:
                self.recorder.match.game.notation.parse(words)
        except Refusal:
            return False
        return bool(words)

    def _play(self, seat: int, notation: str) -> bool:
        """Make a move, and say whether it can be taken back."""
        played = self.recorder.play(seat, notation)
        if played.concealed and seat in self._people:
            self._hotseat.note_secret_move()
        if not played.reversible:
            self._undo_points.clear()
        return played.reversible

    def _do_help(self, seat: int, _: str) -> None:
        game, screen = self.recorder.match.game, self._screen
        screen.write(printable(screen.voice.say(f"{game.id}.notation")))
        for example in game.notation.examples:
            screen.write(f"  {example}", "bold")
        screen.write()
        for name in COMMANDS:
            screen.write(f"  {name:8}", "bold", end="")
            screen.tell(f"command.{name}")

    def _do_rules(self, seat: int, _: str) -> None:
        game, screen = self.recorder.match.game, self._screen
        print_rules(screen.console, self._registry, game, screen.voice)

    def _do_hint(self, seat: int, _: str) -> None:
        bot = self._bot_in(seat)
        self._screen.tell("hint", bot=bot, move=self._bot_move(seat, bot))

    def _do_moves(self, seat: int, prefix: str) -> None:
        found = complete(self.recorder.match.legal_moves(seat), prefix)
        if not found.moves:
            self._screen.tell("no_moves", prefix=prefix)
        elif len(found.moves) > _MAX_MOVES_LISTED:
            words = " ".join(found.next_words)
            self._screen.tell("next_words", count=len(found.moves), words=words)
        else:
            for move in found.moves:
                self._screen.write(f"  {printable(move)}")

    def _do_board(self, seat: int, _: str) -> None:
        self._screen.draw(self.recorder, seat)

    def _do_score(self, seat: int, _: str) -> None:
        print_standings(self._screen.console, self.recorder, self._screen.voice)

    def _do_undo(self, seat: int, _: str) -> None:
        if not self._undo_points:
            self._screen.warn(self._screen.words("nothing_to_undo"))
            return
        kept = self.recorder.steps[: self._undo_points.pop()]
        self._screen.tell("undone", moves=len(self.recorder.steps) - len(kept))
        self.recorder = replay(self._registry, replace(self.recorder.header, steps=kept))
        self._hotseat.rewind(self.recorder)

    def _do_save(self, seat: int, name: str) -> None:
        if not name:
            self._saver.save(self.recorder, asked=True)
        elif problem := self._saver.save_as(Path(name.strip("\"'")), self.recorder):
            self._screen.warn(problem)

    def _do_resign(self, seat: int, _: str) -> None:
        self.recorder.forfeit(seat)
        self._undo_points.clear()
        self._screen.write(forfeit_text(Forfeit(seat), self._screen.voice))

    def _do_quit(self, seat: int, _: str) -> None:
        raise EOFError
