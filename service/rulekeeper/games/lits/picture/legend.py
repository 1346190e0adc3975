"""The colours and captions that the text and SVG pictures share."""

from collections.abc import Sequence

from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.games.lits.v1 import lits_pb2

LitsScene = Scene[lits_pb2.View, lits_pb2.Components]

COLUMNS = "abcdefghij"
SHAPE_COLOURS = {"L": "#ee7d68", "I": "#f3c34f", "T": "#6fc08c", "S": "#6fb1e8"}
SYMBOL_COLOURS = {"X": None, "O": "#a8702a"}
"""Unlike any piece's, since the pieces belong to neither player. X is in plain ink."""


def letter_of(shape: int) -> str:
    return lits_pb2.Shape.Name(shape).removeprefix("SHAPE_")


def sides(scene: LitsScene) -> list[tuple[int, str]]:
    """Each seat, with the symbol that it plays."""
    return sorted([(scene.view.x_seat, "X"), (scene.view.o_seat, "O")])


def last_cells(scene: LitsScene) -> Sequence[str]:
    """The cells that the last move covered: none before the first, or after a swap."""
    pieces = scene.view.pieces
    return pieces[-1].cells if pieces and not _just_swapped(scene.view) else ()


def last_move(scene: LitsScene) -> str:
    view = scene.view
    if not view.pieces:
        return ""
    if _just_swapped(view):
        return scene.stock("last_move", name=scene.name(2), move="swap")
    move = " ".join([letter_of(view.pieces[-1].shape), *view.pieces[-1].cells])
    return scene.stock("last_move", name=scene.name(view.placed_by[-1]), move=move)


def _just_swapped(view: lits_pb2.View) -> bool:
    return len(view.pieces) == 1 and view.x_seat == 2
