"""The SVG picture: the decision, the map, the score track and the powers."""

from rulekeeper.engine.drawing import theme
from rulekeeper.engine.drawing.figure import Figure, beside, flow, stack, text_width
from rulekeeper.engine.drawing.furniture import (
    GAP,
    PADDING,
    box,
    last_move_note,
    panel,
    panels,
    pill,
    spotlight,
    tick_box,
)
from rulekeeper.games.injawara.picture import legend, pieces
from rulekeeper.games.injawara.picture.legend import InjawaraScene, mdg_colour
from rulekeeper.games.injawara.picture.team import team
from rulekeeper.games.injawara.picture.world import world
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

_WIDTH = 1000
_INSIDE = _WIDTH - 2 * PADDING
_TRACKS = 530
_POWERS = _WIDTH - _TRACKS - GAP - 4 * PADDING
_MARKER_ROW = 38
_TRACK_LEFT, _TRACK_RIGHT = 256, _TRACKS - 40
_FALLING = "M4 7h16l-8 12z"


def draw_figure(scene: InjawaraScene) -> Figure:
    return stack(
        [
            _summary(scene),
            _question(scene),
            world(scene, _WIDTH),
            _key(scene),
            panels([(_tracks(scene), scene.say("goals")), (_powers(scene), scene.say("powers"))]),
            team(scene, _INSIDE),
            last_move_note(legend.last_move(scene), _WIDTH),
        ],
        GAP,
    )


def _summary(scene: InjawaraScene) -> Figure:
    """The round and its decision, the token on show, and the score."""
    view = scene.view
    coming = legend.next_token(scene)
    decision = Figure(_WIDTH - 100 - GAP - 4 * PADDING - (300 + GAP + 2 * PADDING if coming else 0))
    heading = scene.say("round", round=view.round)
    decision.text(heading, 0, 7, 14, fit=decision.width, fill=theme.MUTED, bold=True)
    decision.height = decision.paragraph(legend.prompt(scene), 0, 22, decision.width, 17, bold=True)

    score = Figure(100, 56)
    score.text(scene.say("score"), 50, 7, 14, fit=100, anchor="middle", fill=theme.MUTED, bold=True)
    score.text(str(scene.total(1)), 50, 40, 34, anchor="middle", bold=True)
    if not coming:
        return panels([(decision, ""), (score, "")])

    token = Figure(300, 56)
    if view.next_token.HasField("challenge"):
        challenge = view.next_token.challenge
        resource = legend.resource_of(scene, challenge).id
        token.place(pieces.challenge_token(challenge.mdg, resource))
    else:
        token.place(pieces.minus_one_token())
    token.text(scene.say("next"), 50, 7, 14, fit=250, fill=theme.MUTED, bold=True)
    token.text(coming, 50, 28, 14, fit=250, bold=True)
    token.text(scene.say("bag", count=view.tokens_in_bag), 50, 48, 12, fit=250, fill=theme.MUTED)
    return panels([(decision, ""), (token, ""), (score, "")])


def _question(scene: InjawaraScene) -> Figure | None:
    if scene.status.over or not scene.view.HasField("question"):
        return None
    question = scene.view.question
    asked = Figure(_INSIDE)
    _goal_badge(asked, question.mdg, 14, 13)
    asked.height = asked.paragraph(question.text, 40, 0, _INSIDE - 40, 19, bold=True)
    options = [_option(option, (_INSIDE - 10) / 2) for option in question.options]
    return panel(stack([asked, flow(options, _INSIDE, 10, 8)], 12), lit=True)


def _option(option: pb.OptionView, width: float) -> Figure:
    words = Figure(width)
    height = words.paragraph(option.text, 44, 8, width - 54, 16) + 8
    shown = Figure(width, height)
    shown.rect(0, 0, width, height, 9, fill=theme.PAPER, stroke=theme.EDGE)
    shown.circle(21, 19, 13, fill=theme.NIGHT)
    shown.text(option.letter, 21, 18, 16, anchor="middle", fill=theme.WHITE, bold=True)
    shown.place(words)
    return shown


def _key(scene: InjawaraScene) -> Figure | None:
    """Explain the marks that are in use."""
    entries = []
    for mark, meaning in legend.marks_in_use(scene).items():
        entries.append(_key_entry(meaning))
        pieces.mark_badge(entries[-1], mark, 10, 9)
    if scene.view.next_token.HasField("challenge"):
        entries.append(_key_entry(scene.say("next")))
        entries[-1].rect(3, 0, 14, 18, 4, fill="none", stroke=theme.INK, stroke_dasharray="3 3")
    if scene.view.threatened_mdgs:
        entries.append(_key_entry(scene.say("threatened")))
        entries[-1].icon(_FALLING, 10, 9, 18, fill=theme.BAD)
    return flow(entries, _WIDTH, 18, 6) if entries else None


def _key_entry(meaning: str) -> Figure:
    entry = Figure(26 + min(400, text_width(meaning, 13)), 18)
    entry.text(meaning, 26, 9, 13, fit=400, fill=theme.MUTED)
    return entry


def _tracks(scene: InjawaraScene) -> Figure:
    view = scene.view
    tracks = Figure(_TRACKS, _MARKER_ROW * len(view.markers))
    pitch = (_TRACK_RIGHT - _TRACK_LEFT) / (len(view.track) - 1)
    last = legend.touched(view).mdg
    for row, marker in enumerate(view.markers):
        y, colour = (row + 0.5) * _MARKER_ROW, mdg_colour(marker.mdg)
        tick_box(tracks, 10, y, marker.ticked)
        tracks.text(marker.name, 28, y, 14, fit=_TRACK_LEFT - 48, bold=True)

        x = _TRACK_LEFT + marker.box * pitch
        tracks.line(_TRACK_LEFT, y, _TRACK_RIGHT, y, stroke="#ebe3d1", stroke_width=16)
        tracks.line(
            _TRACK_LEFT, y, x, y, stroke=theme.blend(colour, theme.WHITE, 0.45), stroke_width=16
        )
        boxes = "".join(f"M{_TRACK_LEFT + n * pitch:.1f} {y}h.1" for n in range(1, len(view.track)))
        tracks.path(boxes, stroke=theme.WHITE, stroke_width=min(6, pitch / 2))
        tracks.circle(_TRACK_LEFT, y, 12, fill=theme.INK)
        tracks.icon(pieces.SKULL, _TRACK_LEFT, y, 17, fill=theme.WHITE, fill_rule="evenodd")

        tracks.circle(x, y, 14, fill=colour, stroke=theme.WHITE, stroke_width=1.5)
        if marker.box:
            tracks.text(str(marker.value), x, y, 13, anchor="middle", fill=theme.WHITE, bold=True)
        else:
            tracks.icon(pieces.SKULL, x, y, 20, fill=theme.WHITE, fill_rule="evenodd")
        if marker.mdg == last:
            spotlight(tracks, box(x - 16, y - 16, 32, 32, 16))
        if marker.mdg in view.threatened_mdgs:
            tracks.icon(_FALLING, _TRACKS - 9, y, 20, fill=theme.BAD)
    return tracks


def _goal_badge(figure: Figure, mdg: int, x: float, y: float) -> None:
    figure.rect(x - 14, y - 14, 28, 28, 7, fill=mdg_colour(mdg))
    figure.text(str(mdg), x, y, 17, anchor="middle", fill=theme.WHITE, bold=True)


def _powers(scene: InjawaraScene) -> Figure:
    rows = []
    for resource in scene.view.resources:
        counter, words = Figure(36, 40), Figure(_POWERS - 44)
        pieces.resource_counter(counter, resource.id, 17, 19)
        if resource.unlocked:
            state = pill(scene.say("unlocked"), theme.GOOD)
        else:
            state = pill(scene.say("locked"), theme.PAPER, theme.MUTED)
        words.place(state, words.width - state.width, -2)
        end = words.text(resource.name, 0, 8, 15, fit=110, bold=True)
        if resource.name.lower() != resource.id:
            words.text(resource.id, end + 8, 9, 11, fill=theme.MUTED, font=theme.MONOSPACE)
        words.height = words.paragraph(resource.power, 0, 19, words.width, 12, fill=theme.MUTED)
        rows.append(beside([counter, words], 8))
    return stack(rows, 9)
