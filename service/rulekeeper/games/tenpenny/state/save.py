"""Writes a position as a State message."""

from functools import lru_cache

from rulekeeper.games.tenpenny.bitboard import names_of
from rulekeeper.games.tenpenny.park import Plot
from rulekeeper.games.tenpenny.position import Player, Position, Worker
from rulekeeper.games.tenpenny.tracks import Discs
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb
from rulekeeper.games.tenpenny.v1.move_pb2 import SIDE_LEFT, SIDE_RIGHT


def save(position: Position) -> pb.State:
    return pb.State(
        phase=position.phase,
        bonus_track=position.bonus_track,
        advertiser=position.advertiser,
        shovel_seat=position.shovel,
        extra_worker_seat=position.extra_worker,
        carousel=position.carousel,
        players=map(_player, position.players),
        workers=map(_worker, position.workers),
        tracks=map(_track, position.tracks.values()),
        decks=map(_stack, position.decks.values()),
        piles=map(_stack, position.piles.values()),
        concessions=position.concessions,
        concession_stack=position.concession_stack,
        last_tile_seat=position.last_tile_seat,
        last_move=str(position.last_move or ""),
        last_move_seat=position.last_move_seat,
        round=position.round,
    )


# A move changes few of a position's parts, so their messages are cached. A constructor copies
# the messages that it is given, so no caller can change a cached one.


@lru_cache(maxsize=1024)
def _player(player: Player) -> pb.PlayerState:
    park = player.park
    return pb.PlayerState(
        goals=player.goals,
        discarded_goal=player.discarded_goal,
        money=player.money,
        vp_tokens=player.vp_tokens,
        property_board=park.plots[0].board if park.plots else None,
        face=park.plots[0].layout.face if park.plots else None,
        expansions=map(_expansion, park.plots[1:]),
        cleared=names_of(park.cleared),
        tiles=[pb.TileState(id=tile.piece.id, cells=tile.names) for tile in park.tiles],
        advertised=player.advertised,
    )


def _expansion(plot: Plot) -> pb.ExpansionState:
    board, layout, (column, row) = plot
    side = SIDE_LEFT if column < 1 else SIDE_RIGHT
    return pb.ExpansionState(
        board=board, side=side, face=layout.face, rotation=layout.rotation, row=row
    )


@lru_cache(maxsize=64)
def _worker(worker: Worker) -> pb.Worker:
    return pb.Worker(seat=worker.seat, action=worker.action, deck=worker.deck)


@lru_cache(maxsize=1024)
def _track(discs: Discs) -> pb.TrackState:
    return pb.TrackState(seats=discs.seats, spaces=discs.spaces)


@lru_cache(maxsize=2048)
def _stack(ids: tuple[str, ...]) -> pb.Stack:
    return pb.Stack(ids=ids)
