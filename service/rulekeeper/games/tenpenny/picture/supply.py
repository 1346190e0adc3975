"""What is on offer, as figures: attractions, concessions, and boards."""

from collections import Counter

from rulekeeper.engine.drawing.figure import Figure, beside, flow, shrunk, stack
from rulekeeper.engine.drawing.furniture import GAP, PADDING, box, panel, panels, spotlight
from rulekeeper.engine.drawing.theme import CARD, EDGE, INK, MONOSPACE, MUTED, PAPER, WHITE, blend
from rulekeeper.games.tenpenny import moves
from rulekeeper.games.tenpenny.components import DECKS
from rulekeeper.games.tenpenny.picture import emblems, legend
from rulekeeper.games.tenpenny.picture.land import face_figure, shape_figure
from rulekeeper.games.tenpenny.picture.legend import COLOURS, TenpennyScene
from rulekeeper.games.tenpenny.v1 import view_pb2 as pb
from rulekeeper.games.tenpenny.v1.components_pb2 import Concession

_CARD_HEIGHT = 222
_STRIPES = 9
_AWNING = 16
_PILE = 188
_STALL_HEIGHT = 86


def builder_cards(scene: TenpennyScene, width: float) -> Figure:
    spaces = scene.view.builder_spaces
    each = (width - 10 * (len(spaces) - 1)) / len(spaces)
    return beside([_card(scene, space, each) for space in spaces], 10)


def _card(scene: TenpennyScene, space: pb.BuilderSpace, width: float) -> Figure:
    kind, middle = DECKS[space.deck], width / 2
    card = Figure(width, _CARD_HEIGHT)
    card.rect(0, 0, width, _CARD_HEIGHT, 10, fill=CARD, stroke=EDGE)
    _awning(card, COLOURS[kind])
    emblems.kind_emblem(card, kind, 20, 20, 24)
    card.text(space.name, 38, 14, 13, fit=width - 44, bold=True)
    card.text(kind, 38, 29, 11, font=MONOSPACE)

    foot = _CARD_HEIGHT - 14
    card.line(10, foot - 13, width - 10, foot - 13, stroke=EDGE)
    left = scene.say("left", count=space.cards_left)
    card.text(left, width - 10, foot, 11, fit=44, anchor="end", fill=MUTED)
    card.text(legend.price_change(space), 28, 143, 13, anchor="middle", fill=MUTED, bold=True)
    if space.HasField("top"):
        top = space.top
        card.text(top.name, middle, 76, 14, fit=width - 12, anchor="middle", bold=True)
        emblems.coin(card, f"${space.price}", 28, 114, 38)
        shape = shrunk(shape_figure(top, 18), width - 66, 72)
        card.place(shape, (width + 48 - shape.width) / 2, 126 - shape.height / 2)
        if gains := emblems.gains(scene, top):
            row = shrunk(beside(gains, 5), width - 14)
            card.place(row, middle - row.width / 2, 170)
        card.text(legend.advertising(scene, top), 10, foot, 12, fit=width - 66)
    else:
        card.text(scene.say("empty"), middle, 110, 15, fit=width - 12, anchor="middle", fill=MUTED)

    if space.taken_by:
        card.rect(1, 64, width - 2, _CARD_HEIGHT - 65, 10, fill=PAPER, fill_opacity=0.35)
        emblems.worker(card, space.taken_by, width - 22, 46, 38)
    match legend.last_move(scene.view):
        case moves.Build(deck) | moves.TurnCarousel(deck) if deck == space.deck:
            spotlight(card, box(0, 0, width, _CARD_HEIGHT, 10))
    return card


def _awning(card: Figure, colour: str) -> None:
    width, stripe, top = card.width, card.width / _STRIPES, 40
    card.rect(0, 0, width, top, 10, fill=colour)
    card.rect(0, top / 2, width, top / 2, fill=colour)
    for first, fill in enumerate((blend(colour, INK, 0.12), blend(colour, WHITE, 0.75))):
        flaps = "".join(
            f"M{index * stripe:.1f} {top}v{_AWNING / 2:g}a1 1 0 0 0 {stripe:.1f} 0V{top}z"
            for index in range(first, _STRIPES, 2)
        )
        card.path(flaps, fill=fill)


def market(scene: TenpennyScene, width: float) -> Figure:
    """The concessions that are showing, beside the top expansion boards."""
    view = scene.view
    piles = beside([_pile(scene, pile) for pile in view.piles], GAP)
    room = width - piles.width - GAP - 4 * PADDING
    copies = Counter(each.id for each in view.concessions)
    kinds = {each.id: each for each in view.concessions}
    stalls = (_stall(scene, kinds[key], count, (room - 18) / 4) for key, count in copies.items())
    return panels(
        [(flow(stalls, room, 6, 6), scene.say("concessions")), (piles, scene.say("expansions"))]
    )


def _stall(scene: TenpennyScene, concession: Concession, copies: int, width: float) -> Figure:
    stall = Figure(width, _STALL_HEIGHT)
    stall.rect(0, 0, width, _STALL_HEIGHT, 8, fill=PAPER)
    name = concession.name if copies == 1 else f"{copies}× {concession.name}"
    stall.text(name, 8, 14, 13, fit=width - 14, bold=True)
    stall.text(concession.id, 8, 29, 11, fit=width - 14, fill=MUTED, font=MONOSPACE)
    shape = shrunk(shape_figure(concession, 17), 64, 40)
    stall.place(shape, 8, 61 - shape.height / 2)
    gains = stack(emblems.gains(scene, concession), 2)
    if gains.height:
        gains = shrunk(gains, width - 82, 42)
        stall.place(gains, width - 8 - gains.width, 61 - gains.height / 2)
    return stall


def _pile(scene: TenpennyScene, pile: pb.Pile) -> Figure:
    name = pile.top.name if pile.HasField("top") else scene.say("empty")
    heading = Figure(_PILE, 34)
    heading.text(scene.say("pile", pile=pile.number, name=name), 0, 8, 13, fit=_PILE, bold=True)
    heading.text(scene.say("left", count=pile.boards_left), 0, 25, 11, fit=_PILE, fill=MUTED)
    if not pile.HasField("top"):
        return heading
    faces = [_face("a", pile.top.face_a[:], 22), _face("b", pile.top.face_b[:], 22)]
    return stack([heading, flow(faces, _PILE, 8, 4)], 4)


def free_properties(scene: TenpennyScene, width: float) -> Figure | None:
    """The boards still to be picked. Face A is the same on all of them, so it is drawn once."""
    boards = scene.view.free_properties
    if not boards:
        return None
    faces = [
        _face("a", boards[0].face_a[:], 20, scene.say("any_board")),
        *(_face(f"{board.id} b", board.face_b[:], 20, board.name) for board in boards),
    ]
    return panel(flow(faces, width - 2 * PADDING, 16, 12), scene.say("properties"))


def _face(word: str, rows: list[str], size: float, name: str = "") -> Figure:
    """A board's face, captioned with its notation."""
    face = face_figure(rows, size)
    caption = Figure(max(face.width, 150 if name else 0), 32 if name else 14)
    caption.text(name, 0, 7, 13, fit=caption.width, bold=True)
    caption.text(word, 0, caption.height - 8, 12, fit=caption.width, fill=MUTED, font=MONOSPACE)
    return stack([face, caption], 6)
