"""Copies a pack's components into messages, with their names in the caller's language."""

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.packs.pack import Pack
from rulekeeper.games.tenpenny.components import DECK_TERMS, TRACK_TERMS, Box
from rulekeeper.games.tenpenny.goals import MEASURES
from rulekeeper.games.tenpenny.v1 import components_pb2 as pb


class ComponentWriter:
    def __init__(self, pack: Pack[Box], voice: Voice) -> None:
        self._pack = pack
        self._box = pack.components
        self.voice = voice.knowing(pack.texts)

    def name(self, kind: str, component_id: str) -> str:
        return self.voice.say(self._pack.key(f"{kind}.{component_id}"))

    def attraction(self, card_id: str, into: pb.Attraction) -> None:
        into.CopyFrom(self._box.attraction_cards[card_id])
        into.name = self.name("attraction", card_id)

    def concession(self, tile_id: str, into: pb.Concession) -> None:
        into.CopyFrom(self._box.concession_cards[tile_id])
        into.name = self.name("concession", tile_id)

    def board(self, kind: str, board: pb.Board, into: pb.Board) -> None:
        into.CopyFrom(board)
        into.name = self.name(kind, board.id)

    def track(self, layout: pb.TrackLayout, into: pb.TrackLayout) -> None:
        into.CopyFrom(layout)
        into.name = self.voice.say(TRACK_TERMS[layout.track].key)

    def goal(self, goal_id: str, into: pb.Goal) -> None:
        goal = self._box.goals[goal_id]
        into.CopyFrom(goal)
        into.name = self.name("goal", goal_id)
        condition = goal.WhichOneof("condition")
        params = {"measure": self._measure(goal), "count": str(goal.at_least or goal.at_most)}
        into.description = self.voice.say(f"tenpenny.condition.{condition}", params)

    def all_components(self) -> pb.Components:
        printed = self._box.printed
        named = pb.Components(carousel=printed.carousel)
        for card in printed.attractions:
            self.attraction(card.id, named.attractions.add())
        for tile in printed.concessions:
            self.concession(tile.id, named.concessions.add())
        for goal in printed.goals:
            self.goal(goal.id, named.goals.add())
        for board in printed.properties:
            self.board("property", board, named.properties.add())
        for board in printed.expansions:
            self.board("expansion", board, named.expansions.add())
        for layout in printed.tracks:
            self.track(layout, named.tracks.add())
        return named

    def _measure(self, goal: pb.Goal) -> str:
        say = self.voice.say
        if goal.decks:
            decks = say("tenpenny.separator").join(say(DECK_TERMS[deck].key) for deck in goal.decks)
            return say("tenpenny.measure.attractions_from", {"decks": decks})
        params = {"track": say(TRACK_TERMS[goal.track].key)} if goal.track else None
        return say(f"tenpenny.measure.{MEASURES[goal.measure]}", params)
