"""The `greedy` bot: tries a few promising moves, and looks one move ahead."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import combinations

from rulekeeper.engine.randomness import Random
from rulekeeper.engine.turn import SilentTurn
from rulekeeper.games.tenpenny import actions, rounds, rules, setup
from rulekeeper.games.tenpenny.bitboard import Area, Shape, area_of, cells_in, with_neighbours
from rulekeeper.games.tenpenny.bots.evaluation import Evaluator, usable_room
from rulekeeper.games.tenpenny.components import DECKS, Piece
from rulekeeper.games.tenpenny.moves import Bank, Build, Clear, Contract, Move
from rulekeeper.games.tenpenny.park import Park
from rulekeeper.games.tenpenny.position import Position
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb

_PLACEMENTS_TRIED = 40
_EXPANSIONS_TRIED = 4
_TREES_TRIED = 4
_ICON_VALUE_IN_CELLS = 3


def greedy_move(position: Position, seat: int, random: Random) -> Move:
    evaluator = Evaluator(position, seat)

    def worth_after(move: Move) -> float:
        after = rules.play(position, seat, move, SilentTurn(random))
        return evaluator.worth(after)

    match position.phase:
        case pb.PHASE_GOALS:
            return random.choice(setup.goal_choices(position, seat))
        case pb.PHASE_PROPERTY:
            return random.choice(setup.property_choices(position, seat))
        case pb.PHASE_BONUS:
            return max(rounds.bonus_choices(position, seat), key=worth_after)
        case pb.PHASE_ADVERTISING:
            return max(rounds.advertising_choices(position, seat), key=worth_after)
        case pb.PHASE_CAROUSEL:
            return max(
                random.shuffled(rounds.carousel_choices(position, seat)),
                key=lambda move: _best_net_gain(position._replace(carousel=move.deck), evaluator),
            )
    return max(promising_actions(position, seat, random), key=worth_after)


def _best_net_gain(position: Position, evaluator: Evaluator) -> float:
    cards = [card for deck in DECKS if (card := position.top_card(deck))]
    return max((evaluator.net_gain(card, position.price_of(card)) for card in cards), default=0)


def promising_actions(position: Position, seat: int, random: Random) -> Iterator[Move]:
    park = position.player(seat).park
    yield Bank()
    for card in actions.affordable_cards(position, seat):
        if area := best_placement(park, card):
            yield Build(card.deck, cells_in(area))
    for tile in actions.showing_concessions(position):
        if area := best_placement(park, tile):
            yield Contract(tile.id, cells_in(area))
    yield from _promising_clearings(park)
    if expansions := list(actions.expansion_choices(position, seat)):
        yield from (random.choice(expansions) for _ in range(_EXPANSIONS_TRIED))


def best_placement(park: Park, piece: Piece) -> Area:
    """Where a tile covers icons and wastes the least room, or 0 if it fits nowhere."""
    return _best_placement_in(park.room, park.icons, piece.shape)


@lru_cache(maxsize=4096)
def _best_placement_in(room: Area, icons: Area, shape: Shape) -> Area:
    def value(area: Area) -> float:
        left = usable_room(room ^ room & with_neighbours(area))
        return left + _ICON_VALUE_IN_CELLS * (area & icons).bit_count()

    places: Sequence[Area] = list(shape.placements(room))
    return max(places[:: len(places) // _PLACEMENTS_TRIED + 1], key=value, default=0)


def _promising_clearings(park: Park) -> list[Clear]:
    room, blocked = park.room, with_neighbours(park.covered)
    trees = cells_in(park.trees)
    best = nlargest(
        _TREES_TRIED, trees, key=lambda tree: usable_room(room | area_of([tree]) & ~blocked)
    )
    in_order = [tree for tree in trees if tree in best]
    return [Clear(pair) for pair in combinations(in_order, min(2, len(in_order)))]
