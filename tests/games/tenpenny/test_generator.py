"""The bitboard generator against a naive one that knows only the view."""

from itertools import combinations, product

import pytest

from rulekeeper.games.tenpenny.v1.components_pb2 import Deck
from rulekeeper.games.tenpenny.v1.state_pb2 import PHASE_ACTIONS
from tests.games.tenpenny.positions import sensible_game
from tests.support.playing import view_of


def turned(rows):
    return ["".join(row[x] for row in reversed(rows)) for x in range(len(rows[0]))]


def rotations(rows):
    for degrees in (0, 90, 180, 270):
        yield degrees, list(rows)
        rows = turned(rows)


def marks(rows, left, top):
    return {
        (x, y): mark
        for y, row in enumerate(rows, top)
        for x, mark in enumerate(row, left)
        if mark != " "
    }


def near(cells):
    return {(x + dx, y + dy) for x, y in cells for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]}


def spelled(prefix, cells):
    return " ".join([prefix, *(f"{x},{y}" for x, y in sorted(cells, key=lambda c: c[::-1]))])


def placements(prefix, shape, park):
    grid = marks(park.rows, park.left, 1)
    beside_a_tile = near(cell for cell, mark in grid.items() if mark in "#o")
    free = {cell for cell, mark in grid.items() if mark not in "#o^"} - beside_a_tile
    for _, rows in [*rotations(shape), *rotations(shape[::-1])]:
        offsets = [cell for cell, mark in marks(rows, 0, 0).items() if mark == "#"]
        for left, top in product(
            range(park.left, park.left + park.width), range(1, park.height + 1)
        ):
            if all((left + x, top + y) in free for x, y in offsets):
                yield spelled(prefix, [(left + x, top + y) for x, y in offsets])


def expansions(pile, park):
    border, seen = near(marks(park.rows, park.left, 1)), []
    for face, drawing in [("a", pile.top.face_a), ("b", pile.top.face_b)]:
        for degrees, rows in rotations(drawing):
            if rows in seen:
                continue
            seen.append(rows)
            sides = {"left": park.left - len(rows[0]), "right": park.left + park.width}
            for (side, left), top in product(sides.items(), range(1, park.height - len(rows) + 2)):
                if border & marks(rows, left, top).keys():
                    yield f"expand {pile.number} {side} {face} {degrees} {top}"


def naive_moves(view, seat):
    player = view.players[seat - 1]
    trees = [(tree.x, tree.y) for tree in player.park.trees]
    moves = {
        "bank",
        *(spelled("clear", cells) for n in range(3) for cells in combinations(trees, n)),
    }
    for space in view.builder_spaces:
        if space.cards_left and not space.taken_by and space.price <= player.money:
            deck = Deck.Name(space.deck).removeprefix("DECK_").lower()
            moves.update(placements(f"build {deck}", space.top.shape, player.park))
    for tile in view.concessions:
        moves.update(placements(f"contract {tile.id}", tile.shape, player.park))
    for pile in view.piles:
        if pile.boards_left and pile.price <= player.money:
            moves.update(expansions(pile, player.park))
    return moves


@pytest.mark.parametrize("players", [2, 4])
def test_every_placement_is_listed_and_each_once(players):
    compared = 0
    for match in sensible_game(players, seed=players):
        view = view_of(match)
        if view.decision.phase == PHASE_ACTIONS:
            [seat] = view.decision.seats
            assert sorted(match.legal_moves(seat)) == sorted(naive_moves(view, seat))
            compared += 1
    assert compared >= 15 * players
