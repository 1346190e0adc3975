"""The rules as a library: games played in your own process, with no server."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

from rulekeeper.bots import Budget, choose_move
from rulekeeper.engine import reasons
from rulekeeper.engine.budget import DEFAULT_EFFORT
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.pictures import PictureContext, draw_text
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.engine.turn import told_to
from rulekeeper.records.headers import header_for
from rulekeeper.records.parser import read_record
from rulekeeper.records.record import Record, RecordError
from rulekeeper.records.recorder import Recorder
from rulekeeper.records.replay import replay
from rulekeeper.records.writer import write_record
from rulekeeper.v1.game_pb2 import Event, GameState, Status

__all__ = ["GameState", "LocalGame", "RecordError", "Refusal"]

PackDir = Path | str | None


class LocalGame:
    """One game in progress. Begin with `start`, `from_state` or `from_record`.

    A `seat` of 0 means the only seat to move or, where something is shown, a spectator.
    """

    def __init__(self, recorder: Recorder, pack_dir: PackDir) -> None:
        self._pack_dir = pack_dir
        self._recorder = recorder

    @classmethod
    def start(
        cls,
        game: str,
        *,
        players: int = 0,
        seed: int | None = None,
        options: Mapping[str, str | int] | None = None,
        pack_dir: PackDir = None,
    ) -> Self:
        """Set a game up, as NewGame does."""
        registry, random = _installed(pack_dir), _seeded(seed)
        given = {name: str(value) for name, value in (options or {}).items()}
        match, events, chosen = new_match(registry, game, players, seed, given, key=random.key)
        return cls(Recorder(header_for(match, chosen, seed), match, events), pack_dir)

    @classmethod
    def from_state(cls, state: GameState, *, pack_dir: PackDir = None) -> Self:
        """Check a state, such as a server's, and play on from it."""
        match = open_state(_installed(pack_dir), state)
        header = Record(state.game, state.players, state=match.state())
        return cls(Recorder(header, match), pack_dir)

    @classmethod
    def from_record(cls, record: str, *, pack_dir: PackDir = None) -> Self:
        """Replay a record's text, or raise a RecordError for its first faulty line."""
        return cls(replay(_installed(pack_dir), read_record(record)), pack_dir)

    @property
    def over(self) -> bool:
        return self._recorder.over

    @property
    def to_move(self) -> list[int]:
        return list(self._recorder.to_move)

    @property
    def scores(self) -> list[int]:
        """Each seat's total, in seat order."""
        return self._recorder.scores

    @property
    def winners(self) -> list[int]:
        return list(self._recorder.winners)

    def legal_moves(self, seat: int = 0) -> Sequence[str]:
        """The notation of each move. A seat that is not to move has none."""
        match = self._recorder.match
        return () if self.over else match.legal_moves(match.mover(seat))

    def play(self, move: str, seat: int = 0) -> None:
        """Make a move, or raise its Refusal and change nothing."""
        self._recorder.play(seat, move)

    def suggest(
        self, bot: str = "", seat: int = 0, *, seed: int | None = None, effort: int = DEFAULT_EFFORT
    ) -> str:
        """Ask a bot for a move, as SuggestMove does. No name means the strongest."""
        if self.over:
            raise reasons.GAME_OVER()
        return choose_move(self._recorder.match, seat, bot, _seeded(seed), Budget(effort))

    def view(self, seat: int = SPECTATOR, *, language: str = "") -> Any:
        """The game's own View message, which holds only what the seat may know."""
        return self._recorder.match.view(seat, self._voice(language))

    def status(self, *, language: str = "") -> Status:
        """Who is to move, who has won, and the itemised scores."""
        status = Status()
        self._recorder.write_status(status, self._voice(language))
        return status

    def events(self, seat: int = SPECTATOR, *, language: str = "") -> list[Event]:
        """All that the seat has been told so far."""
        if seat != SPECTATOR:
            self._recorder.match.mover(seat)  # refuses a seat that does not exist
        events, voice = list(map(copy, told_to(seat, self._recorder.events))), self._voice(language)
        for event in events:
            voice.narrate(event)
        return events

    def picture(self, seat: int = SPECTATOR, *, language: str = "") -> str:
        """The game as the seat sees it, for a fixed-width font."""
        context = PictureContext(status=self.status(language=language))
        return draw_text(self._recorder.match, seat, self._voice(language), context).plain

    def explain(self, refusal: Refusal, *, language: str = "") -> str:
        return self._voice(language).explain(refusal)

    def state(self) -> GameState:
        """The state as the service takes it. It holds every secret."""
        return self._recorder.match.state()

    def record(self) -> str:
        """The game so far as text. It holds every secret."""
        return write_record(self._recorder.record())

    def copy(self) -> Self:
        """An independent game at the same point, with the same luck to come."""
        return type(self)(self._recorder.copy(), self._pack_dir)

    __copy__ = copy

    def __reduce__(self) -> tuple[object, ...]:
        return partial(self.from_record, pack_dir=self._pack_dir), (self.record(),)

    def _voice(self, language: str) -> Voice:
        catalogue = _installed(self._pack_dir).catalogue
        return catalogue.voice(language).knowing(self._recorder.match.texts)


def _seeded(seed: int | None) -> Random:
    if seed is not None and not 0 <= seed < 1 << 64:
        raise ValueError(f"a seed is from 0 to 2**64 - 1, not {seed}")
    return Random.seeded(seed)


@cache
def _installed(pack_dir: PackDir) -> Registry:
    return Registry.installed(None if pack_dir is None else Path(pack_dir))
