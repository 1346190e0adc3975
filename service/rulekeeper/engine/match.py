"""One game in progress: turn order, playing a move, the status and the state, for any game."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from google.protobuf.message import Message

from rulekeeper.engine import reasons
from rulekeeper.engine.catalogue import Texts, Voice
from rulekeeper.engine.game import SPECTATOR, Game, Points, Setup
from rulekeeper.engine.moves import read_move
from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.turn import Turn, make_event
from rulekeeper.v1.game_pb2 import Event, GameState, Move, Status


class Played(NamedTuple):
    """The result of a legal move."""

    match: "Match"
    seat: int
    notation: str
    events: list[Event]
    concealed: bool
    """Whether only the mover may see the notation."""
    reversible: bool
    """Whether it neither revealed a secret nor drew at random."""
    closed_decision: bool
    """False while other seats are still making the same simultaneous choice."""


class Match:
    """An immutable value: a position with its set-up and random state. `play` returns a new one."""

    __slots__ = ("_key", "draws", "game", "over", "position", "seats", "setup", "texts", "to_move")

    def __init__(self, game: Game[Any, Any], setup: Setup, position: Any, random: Random) -> None:
        self.game = game
        self.setup = setup
        self.position = position
        self.seats = range(1, setup.players + 1)
        self.to_move = tuple(game.to_move(position))
        self.over = not self.to_move
        self.texts: Texts = setup.pack.texts if setup.pack else {}
        """The texts of the pack in play."""
        self._key = random.key
        self.draws = random.draws
        """How many random numbers the game has drawn."""

    @property
    def generator(self) -> Random:
        """A copy of the random generator, as the next move will find it."""
        return Random(self._key, self.draws)

    def mover(self, seat: int) -> int:
        """Check a seat's number. 0 means the only seat to move, and stays 0 after the end."""
        if seat:
            self._check_seat(seat)
            return seat
        if len(self.to_move) > 1:
            raise reasons.SEAT_REQUIRED(to_move=listed(self.to_move))
        return self.to_move[0] if self.to_move else 0

    def require_turn(self, seat: int) -> int:
        """As `mover`, but refuse a seat that may not move now."""
        seat = self.mover(seat)
        if seat not in self.to_move:
            if self.over:
                raise reasons.GAME_OVER()
            raise reasons.NOT_YOUR_TURN(seat=seat, to_move=listed(self.to_move))
        return seat

    def legal_moves(self, seat: int) -> Sequence[str]:
        return self.game.legal_moves(self.position, seat) if seat in self.to_move else ()

    def play(self, move: Move, forfeited: Collection[int] = ()) -> Played:
        """Make a move, or raise its Refusal. A seat that has forfeited cannot win."""
        return self.play_parsed(read_move(self.game, move), move.seat, forfeited)

    def play_parsed(self, action: Any, seat: int, forfeited: Collection[int] = ()) -> Played:
        """As `play`, for a move that `read_move` has put into the game's own form."""
        game = self.game
        seat = self.require_turn(seat)

        turn = Turn(game.id, self.generator, forfeited)
        try:
            position = game.play(self.position, seat, action, turn)
        except Refusal as refusal:
            refusal.texts = self.texts
            raise
        after = Match(game, self.setup, position, turn.random)
        drew = after.draws != self.draws
        if after.over:
            turn.events.append(result_event(after.winners(forfeited), game.cooperative))
        still_choosing = tuple([other for other in self.to_move if other != seat])
        return Played(
            after,
            seat,
            game.notation.spell(action if turn.recorded is None else turn.recorded),
            turn.events,
            concealed=turn.concealed,
            reversible=not (turn.revealed or drew),
            closed_decision=after.over or after.to_move != still_choosing,
        )

    def winners(self, forfeited: Collection[int] = ()) -> Sequence[int]:
        if not self.over:
            return ()
        contenders = [seat for seat in self.seats if seat not in forfeited]
        return sorted(self.game.winners(self.position, contenders)) if contenders else ()

    def total(self, seat: int) -> int:
        return sum(line.points for line in self.game.score(self.position, seat))

    def write_status(self, status: Status, voice: Voice) -> None:
        status.to_move.extend(self.to_move)
        if self.over:
            status.over = True
            status.winners.extend(self.winners())
        self.write_scores(status, voice)

    def write_scores(self, status: Status, voice: Voice) -> None:
        voice = voice.knowing(self.texts)
        for seat in self.seats:
            lines = tuple(self.game.score(self.position, seat))
            texts = tuple([voice.look_up(line.key)[1] for line in lines])
            status.MergeFrom(_score(seat, lines, texts))

    def view(self, seat: int, voice: Voice) -> Message:
        if seat != SPECTATOR:
            self._check_seat(seat)
        return self.game.view(self.position, seat, voice.knowing(self.texts))

    def redealt(self, seat: int, random: Random) -> "Match":
        """A match that the seat cannot tell from this one, with new secrets and a new generator."""
        position = self.game.redeal(self.position, seat, random)
        return Match(self.game, self.setup, position, random.fork())

    def write_state(self, state: GameState) -> None:
        """Replace whatever a message holds with this match's state."""
        game = self.game
        state.Clear()
        state.game = game.id
        state.format_version = game.format_version
        state.players = self.setup.players
        if pack := self.setup.pack:
            state.pack.id = pack.id
            state.pack.digest = pack.digest
        state.random.key = self._key.hex()
        state.random.draws = self.draws
        wrap(game.save(self.position), state.data)

    def state(self) -> GameState:
        state = GameState()
        self.write_state(state)
        return state

    def _check_seat(self, seat: int) -> None:
        if seat not in self.seats:
            raise reasons.NO_SUCH_SEAT(seat=seat, players=self.setup.players)


@lru_cache(maxsize=4096)
def _score(seat: int, lines: tuple[Points, ...], texts: tuple[str, ...]) -> Status:
    """A Status with only one seat's score. Most moves leave most scores as they were."""
    status = Status()
    score = status.scores.add(seat=seat, total=sum(line.points for line in lines))
    for line, text in zip(lines, texts, strict=True):
        score.lines.add(key=line.key, points=line.points, text=text)
    return status


def result_event(winners: Sequence[int], cooperative: bool) -> Event:
    """The event that ends every game."""
    if not winners:
        return make_event("engine.event.team_lost" if cooperative else "engine.event.nobody_won")
    if cooperative:
        return make_event("engine.event.team_won")
    if len(winners) == 1:
        return make_event("engine.event.won", seat=winners[0])
    return make_event("engine.event.shared_win", seats=listed(winners))


def listed(seats: Sequence[int]) -> str:
    return ", ".join(map(str, seats))
