"""What goal cards measure, and whether they are met."""

from collections import Counter
from collections.abc import Callable, Mapping

from rulekeeper.games.tenpenny.position import Player, Position
from rulekeeper.games.tenpenny.v1 import components_pb2 as pb

MEASURES: Mapping[int, str] = {
    number: name.removeprefix("MEASURE_").lower() for name, number in pb.Measure.items() if number
}
"""The word for each, in pack files and in message keys."""


def _built_by_deck(player: Player) -> Counter[pb.Deck]:
    return Counter(card.deck for card in player.park.attractions)


_OF_A_PLAYER: Mapping[pb.Measure, Callable[[Player], int]] = {
    pb.MEASURE_DECKS: lambda player: len(_built_by_deck(player)),
    pb.MEASURE_SAME_DECK: lambda player: max(_built_by_deck(player).values(), default=0),
    pb.MEASURE_CONCESSIONS: lambda player: len(player.park.tiles) - len(player.park.attractions),
    pb.MEASURE_EXPANSIONS: lambda player: len(player.park.plots[1:]),
    pb.MEASURE_TREES: lambda player: player.park.trees.bit_count(),
    pb.MEASURE_ICONS: lambda player: (player.park.icons & player.park.covered).bit_count(),
    pb.MEASURE_CELLS: lambda player: player.park.covered.bit_count(),
    pb.MEASURE_MONEY: lambda player: player.money,
    pb.MEASURE_INCOME: lambda player: player.income,
    pb.MEASURE_VP_TOKENS: lambda player: player.vp_tokens,
}


def measured(position: Position, seat: int, goal: pb.Goal) -> int:
    player = position.player(seat)
    match goal.measure:
        case pb.MEASURE_ATTRACTIONS:
            decks = list(goal.decks)
            return sum(not decks or card.deck in decks for card in player.park.attractions)
        case pb.MEASURE_TRACK:
            return position.tracks[goal.track].space_of(seat)
        case pb.MEASURE_LOWEST_TRACK:
            return min(discs.space_of(seat) for discs in position.tracks.values())
    return _OF_A_PLAYER[goal.measure](player)


def shortfall(position: Position, seat: int, goal: pb.Goal) -> int:
    """How far the measure is from meeting the goal. 0 means that it is met."""
    value = measured(position, seat, goal)
    if goal.HasField("at_most"):
        return max(0, value - goal.at_most)
    if goal.most:
        return max(1, *(measured(position, other, goal) for other in position.seats)) - value
    return max(0, goal.at_least - value)


def is_met(position: Position, seat: int, goal_id: str) -> bool:
    return not shortfall(position, seat, position.box.goals[goal_id])
