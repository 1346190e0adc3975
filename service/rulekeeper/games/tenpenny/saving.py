"""Encodes a position as a State message, in the order of its fields.

A move changes few of a position's parts, so their encodings are kept.
"""

from functools import lru_cache

from rulekeeper.engine.wire import framer
from rulekeeper.games.tenpenny.cells import Area, names_of
from rulekeeper.games.tenpenny.park import Plot
from rulekeeper.games.tenpenny.position import Player, Position, Worker
from rulekeeper.games.tenpenny.tracks import Discs
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb
from rulekeeper.games.tenpenny.v1.move_pb2 import SIDE_LEFT, SIDE_RIGHT

_PLAYER = framer(pb.State, "players")
_DECK = framer(pb.State, "decks")
_PILE = framer(pb.State, "piles")


def encode_state(position: Position) -> bytes:
    markers = pb.State(
        phase=position.phase,
        bonus_track=position.bonus_track,
        advertiser=position.advertiser,
        shovel_seat=position.shovel,
        extra_worker_seat=position.extra_worker,
        carousel=position.carousel,
    )
    latest = pb.State(
        last_tile_seat=position.last_tile_seat,
        last_move=str(position.last_move or ""),
        last_move_seat=position.last_move_seat,
        round=position.round,
    )
    return b"".join(
        [
            markers.SerializeToString(),
            *map(_player, position.players),
            *map(_worker, position.workers),
            *map(_track, position.tracks.values()),
            *map(_DECK, map(_stack, position.decks.values())),
            *map(_PILE, map(_stack, position.piles.values())),
            _concessions(position.concessions, position.concession_stack),
            latest.SerializeToString(),
        ]
    )


def _player(player: Player) -> bytes:
    parts = [_holdings(player.goals, player.discarded_goal, player.money, player.vp_tokens)]
    park = player.park
    if park.plots:
        parts.append(_grounds(park.plots, park.cleared))
        parts += [_tile(piece.id, names) for piece, _, names in park.tiles]
    if player.advertised:
        parts.append(pb.PlayerState(advertised=player.advertised).SerializeToString())
    return _PLAYER(b"".join(parts))


@lru_cache(maxsize=1024)
def _holdings(goals: tuple[str, ...], discarded_goal: str, money: int, vp_tokens: int) -> bytes:
    return pb.PlayerState(
        goals=goals, discarded_goal=discarded_goal, money=money, vp_tokens=vp_tokens
    ).SerializeToString()


@lru_cache(maxsize=1024)
def _grounds(plots: tuple[Plot, ...], cleared: Area) -> bytes:
    saved = pb.PlayerState(
        property_board=plots[0].board, face=plots[0].layout.face, cleared=names_of(cleared)
    )
    for board, layout, (x, y) in plots[1:]:
        side = SIDE_LEFT if x < 1 else SIDE_RIGHT
        saved.expansions.add(
            board=board, side=side, face=layout.face, rotation=layout.rotation, row=y
        )
    return saved.SerializeToString()


@lru_cache(maxsize=4096)
def _tile(piece_id: str, names: str) -> bytes:
    return pb.PlayerState(tiles=[pb.TileState(id=piece_id, cells=names)]).SerializeToString()


@lru_cache(maxsize=64)
def _worker(worker: Worker) -> bytes:
    return pb.State(workers=[pb.Worker(**worker._asdict())]).SerializeToString()


@lru_cache(maxsize=1024)
def _track(discs: Discs) -> bytes:
    return pb.State(tracks=[pb.TrackState(**discs._asdict())]).SerializeToString()


@lru_cache(maxsize=2048)
def _stack(ids: tuple[str, ...]) -> bytes:
    return pb.Stack(ids=ids).SerializeToString()


@lru_cache(maxsize=256)
def _concessions(showing: tuple[str, ...], stack: tuple[str, ...]) -> bytes:
    return pb.State(concessions=showing, concession_stack=stack).SerializeToString()
