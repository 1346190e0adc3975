"""The `Game` plug-in for Tenpenny Parks. It delegates to the modules beside it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rulekeeper.engine.budget import Meter
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import Game, Option, Setup
from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.reasons import BAD_OPTION
from rulekeeper.engine.turn import Turn
from rulekeeper.games.tenpenny import rules, scoring
from rulekeeper.games.tenpenny.bots.greedy import greedy_move
from rulekeeper.games.tenpenny.bots.search import search
from rulekeeper.games.tenpenny.component_writer import ComponentWriter
from rulekeeper.games.tenpenny.moves import Move
from rulekeeper.games.tenpenny.notation import TenpennyNotation
from rulekeeper.games.tenpenny.pack_format.reader import TenpennyPacks
from rulekeeper.games.tenpenny.picture.figure import draw_figure
from rulekeeper.games.tenpenny.picture.text import draw_text
from rulekeeper.games.tenpenny.position import PLAYERS, Position
from rulekeeper.games.tenpenny.reasons import REASONS
from rulekeeper.games.tenpenny.setup import set_up
from rulekeeper.games.tenpenny.state.consistency import check_position
from rulekeeper.games.tenpenny.state.load import load
from rulekeeper.games.tenpenny.state.redeal import redeal
from rulekeeper.games.tenpenny.state.save import save
from rulekeeper.games.tenpenny.v1 import components_pb2, move_pb2, state_pb2, view_pb2
from rulekeeper.games.tenpenny.view import view

_SEATS = [str(seat) for seat in range(1, PLAYERS[-1] + 1)]


class Tenpenny(Game[Position, Move]):
    id = "tenpenny"
    players = PLAYERS
    skip_secrecy_checks = True
    options = (Option("first_seat", "1", _SEATS),)
    reasons = REASONS
    pack_format = TenpennyPacks()
    notation = TenpennyNotation()
    state_type = state_pb2.State
    move_type = move_pb2.Move
    view_type = view_pb2.View

    legal_moves = staticmethod(rules.legal_moves)
    play = staticmethod(rules.play)
    score = staticmethod(scoring.score)
    view = staticmethod(view)
    save = staticmethod(save)
    redeal = staticmethod(redeal)
    draw_text = staticmethod(draw_text)
    draw_figure = staticmethod(draw_figure)

    def start(self, setup: Setup, options: Mapping[str, str], turn: Turn) -> Position:
        assert setup.pack
        first_seat, seats = options["first_seat"], _SEATS[: setup.players]
        if first_seat not in seats:
            raise BAD_OPTION(option="first_seat", value=first_seat, choices=", ".join(seats))
        return set_up(setup.pack, setup.players, int(first_seat), turn)

    def to_move(self, position: Position) -> Sequence[int]:
        return position.to_move

    def winners(self, position: Position, contenders: Collection[int]) -> Sequence[int]:
        return scoring.ranked(position, contenders)[:1]

    def components(self, pack: Pack[Any] | None, voice: Voice) -> components_pb2.Components:
        assert pack
        return ComponentWriter(pack, voice).all_components()

    def load(self, state: state_pb2.State, setup: Setup, format_version: int) -> Position:
        assert setup.pack
        position = load(state, setup.pack, setup.players)
        if not setup.stored:
            check_position(position)
        return position

    def sensible_move(self, position: Position, seat: int, random: Random) -> str:
        return str(greedy_move(position, seat, random))

    def search(self, position: Position, seat: int, random: Random, meter: Meter) -> str:
        return str(search(position, seat, random, meter))
