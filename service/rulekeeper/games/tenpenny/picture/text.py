"""The text picture."""

from collections import Counter

from rulekeeper.engine.drawing.styled import (
    Fragment,
    Line,
    Span,
    flowed,
    line,
    paragraph,
    sections,
    table,
)
from rulekeeper.engine.drawing.text_layout import shorten
from rulekeeper.engine.drawing.theme import seat_colour
from rulekeeper.games.tenpenny.components import DECKS, TRACK_ICONS, TRACKS, steps_by_track
from rulekeeper.games.tenpenny.picture import legend
from rulekeeper.games.tenpenny.picture.legend import TRACK_COLOURS, Piece, TenpennyScene
from rulekeeper.games.tenpenny.picture.text_land import (
    face_lines,
    park_lines,
    shape_lines,
    tile_letter,
)
from rulekeeper.games.tenpenny.v1 import view_pb2 as pb
from rulekeeper.games.tenpenny.v1.components_pb2 import Attraction
from rulekeeper.games.tenpenny.v1.state_pb2 import PHASE_ADVERTISING

_TRACK_MARKS = {track: mark for mark, track in TRACK_ICONS.items()}
_CARD_COLUMNS = 24
_STALL_COLUMNS = 17


def draw_text(scene: TenpennyScene) -> list[Line]:
    """The viewer's own park comes last, where a terminal keeps it in sight."""
    view = scene.view
    offers = [] if legend.is_played_out(scene) else _offers(scene)
    players = sorted(view.players, key=lambda player: player.seat == scene.seat)
    touched = (legend.highlight_in(view, player) for player in players)
    bracketed = any(highlight.tile is not None or highlight.cleared for highlight in touched)
    return sections(
        paragraph(scene.say("round", round=view.round, rounds=view.rounds)),
        *offers,
        _tracks(scene),
        *(_player(scene, player) for player in players),
        [
            *paragraph(scene.say("key"), dim=True),
            *paragraph(legend.last_move_caption(scene), "[ ] " if bracketed else ""),
            *paragraph(legend.prompt(scene), bold=True),
        ],
    )


def _offers(scene: TenpennyScene) -> list[list[Line]]:
    view = scene.view
    cards = flowed([_card(scene, space) for space in view.builder_spaces], _CARD_COLUMNS)
    return [
        _titled(scene.say("builder"), cards),
        _titled(scene.say("concessions"), _concessions(scene)),
        _titled(scene.say("expansions"), flowed([_pile(scene, pile) for pile in view.piles])),
        _titled(scene.say("properties"), _properties(scene)),
        table(
            [
                Span(shorten(space.name, 12), bold=True),
                Span(space.verb, dim=True),
                shorten(space.effect, 24),
                line(*(Span(f"{seat} ", seat_colour(seat), bold=True) for seat in space.seats)),
            ]
            for space in legend.open_spaces(scene)
        ),
    ]


def _titled(title: str, rows: list[Line]) -> list[Line]:
    return [*paragraph(title, bold=True), *rows] if rows else []


def _card(scene: TenpennyScene, space: pb.BuilderSpace) -> list[Line]:
    heading = line(
        Span(DECKS[space.deck], bold=True), " ", Span(legend.price_change(space), dim=True)
    )
    if not space.HasField("top"):
        return [heading, line(shorten(scene.say("empty"), _CARD_COLUMNS))]
    top = space.top
    notes = [
        top.name,
        f"${space.price}  {_gains(scene, top)}",
        legend.advertising(scene, top),
        scene.say("taken_by", name=scene.name(space.taken_by)) if space.taken_by else "",
    ]
    rows = [line(shorten(note, _CARD_COLUMNS)) for note in notes if note]
    left = Span(" " + shorten(scene.say("left", count=space.cards_left), 8), dim=True)
    return [line(heading, left), *rows, *shape_lines(top)]


def _gains(scene: TenpennyScene, piece: Piece) -> str:
    points = [scene.say("vp", count=piece.vp)] if isinstance(piece, Attraction) and piece.vp else []
    income = [f"+${piece.income}"] if piece.income else []
    steps = (f"+{n}{_TRACK_MARKS[track]}" for track, n in steps_by_track(piece.steps).items())
    return " ".join([*points, *income, *steps])


def _concessions(scene: TenpennyScene) -> list[Line]:
    copies = Counter(each.id for each in scene.view.concessions)
    stalls = [
        [
            line(Span(key, bold=True), f" x{copies[key]}" if copies[key] > 1 else ""),
            line(shorten(each.name, _STALL_COLUMNS)),
            line(_gains(scene, each)),
            *shape_lines(each),
        ]
        for key, each in {each.id: each for each in scene.view.concessions}.items()
    ]
    return flowed(stalls, _STALL_COLUMNS)


def _pile(scene: TenpennyScene, pile: pb.Pile) -> list[Line]:
    name = shorten(pile.top.name, 20) if pile.HasField("top") else scene.say("empty")
    left = scene.say("left", count=pile.boards_left)
    heading = paragraph(f"{scene.say('pile', pile=pile.number, name=name)} ({left})")
    faces = {"a": pile.top.face_a, "b": pile.top.face_b}
    return heading + flowed([_face(word, rows[:]) for word, rows in faces.items() if rows])


def _properties(scene: TenpennyScene) -> list[Line]:
    boards = scene.view.free_properties
    shared = [_face(f"a: {scene.say('any_board')}", each.face_a[:]) for each in boards[:1]]
    return flowed([*shared, *(_face(f"{b.id} b: {b.name}", b.face_b[:]) for b in boards)])


def _face(caption: str, rows: list[str]) -> list[Line]:
    return [line(Span(" " + shorten(caption, 50), dim=True)), *face_lines(rows)]


def _tracks(scene: TenpennyScene) -> list[Line]:
    """Each seat's space, the leader first, and the track's notation if it is not its name."""
    rows: list[list[Fragment]] = []
    for track in scene.view.tracks:
        layout = track.layout
        mark = Span(_TRACK_MARKS[layout.track], TRACK_COLOURS[layout.track], bold=True)
        discs = [
            line(_seat(disc.seat), f": {disc.space}", "*" * (disc.space >= layout.first_sun_space))
            for disc in track.discs
        ]
        sun = Span(f"*{layout.first_sun_space}-{layout.length}", dim=True)
        word = TRACKS[layout.track]
        said = layout.name.lower() == word
        name = line(mark, " ", shorten(layout.name, 14), () if said else Span(f" {word}", dim=True))
        rows.append([name, sun, *discs])
    return _titled(scene.say("tracks"), table(rows))


def _seat(seat: int) -> Span:
    return Span(f"({seat})", seat_colour(seat), bold=True)


def _player(scene: TenpennyScene, player: pb.Player) -> list[Line]:
    seat, park = player.seat, player.park
    points = scene.say("vp", count=scene.total(seat))
    title = "  ".join(filter(None, [scene.name(seat), points, scene.standing(seat)]))
    rows = paragraph(title, line(_seat(seat), " "), bold=True)
    if player.HasField("park"):
        holdings = [
            f"${player.money}",
            scene.say("income", money=player.income),
            scene.say("workers", count=player.workers_left),
            *map(scene.say, legend.holdings(scene, seat)),
        ]
        rows += paragraph(scene.stock("comma").join(holdings), "    ")
        rows += flowed(
            [park_lines(park, legend.highlight_in(scene.view, player)), _tiles(scene, park)]
        )
    for held in player.goals:
        goal, now = held.goal, scene.say("now", value=held.value)
        rows += paragraph(f"{goal.name} ({goal.id})", "[x] " if held.met else "[ ] ")
        rows += paragraph(f"{goal.description} ({now})", "    ", dim=True)
    if not player.goals:
        rows += paragraph(scene.say("secret_goals", count=player.goal_count), "    ", dim=True)
    if legend.is_played_out(scene):
        for part in scene.status.scores[seat - 1].lines:
            rows += paragraph(part.text, f"{part.points:>3} ")
    return rows


def _tiles(scene: TenpennyScene, park: pb.Park) -> list[Line]:
    """The key to the letters. While there is advertising to do, attractions show their ids."""
    by_id = scene.view.decision.phase == PHASE_ADVERTISING
    rows: list[list[Fragment]] = []
    for letter, tile in legend.lettered(park):
        piece = legend.piece_of(tile)
        offer = scene.say("advertised") if tile.advertised else legend.advertising(scene, piece)
        name = piece.id if by_id and offer else shorten(piece.name, 22)
        rows.append([tile_letter(letter, piece), name, Span(shorten(offer, 16), dim=True)])
    return table(rows, gap=1)
