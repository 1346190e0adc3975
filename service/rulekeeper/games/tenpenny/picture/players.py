"""Each player's area, as a figure: money, park, tiles, goals and score."""

from rulekeeper.engine.drawing import furniture
from rulekeeper.engine.drawing.figure import Figure, beside, flow, shrunk, stack, text_width
from rulekeeper.engine.drawing.furniture import GAP, PADDING
from rulekeeper.engine.drawing.theme import EDGE, GOOD, INK, MONOSPACE, MUTED, seat_colour
from rulekeeper.games.tenpenny.picture import emblems, legend
from rulekeeper.games.tenpenny.picture.land import park_figure
from rulekeeper.games.tenpenny.picture.legend import COLOURS, TenpennyScene
from rulekeeper.games.tenpenny.v1 import view_pb2 as pb

_MAX_COLUMNS_AT_HALF_WIDTH = 26
"""The most columns that a park can have and still be read at half the picture's width."""


def players(scene: TenpennyScene, width: float) -> Figure:
    everyone = scene.view.players
    per_row = (
        2 if all(player.park.width <= _MAX_COLUMNS_AT_HALF_WIDTH for player in everyone) else 1
    )
    inside = (width + GAP) / per_row - GAP - 2 * PADDING
    lit = (*scene.status.to_move, *scene.status.winners)
    rows = []
    for start in range(0, len(everyone), per_row):
        row = everyone[start : start + per_row]
        areas = {
            each.seat: _player_area(scene, each, inside, spread=len(row) < per_row) for each in row
        }
        height = max(area.height for area in areas.values()) + 2 * PADDING
        cards = [
            furniture.panel(area, height=height, lit=seat in lit) for seat, area in areas.items()
        ]
        rows.append(beside(cards, GAP))
    return stack(rows, GAP)


def _player_area(scene: TenpennyScene, player: pb.Player, width: float, *, spread: bool) -> Figure:
    """A player who has a row alone is spread over both of its halves, each `width` wide."""
    holdings = _holdings(scene, player, width) if player.HasField("park") else None
    park = _park(scene, player, width)
    details = [
        _tiles(scene, player.park, width),
        _goals(scene, player, width),
        _score(scene, player.seat, width) if legend.is_played_out(scene) else None,
    ]
    if not spread:
        return stack([_heading(scene, player.seat, width), holdings, park, *details], 10)
    gap = GAP + 2 * PADDING
    halves = [park, stack([holdings, *details], 10)] if park else [stack(details, 10)]
    return stack([_heading(scene, player.seat, 2 * width + gap), beside(halves, gap)], 10)


def _heading(scene: TenpennyScene, seat: int, width: float) -> Figure:
    heading = Figure(width, 36)
    furniture.seat_disc(heading, seat, 14, 13, 14)
    end = heading.text(scene.name(seat), 36, 13, 18, fit=width - 240, bold=True)
    heading.place(furniture.standing_pill(scene, seat), end + 48, 3)
    points = scene.say("vp", count=scene.total(seat))
    heading.text(points, width, 13, 22, fit=84, anchor="end", bold=True)
    heading.line(1, 35, width - 1, 35, stroke=seat_colour(seat), stroke_width=2.5)
    return heading


def _holdings(scene: TenpennyScene, player: pb.Player, width: float) -> Figure:
    money = Figure(34, 34)
    emblems.coin(money, f"${player.money}", 17, 17, 34)
    income = _label(scene.say("income", money=player.income), indent=19)
    emblems.income_emblem(income, 8, 17, 15)
    items = [money, income]
    if player.workers_left:
        items.append(workers := Figure(24 * player.workers_left, 34))
        for index in range(player.workers_left):
            emblems.worker(workers, player.seat, 12 + 24 * index, 17, 26)
    for key in legend.holdings(scene, player.seat):
        items.append(held := _label(scene.say(key), indent=24))
        emblem = emblems.SHOVEL if key == "shovel" else emblems.MEEPLE
        held.icon(emblem, 10, 17, 20, fill="#c9ced8", stroke=INK, stroke_width=1.8)
    return flow(items, width, 14, 0)


def _label(text: str, indent: float = 0) -> Figure:
    label = Figure(indent + min(120, text_width(text, 14)), 34)
    label.text(text, indent, 17, 14, fit=120)
    return label


def _park(scene: TenpennyScene, player: pb.Player, width: float) -> Figure | None:
    if not player.HasField("park"):
        return None
    park = shrunk(park_figure(player.park, legend.highlight_in(scene.view, player)), width)
    centred = Figure(width, park.height)
    centred.place(park, max(0, (width - park.width) / 2 - 10))
    return centred


def _tiles(scene: TenpennyScene, park: pb.Park, width: float) -> Figure | None:
    """The key to the letters. An attraction has a whole row, for what advertising it takes."""
    attractions, concessions = [], []
    for letter, tile in legend.lettered(park):
        piece = legend.piece_of(tile)
        whole_row = tile.HasField("attraction")
        entry = Figure(width if whole_row else (width - 12) / 3, 20)
        entry.rect(0, 0, 20, 20, 5, fill=COLOURS[legend.kind_of(piece)], stroke=EDGE)
        entry.text(letter, 10, 10, 13, anchor="middle", bold=True)
        if not whole_row:
            entry.text(piece.name, 26, 10, 13, fit=entry.width - 26)
            concessions.append(entry)
            continue
        end = 26 + entry.text(piece.name, 26, 10, 13, fit=150, bold=True)
        entry.text(piece.id, end + 6, 10.5, 11, fit=width - end - 160, fill=MUTED, font=MONOSPACE)
        points = scene.say("vp", count=tile.attraction.vp)
        entry.text(points, width - 110, 10, 12, fit=42, anchor="end")
        offer = scene.say("advertised") if tile.advertised else legend.advertising(scene, piece)
        fill = GOOD if tile.advertised else MUTED
        entry.text(offer, width, 10, 12, fit=98, anchor="end", fill=fill, bold=tile.advertised)
        attractions.append(entry)
    return flow([*attractions, *concessions], width, 6, 3) if park.tiles else None


def _goals(scene: TenpennyScene, player: pb.Player, width: float) -> Figure:
    goals = Figure(width)
    if player.HasField("park"):
        goals.line(0, 0, width, 0, stroke=EDGE)
    goals.height = 8
    for held in player.goals:
        furniture.tick_box(goals, 10, goals.height + 9, held.met, 18)
        goal, y = held.goal, goals.height + 9
        end = 32 + goals.text(goal.name, 26, y, 13, fit=170, bold=True)
        goals.text(goal.id, end, y + 0.5, 11, fit=width - end - 80, fill=MUTED, font=MONOSPACE)
        goals.text(scene.say("now", value=held.value), width, y, 13, fit=74, anchor="end")
        goals.height = goals.paragraph(goal.description, 26, y + 9, width - 26, 12, fill=MUTED) + 4
    if not player.goals:
        caption = scene.say("secret_goals", count=player.goal_count)
        goals.height = goals.paragraph(caption, 0, goals.height, width, 13, fill=MUTED)
    return goals


def _score(scene: TenpennyScene, seat: int, width: float) -> Figure:
    lines = scene.status.scores[seat - 1].lines
    score = Figure(width, 8 + 19 * len(lines))
    score.line(0, 0, width, 0, stroke=EDGE)
    for row, line in enumerate(lines):
        score.text(line.text, 0, 18 + 19 * row, 13, fit=width - 50)
        score.text(str(line.points), width, 18 + 19 * row, 14, anchor="end", bold=True)
    return score
