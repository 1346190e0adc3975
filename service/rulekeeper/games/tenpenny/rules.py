"""The game's state machine: the moves of each phase, and the function that plays each."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from rulekeeper.engine.refusals import Term
from rulekeeper.engine.turn import Turn
from rulekeeper.games.tenpenny import actions, moves, reasons, rounds, setup
from rulekeeper.games.tenpenny.moves import Move
from rulekeeper.games.tenpenny.position import Position
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb


class Phase(NamedTuple):
    word: str
    choices: Callable[[Position, int], Iterable[Move | str]]
    rules: Mapping[type[Move], Callable[[Position, int, Any, Turn], Position]]


PHASES: Mapping[pb.Phase, Phase] = {
    pb.PHASE_GOALS: Phase("goals", setup.goal_choices, {moves.Keep: setup.keep_goals}),
    pb.PHASE_PROPERTY: Phase(
        "property", setup.property_choices, {moves.PickProperty: setup.pick_property}
    ),
    pb.PHASE_ACTIONS: Phase(
        "actions",
        actions.legal_moves,
        {
            moves.Build: actions.build,
            moves.Bank: actions.bank,
            moves.Clear: actions.clear,
            moves.Contract: actions.contract,
            moves.Expand: actions.expand,
        },
    ),
    pb.PHASE_BONUS: Phase("bonus", rounds.bonus_choices, {moves.Bonus: rounds.take_bonus}),
    pb.PHASE_ADVERTISING: Phase(
        "advertising",
        rounds.advertising_choices,
        {moves.Advertise: rounds.advertise, moves.Done: rounds.finish_advertising},
    ),
    pb.PHASE_CAROUSEL: Phase(
        "carousel", rounds.carousel_choices, {moves.TurnCarousel: rounds.turn_carousel}
    ),
}


def legal_moves(position: Position, seat: int) -> list[str]:
    return list(map(str, PHASES[position.phase].choices(position, seat)))


def play(position: Position, seat: int, move: Move, turn: Turn) -> Position:
    phase = PHASES[position.phase]
    if rule := phase.rules.get(type(move)):
        if not isinstance(move, moves.Keep):
            position = position._replace(last_move=move, last_move_seat=seat)
        return rule(position, seat, move, turn)
    raise reasons.WRONG_PHASE(
        verb=move.verb,
        phase=Term(phase.word, f"tenpenny.phase.{phase.word}"),
        verbs=", ".join(kind.verb for kind in phase.rules),
    )
