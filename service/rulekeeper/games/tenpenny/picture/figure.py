"""The SVG picture: the round, what is on offer, the main board and the parks."""

from rulekeeper.engine.drawing import furniture, theme
from rulekeeper.engine.drawing.figure import Figure, beside, stack
from rulekeeper.engine.drawing.furniture import GAP, PADDING
from rulekeeper.games.tenpenny import moves
from rulekeeper.games.tenpenny.components import TRACKS
from rulekeeper.games.tenpenny.picture import emblems, legend, supply
from rulekeeper.games.tenpenny.picture.legend import TRACK_COLOURS, OpenSpace, TenpennyScene
from rulekeeper.games.tenpenny.picture.players import players
from rulekeeper.games.tenpenny.v1 import view_pb2 as pb

_WIDTH = 1000
_TRACKS = 540
_TRACK_LEFT = 108
_SPACES = _WIDTH - _TRACKS - GAP - 4 * PADDING
_MAX_SPACES_NUMBERED = 24


def draw_figure(scene: TenpennyScene) -> Figure:
    """Once the game is played out, nothing is on offer, and the parks come first."""
    rounds, note = _round(scene), furniture.last_move_note(legend.last_move_caption(scene), _WIDTH)
    if legend.is_played_out(scene):
        tracks = furniture.panel(_tracks(scene, _WIDTH - 2 * PADDING), scene.say("tracks"))
        return stack([players(scene, _WIDTH), tracks, note], GAP)
    spaces = [_open_space(scene, space) for space in legend.open_spaces(scene)]
    main_board = [
        (_tracks(scene, _TRACKS), scene.say("tracks")),
        (stack([beside(spaces[:2], 6), beside(spaces[2:], 6)], 6), ""),
    ]
    return stack(
        [
            rounds,
            supply.free_properties(scene, _WIDTH),
            supply.builder_cards(scene, _WIDTH),
            supply.market(scene, _WIDTH),
            furniture.panels(main_board),
            players(scene, _WIDTH),
            note,
        ],
        GAP,
    )


def _round(scene: TenpennyScene) -> Figure:
    view = scene.view
    strip = Figure(_WIDTH)
    for index in range(view.rounds):
        fill = theme.NIGHT if index < view.round else theme.CARD
        strip.path(f"M{index * 20} 2h17l-8.5 21z", fill=fill, stroke=theme.NIGHT, stroke_width=1.2)
    left = view.rounds * 20 + 8.0
    heading = scene.say("round", round=view.round, rounds=view.rounds)
    left += strip.text(heading, left, 12, 17, fit=200, bold=True) + 20
    strip.height = max(24, strip.paragraph(legend.prompt(scene), left, 1, _WIDTH - left, 16))
    return strip


def _tracks(scene: TenpennyScene, width: float) -> Figure:
    return stack((_track(scene, track, width) for track in scene.view.tracks), 4)


def _track(scene: TenpennyScene, track: pb.TrackView, width: float) -> Figure:
    layout = track.layout
    figure = Figure(width, 52)
    emblems.track_emblem(figure, layout.track, 13, 24, 26)
    figure.text(layout.name, 32, 17, 15, fit=_TRACK_LEFT - 38, bold=True)
    figure.text(TRACKS[layout.track], 32, 33, 11, fill=theme.MUTED, font=theme.MONOSPACE)

    pitch = (width - _TRACK_LEFT) / max(each.layout.length for each in scene.view.tracks)
    shade = theme.blend(TRACK_COLOURS[layout.track], theme.WHITE, 0.86)
    sun = theme.blend(theme.GOLD, theme.WHITE, 0.45)
    for space in range(1, layout.length + 1):
        left, sunny = _TRACK_LEFT + (space - 1) * pitch, space >= layout.first_sun_space
        figure.rect(left, 0, pitch * 0.93, 50, min(6, pitch / 4), fill=sun if sunny else shade)
        middle = left + pitch * 0.465
        if sunny:
            size = min(22, pitch * 0.8)
            figure.icon(
                emblems.SUN, middle, 20, size, fill=theme.GOLD, stroke="#b9780f", stroke_width=2
            )
        if layout.length <= _MAX_SPACES_NUMBERED or space % 5 == 0:
            figure.text(str(space), middle, 43, 10, anchor="middle", fill=theme.MUTED)

    move = legend.last_move(scene.view)
    if isinstance(move, moves.Bonus) and move.track == layout.track:
        furniture.spotlight(figure, furniture.box(-3, 8, 32, 32, 16))
    for disc in sorted(track.discs, key=lambda disc: disc.height):
        count = sum(other.space == disc.space for other in track.discs)
        x, y = _disc_offset(count - 1 - disc.height, count)
        middle = _TRACK_LEFT + (disc.space - 0.535) * pitch
        furniture.seat_disc(figure, disc.seat, middle + x, 20 + y, 12 if count == 1 else 9)
    return figure


def _disc_offset(rank: int, count: int) -> tuple[float, float]:
    """Discs on one space are placed in reading order, the leading one first."""
    if count <= 2:
        return 0, (rank - (count - 1) / 2) * 18
    return (rank % 2 - 0.5) * 17, (rank // 2 - 0.5) * 18


def _open_space(scene: TenpennyScene, space: OpenSpace) -> Figure:
    width, height = (_SPACES - 6) / 2, 92
    figure = Figure(width, height)
    figure.rect(0, 0, width, height, 8, fill=theme.PAPER)
    figure.text(space.name, 10, 16, 14, fit=width - 80, bold=True)
    figure.text(
        space.verb, width - 10, 16, 11, anchor="end", fill=theme.MUTED, font=theme.MONOSPACE
    )
    figure.text(space.effect, 10, 35, 12, fit=width - 20, fill=theme.MUTED)
    if not space.seats:
        figure.icon(emblems.MEEPLE, 26, 66, 32, fill=theme.EDGE)
    move = legend.last_move(scene.view)
    pitch = min(34, (width - 52) / max(1, len(space.seats) - 1))
    for index, seat in enumerate(space.seats):
        latest = index == len(space.seats) - 1 and move is not None and move.verb == space.verb
        emblems.worker(figure, seat, 26 + index * pitch, 66, 32, lit=latest)
    return figure
