"""The `Game` plug-in for Injawara. It delegates to the modules beside it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rulekeeper.engine.budget import Meter
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import Game, Option, Points, Setup
from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import Turn
from rulekeeper.games.injawara import legality, quiz, rules
from rulekeeper.games.injawara.ballots import Ballot, Decision
from rulekeeper.games.injawara.bots.greedy import greedy_move
from rulekeeper.games.injawara.bots.search import search
from rulekeeper.games.injawara.components import Components
from rulekeeper.games.injawara.moves import Move
from rulekeeper.games.injawara.notation import InjawaraNotation, spell
from rulekeeper.games.injawara.pack_format.reader import InjawaraPacks
from rulekeeper.games.injawara.picture.figure import draw_figure
from rulekeeper.games.injawara.picture.text import draw_text
from rulekeeper.games.injawara.position import Position, Stage
from rulekeeper.games.injawara.reasons import REASONS
from rulekeeper.games.injawara.state.load import load
from rulekeeper.games.injawara.state.save import save
from rulekeeper.games.injawara.terms import MDG_TERMS, PackTerms
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb
from rulekeeper.games.injawara.view import components, view


class Injawara(Game[Position, Move]):
    id = "injawara"
    players = range(1, 100)
    skip_secrecy_checks = True
    cooperative = True
    same_view_for_all = True
    options = (Option("decision", Decision.UNANIMOUS.value, [each.value for each in Decision]),)
    reasons = REASONS
    pack_format = InjawaraPacks()
    notation = InjawaraNotation()
    state_type = pb.State
    move_type = pb.Move
    view_type = pb.View

    play = staticmethod(rules.vote)
    save = staticmethod(save)
    draw_text = staticmethod(draw_text)
    draw_figure = staticmethod(draw_figure)

    def start(self, setup: Setup, options: Mapping[str, str], turn: Turn) -> Position:
        ballot = Ballot(Decision(options["decision"]), setup.players)
        return rules.set_up(*_unpacked(setup.pack), ballot, turn)

    def to_move(self, position: Position) -> Sequence[int]:
        return () if position.over else position.ballot.waiting_for

    def legal_moves(self, position: Position, seat: int) -> Sequence[str]:
        return [spell(move) for move in legality.legal_moves(position)]

    def score(self, position: Position, seat: int) -> Sequence[Points]:
        track = position.box.track
        return [Points(MDG_TERMS[mdg].key, track[box]) for mdg, box in position.markers.items()]

    def winners(self, position: Position, contenders: Collection[int]) -> Sequence[int]:
        return list(contenders) if position.stage is Stage.WON else ()

    def view(self, position: Position, seat: int, voice: Voice) -> pb.View:
        return view(position, voice)

    def components(self, pack: Pack[Any] | None, voice: Voice) -> pb.Components:
        assert pack
        contents, terms = _unpacked(pack)
        return components(contents.box, terms, voice.knowing(pack.texts))

    def load(self, state: pb.State, setup: Setup, format_version: int) -> Position:
        return load(state, *_unpacked(setup.pack), setup.players)

    def redeal(self, position: Position, seat: int, random: Random) -> Position:
        # The bag and the decks need no shuffle, as the engine replaces the generator.
        return quiz.forget_answers(position, random)

    def team_move(self, position: Position, seat: int) -> str | None:
        return spell(position.ballot.leader()[0]) if position.ballot.votes else None

    def sensible_move(self, position: Position, seat: int, random: Random) -> str:
        return spell(greedy_move(position, random))

    def search(self, position: Position, seat: int, random: Random, meter: Meter) -> str | None:
        move = search(position, random, meter)
        return spell(move) if move else None


def _unpacked(pack: Pack[Components] | None) -> tuple[Components, PackTerms]:
    assert pack, "the engine always gives a pack to a game that has a pack format"
    return pack.components, PackTerms(pack.key(""))
