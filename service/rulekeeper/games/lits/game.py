"""The `Game` plug-in for Battle of LITS. It delegates to the modules beside it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rulekeeper.engine.budget import Meter
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import Game, Option, Points, Setup
from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import Turn
from rulekeeper.games.lits import layouts, rules
from rulekeeper.games.lits.bots.greedy import greedy_move
from rulekeeper.games.lits.bots.search import search
from rulekeeper.games.lits.notation import LitsNotation
from rulekeeper.games.lits.picture.figure import draw_figure
from rulekeeper.games.lits.picture.text import draw_text
from rulekeeper.games.lits.reasons import REASONS
from rulekeeper.games.lits.rules import SWAP, Move, Position
from rulekeeper.games.lits.state.load import load
from rulekeeper.games.lits.state.save import save
from rulekeeper.games.lits.v1 import lits_pb2
from rulekeeper.games.lits.view import components, view


class Lits(Game[Position, Move]):
    id = "lits"
    players = range(2, 3)
    skip_secrecy_checks = True
    same_view_for_all = True
    options = (
        Option("layout", layouts.RANDOM, (layouts.RANDOM, *layouts.PRESETS), free_form=True),
    )
    reasons = REASONS
    notation = LitsNotation()
    state_type = lits_pb2.State
    move_type = lits_pb2.Move
    view_type = lits_pb2.View

    view = staticmethod(view)
    save = staticmethod(save)
    draw_text = staticmethod(draw_text)
    draw_figure = staticmethod(draw_figure)

    def start(self, setup: Setup, options: Mapping[str, str], turn: Turn) -> Position:
        return Position(layouts.choose_layout(options["layout"], turn.random))

    def to_move(self, position: Position) -> Sequence[int]:
        return () if position.over else (position.next_seat,)

    def legal_moves(self, position: Position, seat: int) -> Sequence[str]:
        return rules.legal_moves(position)

    def play(self, position: Position, seat: int, move: Move, turn: Turn) -> Position:
        return rules.swap(position, turn) if move is SWAP else rules.place(position, move, turn)

    def score(self, position: Position, seat: int) -> Sequence[Points]:
        return (Points("lits.score.uncovered", position.uncovered_symbols(seat)),)

    def winners(self, position: Position, contenders: Collection[int]) -> Sequence[int]:
        return (rules.winner(position, contenders),)

    def components(self, pack: Pack[Any] | None, voice: Voice) -> lits_pb2.Components:
        return components()

    def load(self, state: lits_pb2.State, setup: Setup, format_version: int) -> Position:
        return load(state)

    def sensible_move(self, position: Position, seat: int, random: Random) -> str:
        return self.notation.spell(greedy_move(position, random))

    def search(self, position: Position, seat: int, random: Random, meter: Meter) -> str | None:
        move = search(position, random, meter)
        return self.notation.spell(move) if move else None
