"""Reads a State message, which may hold anything. Each list's length is checked first."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from rulekeeper.engine.notation import MAX_NOTATION_LENGTH
from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.reasons import IMPOSSIBLE_STATE, require
from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.tenpenny.bitboard import (
    MAX_EXPANSIONS,
    Area,
    area_named,
    names_of,
    with_neighbours,
)
from rulekeeper.games.tenpenny.components import DECKS, FACES, TRACKS, Box, Piece
from rulekeeper.games.tenpenny.moves import SIDES, Keep, Move
from rulekeeper.games.tenpenny.notation import TenpennyNotation
from rulekeeper.games.tenpenny.park import Park, Tile
from rulekeeper.games.tenpenny.position import PILES, ROUNDS, WORKERS, Player, Position, Worker
from rulekeeper.games.tenpenny.tracks import Discs
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb
from rulekeeper.games.tenpenny.v1.components_pb2 import Face
from rulekeeper.games.tenpenny.v1.move_pb2 import Side

_Expansion = tuple[str, Side, Face, int, int]

_MAX_ACTIONS = (WORKERS + 1) * ROUNDS
_MAX_LIST_LENGTH = 1000
_MAX_CELL_TEXT_LENGTH = 400
_NO_TILE = (None, 0)
_NOTATION = TenpennyNotation()


def load(state: pb.State, pack: Pack[Box], players: int) -> Position:
    require(1 <= state.round <= ROUNDS, "round", "must be 1 to 5")
    seated, workers = state.players, state.workers
    tracks, decks, piles = state.tracks, state.decks, state.piles
    require(len(seated) == players, "players", "must have one entry for each seat")
    require(len(workers) <= WORKERS * players + 1, "workers", "must be one round's")
    require(len(tracks) == len(TRACKS), "tracks", "must be three")
    require(len(decks) == len(DECKS), "decks", "must be six")
    require(len(piles) == len(PILES), "piles", "must be two")

    box = pack.components
    return Position(
        pack,
        tuple([_player(player, box, index) for index, player in enumerate(seated[:])]),
        {track: _discs(tracks[index], players) for index, track in enumerate(TRACKS)},
        {deck: _ids(decks[index].ids, "decks") for index, deck in enumerate(DECKS)},
        {pile: _ids(piles[index].ids, "piles") for index, pile in enumerate(PILES)},
        _ids(state.concession_stack, "concession_stack"),
        state.shovel_seat,
        _ids(state.concessions, "concessions"),
        state.round,
        state.phase,
        state.bonus_track,
        state.advertiser,
        state.extra_worker_seat,
        state.carousel,
        tuple([Worker(worker.seat, worker.action, worker.deck) for worker in workers[:]]),
        state.last_tile_seat,
        _last_move(state.last_move),
        state.last_move_seat,
    )


def _ids(ids: Sequence[str], field: str) -> tuple[str, ...]:
    if len(ids) > _MAX_LIST_LENGTH:
        raise IMPOSSIBLE_STATE(field=field, detail="is longer than any pack allows")
    return tuple(ids[:])  # a slice is read in one call, and is far quicker than iterating


def _last_move(notation: str) -> Move | None:
    if not notation:
        return None
    with suppress(Refusal):
        if len(notation) <= MAX_NOTATION_LENGTH and (words := notation.split()):
            move = _NOTATION.parse(words)
            if str(move) == notation and not isinstance(move, Keep):
                return move
    raise IMPOSSIBLE_STATE(field="last_move", detail="must be a public move, spelled canonically")


def _discs(track: pb.TrackState, players: int) -> Discs:
    seats, spaces = track.seats, track.spaces
    require(len(seats) == len(spaces) <= players, "tracks", "must have one space for each disc")
    return Discs(tuple(seats[:]), tuple(spaces[:]))


def _player(saved: pb.PlayerState, box: Box, index: int) -> Player:
    try:
        return Player(
            _ids(saved.goals, "goals"),
            saved.discarded_goal,
            saved.money,
            saved.vp_tokens,
            _park(saved, box),
            _ids(saved.advertised, "advertised"),
        )
    except Refusal as refusal:
        raise refusal.noting(field=f"players[{index}].{refusal.params['field']}") from None


def _park(saved: pb.PlayerState, box: Box) -> Park:
    """Lay the park out again, by the rules that laid it out in play."""
    tiles, expansions, cleared_names = saved.tiles, saved.expansions, saved.cleared
    if not saved.property_board:
        empty = not (tiles or expansions or cleared_names or saved.face)
        require(empty, "property_board", "must be given for a park")
        return Park()

    require(len(expansions) <= MAX_EXPANSIONS, "expansions", "must be no more than its workers")
    require(
        len(cleared_names) <= _MAX_CELL_TEXT_LENGTH, "cleared", "must be no more than its workers"
    )
    attached = tuple([(e.board, e.side, e.face, e.rotation, e.row) for e in expansions[:]])
    park = _land(box, saved.property_board, saved.face, attached, cleared_names)

    require(len(tiles) <= _MAX_ACTIONS, "tiles", "must be no more than its workers")
    placed: list[Tile] = []
    room, covered = park.land ^ park.trees, 0
    for message in tiles[:]:
        piece, names = box.pieces.get(message.id), message.cells
        tile, blocked = (
            _tile(piece, names) if piece and len(names) <= _MAX_CELL_TEXT_LENGTH else _NO_TILE
        )
        if tile is None or tile.area & room != tile.area:
            detail = "must be a tile of the pack's, in its own shape, where the rules let it lie"
            raise IMPOSSIBLE_STATE(field=f"tiles[{len(placed)}]", detail=detail)
        placed.append(tile)
        covered |= tile.area
        room ^= room & blocked
    return park._replace(tiles=tuple(placed), covered=covered)


# Tiles and land come back unchanged in most later states of their game, hence the caches.
@lru_cache(maxsize=4096)
def _tile(piece: Piece, names: str) -> tuple[Tile | None, Area]:
    """A tile, and the cells that it blocks: its own and their neighbours."""
    area = area_named(names)
    if area and piece.shape.matches(area):
        return Tile(piece, area, names_of(area)), with_neighbours(area)
    return _NO_TILE


@lru_cache(maxsize=2048)
def _land(
    box: Box, board_id: str, face: Face, expansions: tuple[_Expansion, ...], cleared_names: str
) -> Park:
    """A park without its tiles."""
    board = box.properties.get(board_id)
    if board is None or face not in FACES:
        raise IMPOSSIBLE_STATE(field="property_board", detail="must be a face of the pack's")
    park = Park.on(board.id, board.layouts[face, 0])
    for expansion in expansions:
        park = _attached_again(park, expansion, box)
    cleared = area_named(cleared_names)
    if cleared is None or cleared & ~park.trees:
        raise IMPOSSIBLE_STATE(field="cleared", detail="must be different cells that had trees")
    return park._replace(trees=park.trees ^ cleared, cleared=cleared)


def _attached_again(park: Park, expansion: _Expansion, box: Box) -> Park:
    board_id, side, face, rotation, row = expansion
    board = box.expansions.get(board_id)
    layout = board.layouts.get((face, rotation)) if board else None
    detail = "must be a board of the pack's, with a side, a face and a rotation"
    if board and layout and side in SIDES:
        try:
            return park.with_expansion(board.id, layout, side, row)
        except Refusal as refusal:
            detail = f"breaks the rule {refusal.reason.name}"
    raise IMPOSSIBLE_STATE(field=f"expansions[{len(park.plots) - 1}]", detail=detail)
