"""What a worker can do: the Builder, Banker, Arborist, Contractor and Realtor."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from rulekeeper.engine.grid import Cell
from rulekeeper.engine.refusals import Term
from rulekeeper.engine.turn import Turn
from rulekeeper.games.tenpenny import reasons, rounds, supply
from rulekeeper.games.tenpenny.bitboard import names_of, spell
from rulekeeper.games.tenpenny.components import (
    DECK_TERMS,
    DECKS,
    FACES,
    MONEY_ICONS,
    TRACK_ICONS,
    TRACK_TERMS,
    Piece,
)
from rulekeeper.games.tenpenny.moves import SIDES, Bank, Build, Clear, Contract, Expand
from rulekeeper.games.tenpenny.park import MAX_TREES_CLEARED
from rulekeeper.games.tenpenny.position import Position, Worker
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb
from rulekeeper.games.tenpenny.v1.components_pb2 import Track

BANK_MONEY = 2
EXPANSION_PRICE = 3


def legal_moves(position: Position, seat: int) -> list[str]:
    park = position.player(seat).park
    room = park.room
    moves = []
    for card in affordable_cards(position, seat):
        moves += card.shape.spell_placements(room, str(Build(card.deck)))
    moves.append(Bank.verb)
    trees = names_of(park.trees).split()
    for count in range(MAX_TREES_CLEARED + 1):
        moves += [" ".join((Clear.verb, *cells)) for cells in combinations(trees, count)]
    for tile in showing_concessions(position):
        moves += tile.shape.spell_placements(room, str(Contract(tile.id)))
    moves += map(str, expansion_choices(position, seat))
    return moves


def affordable_cards(position: Position, seat: int) -> list[Piece]:
    """The top cards whose spaces are free and whose prices the seat can pay."""
    money = position.player(seat).money
    cards = [position.top_card(deck) for deck in DECKS if not position.builder_at(deck)]
    return [card for card in cards if card and position.price_of(card) <= money]


def showing_concessions(position: Position) -> list[Piece]:
    """Each kind once, since its copies are alike."""
    return [position.box.concessions[tile] for tile in dict.fromkeys(position.concessions)]


def expansion_choices(position: Position, seat: int) -> Iterator[Expand]:
    player = position.player(seat)
    for pile, boards in position.piles.items():
        if boards and player.money >= EXPANSION_PRICE:
            for side in SIDES:
                for layout in position.box.expansions[boards[0]].distinct_layouts:
                    for row in player.park.rows_for(layout, side):
                        yield Expand(pile, side, layout.face, layout.rotation, row)


def build(position: Position, seat: int, move: Build, turn: Turn) -> Position:
    deck = DECK_TERMS[move.deck]
    if builder := position.builder_at(move.deck):
        raise reasons.SPACE_TAKEN(deck=deck, taken_by=builder)
    card = position.top_card(move.deck)
    if card is None:
        raise reasons.DECK_EMPTY(deck=deck)
    price = position.price_of(card)
    position = position.with_player(seat, money=position.player(seat).money_after_paying(price))

    attraction = position.pack.term("attraction", card.id)
    turn.tell(
        "built", seat=seat, attraction=attraction, deck=deck, price=price, cells=spell(move.cells)
    )
    position = _place_tile(position, seat, card, move.cells, turn)
    position = position._replace(decks={**position.decks, move.deck: position.decks[move.deck][1:]})
    supply.show_top_card(position, move.deck, turn)
    return _place_worker(position, Worker(seat, pb.ACTION_BUILD, move.deck), turn)


def bank(position: Position, seat: int, move: Bank, turn: Turn) -> Position:
    turn.tell("banked", seat=seat, money=BANK_MONEY)
    position = position.with_gain(seat, money=BANK_MONEY)
    return _place_worker(position, Worker(seat, pb.ACTION_BANK), turn)


def clear(position: Position, seat: int, move: Clear, turn: Turn) -> Position:
    position = position.with_player(seat, park=position.player(seat).park.without_trees(move.cells))
    if move.cells:
        turn.tell("cleared", seat=seat, cells=spell(move.cells))
    else:
        turn.tell("cleared_nothing", seat=seat)
    return _place_worker(position, Worker(seat, pb.ACTION_CLEAR), turn)


def contract(position: Position, seat: int, move: Contract, turn: Turn) -> Position:
    showing = list(position.concessions)
    if move.concession not in showing:
        raise reasons.CONCESSION_NOT_SHOWING(concession=move.concession)
    showing.remove(move.concession)

    concession = position.pack.term("concession", move.concession)
    turn.tell("contracted", seat=seat, concession=concession, cells=spell(move.cells))
    tile = position.box.concessions[move.concession]
    position = _place_tile(position, seat, tile, move.cells, turn)
    position = position._replace(concessions=tuple(showing))
    return _place_worker(position, Worker(seat, pb.ACTION_CONTRACT), turn)


def expand(position: Position, seat: int, move: Expand, turn: Turn) -> Position:
    if not position.piles[move.pile]:
        raise reasons.PILE_EMPTY(pile=move.pile)
    board, *rest = position.piles[move.pile]
    player = position.player(seat)
    money = player.money_after_paying(EXPANSION_PRICE)
    layout = position.box.expansions[board].layouts[move.face, move.rotation]
    park = player.park.with_expansion(board, layout, move.side, move.row)

    turn.record_as(Expand(move.pile, move.side, layout.face, layout.rotation, move.row))
    turn.tell(
        "expanded",
        seat=seat,
        board=position.pack.term("expansion", board),
        price=EXPANSION_PRICE,
        side=Term(SIDES[move.side], f"tenpenny.side.{SIDES[move.side]}"),
        face=FACES[layout.face],
        rotation=layout.rotation,
        corner=spell([park.plots[-1].corner]),
    )
    position = position.with_player(seat, money=money, park=park)
    position = position._replace(piles={**position.piles, move.pile: tuple(rest)})
    supply.show_top_board(position, move.pile, turn)
    return _place_worker(position, Worker(seat, pb.ACTION_EXPAND), turn)


def _place_tile(
    position: Position, seat: int, piece: Piece, cells: Sequence[Cell], turn: Turn
) -> Position:
    park = position.player(seat).park.with_tile(piece, cells)
    position = position.with_player(seat, park=park)._replace(last_tile_seat=seat)
    for track, steps in piece.steps.items():
        position = _advance(position, seat, track, steps, turn)
    for cell, mark in park.icons_in(park.tiles[-1].area):
        if mark in MONEY_ICONS:
            turn.tell("money_icon_covered", seat=seat, cell=spell([cell]), money=MONEY_ICONS[mark])
            position = position.with_gain(seat, money=MONEY_ICONS[mark])
        else:
            track = TRACK_ICONS[mark]
            turn.tell("track_icon_covered", seat=seat, cell=spell([cell]), track=TRACK_TERMS[track])
            position = _advance(position, seat, track, 1, turn)
    return position


def _advance(position: Position, seat: int, track: Track, steps: int, turn: Turn) -> Position:
    start = position.tracks[track].space_of(seat)
    taken = min(steps, position.box.last_space[track] - start)
    if taken:
        turn.tell("advanced", seat=seat, track=TRACK_TERMS[track], steps=taken, space=start + taken)
        position = position.with_disc(track, seat, start + taken)
    if taken < steps:
        turn.tell("steps_lost", seat=seat, track=TRACK_TERMS[track], steps=steps - taken)
    return position


def _place_worker(position: Position, worker: Worker, turn: Turn) -> Position:
    position = position._replace(workers=(*position.workers, worker))
    if len(position.workers) < len(position.worker_order):
        return position
    return rounds.begin_bonuses(position, turn)
