"""Pig: roll a die as often as you dare."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from pig.v1.pig_pb2 import ACTION_ROLL, Move, State, View
from rulekeeper.engine import (
    FieldNotation,
    Game,
    Option,
    Points,
    Reasons,
    Setup,
    Turn,
    Voice,
    require,
)

TARGETS = ("20", "50", "100")
REASONS = Reasons("pig")
EMPTY_POT = REASONS.illegal("EMPTY_POT")


@dataclass(frozen=True)
class Position:
    target: int
    banked: tuple[int, ...]
    seat: int = 1
    pot: int = 0


def roll(position: Position, turn: Turn) -> Position:
    die = 1 + turn.random.below(6)
    if die == 1:
        turn.tell("bust", seat=position.seat, pot=position.pot)
        return pass_the_die(position)
    position = replace(position, pot=position.pot + die)
    turn.tell("rolled", seat=position.seat, die=die, pot=position.pot)
    has_enough = position.banked[position.seat - 1] + position.pot >= position.target
    return hold(position, turn) if has_enough else position


def hold(position: Position, turn: Turn) -> Position:
    if not position.pot:
        raise EMPTY_POT()
    banked = list(position.banked)
    banked[position.seat - 1] += position.pot
    turn.tell("held", seat=position.seat, pot=position.pot)
    return pass_the_die(replace(position, banked=tuple(banked)))


def pass_the_die(position: Position) -> Position:
    return replace(position, seat=position.seat % len(position.banked) + 1, pot=0)


class Pig(Game[Position, Move]):
    id = "pig"
    players = range(2, 7)
    options = (Option("target", default="50", choices=TARGETS),)
    reasons = REASONS
    state_type, move_type, view_type = State, Move, View
    notation = FieldNotation(Move, "roll", "hold")

    def start(self, setup: Setup, options: Mapping[str, str], turn: Turn) -> Position:
        return Position(int(options["target"]), (0,) * setup.players)

    def to_move(self, position: Position) -> Sequence[int]:
        return () if max(position.banked) >= position.target else (position.seat,)

    def legal_moves(self, position: Position, seat: int) -> Sequence[str]:
        return ("roll", "hold") if position.pot else ("roll",)

    def play(self, position: Position, seat: int, move: Move, turn: Turn) -> Position:
        return roll(position, turn) if move.action == ACTION_ROLL else hold(position, turn)

    def score(self, position: Position, seat: int) -> Sequence[Points]:
        return [Points("pig.score.banked", position.banked[seat - 1])]

    def view(self, position: Position, seat: int, voice: Voice) -> View:
        return View(target=position.target, pot=position.pot)

    def save(self, position: Position) -> State:
        return State(**asdict(position))

    def load(self, state: State, setup: Setup, format_version: int) -> Position:
        require(str(state.target) in TARGETS, "target", "must be one of the option's choices")
        require(len(state.banked) == setup.players, "banked", "must have one number a seat")
        require(1 <= state.seat <= setup.players, "seat", "must be one of the seats")
        require(0 <= state.pot < state.target, "pot", "must be below the target")
        reachable = range(state.target + 6)
        require(all(n in reachable for n in state.banked), "banked", "must be within reach")
        return Position(state.target, tuple(state.banked), state.seat, state.pot)
