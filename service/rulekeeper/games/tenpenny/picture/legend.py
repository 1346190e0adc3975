"""The colours, captions and queries on a view that the text and SVG pictures share."""

from collections.abc import Iterable, Iterator
from string import ascii_uppercase
from typing import NamedTuple

from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.engine.grid import Cell, Cells
from rulekeeper.games.tenpenny import moves
from rulekeeper.games.tenpenny.actions import BANK_MONEY, EXPANSION_PRICE
from rulekeeper.games.tenpenny.components import DECKS
from rulekeeper.games.tenpenny.notation import TenpennyNotation
from rulekeeper.games.tenpenny.park import MAX_TREES_CLEARED
from rulekeeper.games.tenpenny.v1 import components_pb2, move_pb2, state_pb2, view_pb2
from rulekeeper.games.tenpenny.v1.components_pb2 import (
    TRACK_AWE,
    TRACK_JOY,
    TRACK_THRILL,
    Attraction,
    Concession,
)

TenpennyScene = Scene[view_pb2.View, components_pb2.Components]
Piece = Attraction | Concession

CONCESSION = "concession"
COLOURS = {
    "souvenir": "#f29bb8",
    "west": "#e3a45c",
    "scifi": "#aab6cc",
    "undersea": "#5fc0d8",
    "fantasy": "#b99be6",
    "prehistoric": "#e8826b",
    CONCESSION: "#fbe9a6",
}
"""By a deck's word in notation."""
TRACK_COLOURS = {TRACK_THRILL: "#d9541e", TRACK_AWE: "#5b63d3", TRACK_JOY: "#d6447f"}


class OpenSpace(NamedTuple):
    """An action that any number of workers can take."""

    verb: str
    name: str
    effect: str
    seats: list[int]


class Highlight(NamedTuple):
    """What the last move touched in one park."""

    tile: int | None = None
    """Its place among the park's tiles."""
    cleared: Cells = frozenset()
    board: Cells = frozenset()


def kind_of(piece: Piece) -> str:
    return DECKS[piece.deck] if isinstance(piece, Attraction) else CONCESSION


def piece_of(tile: view_pb2.Tile) -> Piece:
    return tile.attraction if tile.HasField("attraction") else tile.concession


def cells_of(cells: Iterable[move_pb2.Cell]) -> Cells:
    return frozenset((cell.x, cell.y) for cell in cells)


def area_of(board: view_pb2.PlacedBoard) -> Cells:
    left, top = board.corner.x, board.corner.y
    return frozenset((left + x, top + y) for x in range(board.width) for y in range(board.height))


def marks_of(park: view_pb2.Park) -> dict[Cell, str]:
    return {
        (x, y): mark
        for y, row in enumerate(park.rows, 1)
        for x, mark in enumerate(row, park.left)
        if mark != " "
    }


def lettered(park: view_pb2.Park) -> Iterator[tuple[str, view_pb2.Tile]]:
    """Give each tile a letter, which is a capital for an attraction."""
    for letter, tile in zip(ascii_uppercase, park.tiles, strict=False):
        yield letter if tile.HasField("attraction") else letter.lower(), tile


def advertising(scene: TenpennyScene, piece: Piece) -> str:
    if not (isinstance(piece, Attraction) and piece.advertising_vp):
        return ""
    return scene.say("advertising", money=piece.advertising_cost, count=piece.advertising_vp)


def price_change(space: view_pb2.BuilderSpace) -> str:
    return f"{'-' if space.price_change < 0 else '+'}${abs(space.price_change)}"


def open_spaces(scene: TenpennyScene) -> list[OpenSpace]:
    kinds = (
        (state_pb2.ACTION_BANK, moves.Bank, "banker", BANK_MONEY),
        (state_pb2.ACTION_CLEAR, moves.Clear, "arborist", MAX_TREES_CLEARED),
        (state_pb2.ACTION_CONTRACT, moves.Contract, "contractor", 0),
        (state_pb2.ACTION_EXPAND, moves.Expand, "realtor", EXPANSION_PRICE),
    )
    return [
        OpenSpace(
            move.verb,
            scene.say(key),
            scene.say(f"{key}_gives", money=amount, count=amount),
            [worker.seat for worker in scene.view.workers if worker.action == action],
        )
        for action, move, key, amount in kinds
    ]


def holdings(scene: TenpennyScene, seat: int) -> list[str]:
    """The messages that name the shared pieces which a seat holds."""
    holders = {"shovel": scene.view.shovel_seat, "extra_worker": scene.view.extra_worker_seat}
    return [key for key, holder in holders.items() if holder == seat]


def prompt(scene: TenpennyScene) -> str:
    return "" if scene.status.over else scene.view.decision.prompt


def is_played_out(scene: TenpennyScene) -> bool:
    return scene.view.decision.phase == state_pb2.PHASE_OVER


def last_move(view: view_pb2.View) -> moves.Move | None:
    return TenpennyNotation().parse(view.last_move.split()) if view.last_move else None


def last_move_caption(scene: TenpennyScene) -> str:
    view = scene.view
    if not view.last_move:
        return ""
    return scene.stock("last_move", move=view.last_move, name=scene.name(view.last_move_seat))


def highlight_in(view: view_pb2.View, player: view_pb2.Player) -> Highlight:
    park = player.park
    match last_move(view) if player.seat == view.last_move_seat and park.boards else None:
        case moves.Build() | moves.Contract():
            return Highlight(tile=len(park.tiles) - 1)
        case moves.Advertise(attraction):
            places = {tile.attraction.id: place for place, tile in enumerate(park.tiles)}
            return Highlight(tile=places.get(attraction))
        case moves.Clear(cells):
            return Highlight(cleared=frozenset(marks_of(park).keys() & cells))
        case moves.Expand() | moves.PickProperty():
            return Highlight(board=area_of(park.boards[-1]))
    return Highlight()
