"""The team as a figure: how the vote stands, and who has yet to vote."""

from rulekeeper.engine.drawing.figure import Figure, flow, stack, text_width
from rulekeeper.engine.drawing.furniture import panel, tick_box
from rulekeeper.engine.drawing.theme import (
    CARD,
    EDGE,
    INK,
    MONOSPACE,
    MUTED,
    NIGHT,
    PAPER,
    WHITE,
)
from rulekeeper.games.injawara.picture import legend
from rulekeeper.games.injawara.picture.legend import InjawaraScene

_MAX_SEATS_LABELLED = 8
_MOVE_WIDTH = 360
_BAR_WIDTH = 220
_SEAT_WIDTH = 30


def team(scene: InjawaraScene, width: float) -> Figure | None:
    voting = legend.is_voting(scene)
    if not (voting or scene.names):
        return None
    members = flow((_member(scene, seat) for seat in scene.seats), width, 5, 5)
    if not voting:
        return panel(members, scene.stock("team"))
    bars = [_bar(scene, move, voters, width) for move, voters in legend.tally(scene)]
    return panel(stack([*bars, members], 8), legend.ballot_heading(scene))


def _bar(scene: InjawaraScene, move: str, voters: list[int], width: float) -> Figure:
    """A move's votes, on a bar that is full when they suffice."""
    bar = Figure(width, 22)
    share = min(1, len(voters) / scene.view.ballot.votes_needed)
    bar.text(move, 0, 10, 14, fit=_MOVE_WIDTH - 10, font=MONOSPACE, bold=True)
    bar.rect(_MOVE_WIDTH, 3, _BAR_WIDTH, 14, 7, fill=EDGE)
    bar.rect(_MOVE_WIDTH, 3, max(14, _BAR_WIDTH * share), 14, 7, fill=NIGHT)
    bar.text(str(len(voters)), _MOVE_WIDTH + _BAR_WIDTH + 28, 10, 16, anchor="end", bold=True)
    names = scene.stock("comma").join(map(scene.name, voters))
    if len(voters) > 3:
        first = scene.stock("comma").join(map(scene.name, voters[:2]))
        names = scene.stock("and_more", names=first, count=len(voters) - 2)
    left = _MOVE_WIDTH + _BAR_WIDTH + 42
    bar.text(names, left, 10, 13, fit=width - left, fill=MUTED)
    return bar


def _member(scene: InjawaraScene, seat: int) -> Figure:
    """A seat's chip, ticked once it has voted. With many seats, a nameless one is just a number."""
    voted = legend.is_voting(scene) and seat not in scene.status.to_move
    few = len(scene.seats) <= _MAX_SEATS_LABELLED
    label = scene.name(seat) if few or seat in scene.names else ""
    if absence := scene.absences.get(seat):
        label = f"{label} ({absence})"
    widest = 220 if few or absence else 100
    room = min(widest, text_width(label, 13)) + 12 if label else 0

    chip = Figure(_SEAT_WIDTH + room + 2, 26)
    chip.rect(0, 0, chip.width, 26, 13, fill=PAPER if voted else CARD, stroke=EDGE)
    chip.rect(0, 0, _SEAT_WIDTH, 26, 13, fill=NIGHT if voted else CARD, stroke=NIGHT)
    chip.text(
        str(seat), _SEAT_WIDTH / 2, 13, 13, anchor="middle", fill=WHITE if voted else INK, bold=True
    )
    chip.text(label, _SEAT_WIDTH + 5, 13, 13, fit=room - 11, fill=MUTED if absence else INK)
    if voted:
        tick_box(chip, _SEAT_WIDTH - 2, 3, True, 12)
    return chip
