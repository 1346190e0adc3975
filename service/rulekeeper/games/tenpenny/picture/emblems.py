"""The icons on cards and boards. Each is designed on a 24 by 24 square."""

from rulekeeper.engine.drawing.figure import Figure, text_width
from rulekeeper.engine.drawing.theme import GOLD, INK, NIGHT, WHITE, blend, seat_colour
from rulekeeper.games.tenpenny.components import steps_by_track
from rulekeeper.games.tenpenny.picture import legend
from rulekeeper.games.tenpenny.v1 import components_pb2 as pb

SUN = (
    "M12 7.5a4.5 4.5 0 1 0 .01 0z"
    "M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M19 19l-1.4-1.4M5 19l1.4-1.4M19 5l-1.4 1.4"
)
SHOVEL = "M17 3l4 4M19 5l-9 9M7 11l6 6-3 3c-2 2-7 1-7 1s-1-5 1-7z"
MEEPLE = (
    "M12 2a4 4 0 0 0-3.5 6C5 9 2 10.5 2 12s3 2 5 1.5C6 16 3.5 19 3.5 22H10l2-2.5 2 2.5h6.5"
    "c0-3-2.5-6-3.5-8.5 2 .5 5 0 5-1.5s-3-3-6.5-4A4 4 0 0 0 12 2z"
)
_KINDS = {
    "souvenir": "M4 9h16v4H4zM6 13v8h12v-8M12 21V9C6 9 6 3 9 4s3 5 3 5c6 0 6-6 3-5s-3 5-3 5",
    "west": "M10 21V5c0-2.5 4-2.5 4 0v16M10 15H8c-3 0-3-2-3-6M14 13h2c3 0 3-2 3-6M6 21h12",
    "scifi": "M12 2c5 4 4 10 3 14H9C8 12 7 6 12 2zM8 12l-3 7 4-3M16 12l3 7-4-3M12 19v3M12 9h.1",
    "undersea": "M2 12c4-7 11-7 15 0-4 7-11 7-15 0zM17 12l5-4v8zM7 11h.1",
    "fantasy": "M4 21V5h3v3h3.5V5h3v3H17V5h3v16zM9.5 21v-4c0-3.5 5-3.5 5 0v4",
    "prehistoric": "M2 21l7-12h6l7 12zM7 13l3 2 2-2 2 2 3-2M12 6V2M8 5L6.5 3M16 5l1.5-2",
    legend.CONCESSION: "M3 10l2-6h14l2 6c0 3-6 3-6 0 0 3-6 3-6 0 0 3-6 3-6 0zM5 13v7h14v-7",
}
_TRACKS = {
    pb.TRACK_THRILL: "M14 2L5 13.5h6L9.5 22 19 10h-6z",
    pb.TRACK_AWE: "M12 2l2.9 6.6 7.1.7-5.4 4.8 1.6 7L12 17.5l-6.2 3.6 1.6-7L2 9.3l7.1-.7z",
    pb.TRACK_JOY: "M12 21C-5 10 6-2 12 7c6-9 17 3 0 14z",
}
_CROWN = "M12 1.5c3.5 0 5.5 2.5 5.5 4.5 4.5 2 4.5 11-2 11h-7c-6.5 0-6.5-9-2-11 0-2 2-4.5 5.5-4.5z"


def kind_emblem(figure: Figure, kind: str, x: float, y: float, size: float) -> None:
    ink = blend(legend.COLOURS[kind], INK, 0.72)
    figure.icon(_KINDS[kind], x, y, size, fill="none", stroke=ink, stroke_width=1.8)


def track_emblem(figure: Figure, track: pb.Track, x: float, y: float, size: float) -> None:
    figure.circle(x, y, size / 2, fill=legend.TRACK_COLOURS[track])
    figure.icon(_TRACKS[track], x, y, size * 0.7, fill=WHITE)


def income_emblem(figure: Figure, x: float, y: float, size: float) -> None:
    """An arrow in a circle, for money that comes every round."""
    arrow = "M19.5 15A8 8 0 1 1 19 8M20 3v5.5h-5.5"
    figure.icon(arrow, x, y, size, fill="none", stroke=INK, stroke_width=3)


def coin(figure: Figure, text: str, x: float, y: float, size: float) -> None:
    figure.circle(x, y, size / 2, fill=GOLD, stroke="#a97a16", stroke_width=size / 18)
    figure.text(text, x, y, size * 0.5, fit=size * 0.8, anchor="middle", bold=True)


def tree(figure: Figure, x: float, y: float, size: float) -> None:
    figure.icon("M12 15v6", x, y, size, stroke="#6b4526", stroke_width=3.2)
    figure.icon(_CROWN, x, y, size, fill="#3f8a4a", stroke="#2a6335", stroke_width=1.2)


def stump(figure: Figure, x: float, y: float, size: float) -> None:
    figure.circle(x, y, size * 0.2, fill="#e3c596", stroke="#6b4526", stroke_width=size / 12)


def worker(
    figure: Figure, seat: int, x: float, y: float, size: float, *, lit: bool = False
) -> None:
    """A worker, marked with its seat's number."""
    if lit:
        figure.icon(MEEPLE, x, y, size, fill=INK, stroke=INK, stroke_width=6)
    figure.icon(
        MEEPLE,
        x,
        y,
        size,
        fill=seat_colour(seat),
        stroke=WHITE,
        stroke_width=1.8,
        paint_order="stroke",
    )
    figure.circle(x, y + size * 0.05, size * 0.25, fill=seat_colour(seat))
    figure.text(str(seat), x, y + size * 0.02, size * 0.42, anchor="middle", fill=WHITE, bold=True)


def gains(scene: legend.TenpennyScene, piece: legend.Piece) -> list[Figure]:
    """What a tile gives: points, income, and steps on the tracks."""
    shown = []
    if isinstance(piece, pb.Attraction) and piece.vp:
        shown.append(_tag(scene.say("vp", count=piece.vp), NIGHT, WHITE))
    if piece.income:
        shown.append(income := _tag(f"${piece.income}", GOLD, INK, indent=13))
        income_emblem(income, 9.5, 9, 13)
    for track, count in steps_by_track(piece.steps).items():
        steps = Figure(20 + text_width(str(count), 13, bold=True), 18)
        track_emblem(steps, track, 9, 9, 18)
        steps.text(str(count), 20, 9, 13, bold=True)
        shown.append(steps)
    return shown


def _tag(text: str, fill: str, ink: str, indent: float = 0) -> Figure:
    room = min(52, text_width(text, 12, bold=True))
    tag = Figure(indent + room + 9, 18)
    tag.rect(0, 0, tag.width, 18, 5, fill=fill)
    tag.text(text, tag.width - 4.5 - room / 2, 9, 12, fit=52, anchor="middle", fill=ink, bold=True)
    return tag
