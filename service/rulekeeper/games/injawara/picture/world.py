"""The map as a figure: six islands, the routes between them, and what stands on each."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import atan2, copysign, cos, sin, tau

from rulekeeper.engine.drawing.figure import Figure, flow, number, shrunk
from rulekeeper.engine.drawing.furniture import tick_box
from rulekeeper.engine.drawing.theme import INK, MONOSPACE, WHITE, blend
from rulekeeper.games.injawara.picture import legend
from rulekeeper.games.injawara.picture.legend import InjawaraScene
from rulekeeper.games.injawara.picture.pieces import challenge_token, resource_counter
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

Point = tuple[float, float]

_WIDTH, _HEIGHT = 196, 148
"""The part of an island that holds its name and pieces."""
_SHORE = 24
_OPEN_WATER = 20
_TOKEN_ROW = 62
_MAX_TOKEN_ROWS = 3
_TOKENS_PER_ROW = 5
_SEA, _SHALLOWS, _SAND = "#8fc3d6", "#b4dbe4", "#f1e3b8"
_LAND = {False: "#e6d9a8", True: "#bcd99a"}
_RING = ((0, 0.31), (0.5, 0), (1, 0.31), (1, 0.69), (0.5, 1), (0, 0.69))


def world(scene: InjawaraScene, width: float) -> Figure:
    regions = scene.view.regions
    tokens = {region.id: _tokens(scene, region.id) for region in regions}
    rows = min(_MAX_TOKEN_ROWS, -(-max(1, *map(len, tokens.values())) // _TOKENS_PER_ROW))
    height = _HEIGHT + (rows - 1) * _TOKEN_ROW
    centres, depth = _lay_out(regions, width, height)

    sea = Figure(width, depth)
    sea.rect(0, 0, width, depth, 14, fill=_SEA)
    waves = "".join(
        f"M{x + y // 46 % 2 * 38} {y}q5-5 10 0t10 0"
        for y in range(22, int(depth) - 10, 46)
        for x in range(14, int(width) - 62, 76)
    )
    sea.path(waves, fill="none", stroke=_SHALLOWS, stroke_width=1.5)
    routes = "".join(
        "M{} {}L{} {}".format(*map(number, (*centres[one], *centres[other])))
        for one, other in _routes(regions)
    )
    sea.path(routes, stroke=WHITE, stroke_width=12)
    sea.path(routes, stroke="#7a4a22", stroke_width=4.5, stroke_dasharray="3 9")
    for index, region in enumerate(regions):
        x, y = centres[region.id]
        coast = _coast((x, y), height, index)
        sea.path(coast, fill=_SAND, stroke=WHITE, stroke_opacity=0.35, stroke_width=18)
        sea.path(coast, fill=_LAND[region.ticked], stroke="#fbf3d6", stroke_width=6)
        sea.place(_island(scene, region, tokens[region.id], height), x - _WIDTH / 2, y - height / 2)
    return sea


def _tokens(scene: InjawaraScene, region: str) -> list[Figure]:
    view = scene.view
    attempt = legend.touched(view).attempt
    tokens = [
        challenge_token(
            each.challenge.mdg,
            legend.resource_of(scene, each.challenge).id,
            legend.mark_of(scene, each),
            lit=attempt and each.attempted,
        )
        for each in legend.challenges_in(scene, region)
    ]
    if (coming := view.next_token.challenge).region == region:
        resource = legend.resource_of(scene, coming).id
        tokens.append(challenge_token(coming.mdg, resource, coming=True))
    return tokens


def _island(
    scene: InjawaraScene, region: pb.RegionView, tokens: list[Figure], height: float
) -> Figure:
    island = Figure(_WIDTH, height)
    tick_box(island, 16, 17, region.ticked, 26)
    island.text(region.name, 36, 10, 18, fit=_WIDTH - 42, bold=True)
    ink = blend(_LAND[region.ticked], INK, 0.7)
    island.text(region.id, 36, 28, 11, fit=_WIDTH - 42, fill=ink, font=MONOSPACE)

    room = height - 92
    if tokens:
        # Tokens that would not fit are placed in longer rows, and scaled down.
        across = max(_TOKENS_PER_ROW, round((len(tokens) * 1.8) ** 0.5) + 1)
        grid = flow(tokens, min(across, len(tokens)) * 46 - 8, 8, 8)
        island.place(shrunk(grid, _WIDTH - 6, room), 3, 45)
    moved = legend.touched(scene.view).resources
    here = [each.id for each in scene.view.resources if each.region == region.id]
    pitch = min(46, (_WIDTH - 44) / max(1, len(here) - 1))
    for index, resource in enumerate(here):
        resource_counter(island, resource, 22 + index * pitch, height - 22, lit=resource in moved)
    return island


def _coast(centre: Point, height: float, seed: int) -> str:
    """A smooth, uneven loop round the island's contents, which differs from island to island."""
    points = []
    for step in range(36):
        angle = step * tau / 36
        swell = 4 * sin(angle * 5 + seed * 2.1) + 3 * sin(angle * 11 + seed * 4.3)
        across, down = (copysign(abs(part) ** 0.5, part) for part in (cos(angle), sin(angle)))
        points.append(
            (
                centre[0] + across * (_WIDTH / 2 + _SHORE + swell),
                centre[1] + down * (height / 2 + _SHORE - 2 + swell),
            )
        )
    pairs = list(zip(points, points[1:] + points[:1], strict=True))
    middles = [f"{(ax + bx) / 2:.0f} {(ay + by) / 2:.0f}" for (ax, ay), (bx, by) in pairs]
    curves = (f"Q{x:.0f} {y:.0f} {end}" for (x, y), end in zip(points, middles, strict=True))
    return f"M{middles[-1]}{''.join(curves)}z"


def _routes(regions: Sequence[pb.RegionView]) -> list[tuple[str, str]]:
    return [(one.id, other) for one in regions for other in one.links if one.id < other]


def _lay_out(
    regions: Sequence[pb.RegionView], width: float, height: float
) -> tuple[dict[str, Point], float]:
    """Place the islands where the pack has them, or in a ring if they would hide anything.

    Return their centres, and the height of the sea.
    """
    size = (_WIDTH + 2 * _SHORE, height + 2 * _SHORE)
    across, down = (_spread([getattr(region, axis) for region in regions]) for axis in "xy")
    places = {region.id: (x, y) for region, x, y in zip(regions, across, down, strict=True)}
    for rows in (2.75, 3.3, 4):
        centres = _scaled(places, size, width, rows * size[1])
        if not _hides_anything(centres, _routes(regions), size):
            return centres, rows * size[1]

    def bearing(region: str) -> float:
        return atan2(places[region][1] - 0.5, places[region][0] - 0.5)

    ring = dict(zip(sorted(places, key=bearing), _RING, strict=True))
    return _scaled(ring, size, width, 4.6 * size[1]), 4.6 * size[1]


def _spread(values: list[int]) -> list[float]:
    """Stretch values to run from 0 to 1."""
    least, span = min(values), max(values) - min(values)
    return [(value - least) / span if span else 0.5 for value in values]


def _scaled(
    places: Mapping[str, Point], size: Point, width: float, depth: float
) -> dict[str, Point]:
    left, top = size[0] / 2 + _OPEN_WATER, size[1] / 2 + _OPEN_WATER
    return {
        region: (left + x * (width - 2 * left), top + y * (depth - 2 * top))
        for region, (x, y) in places.items()
    }


def _hides_anything(
    centres: Mapping[str, Point], routes: list[tuple[str, str]], size: Point
) -> bool:
    """Whether two islands touch, or a route passes under an island on its way to another."""

    def near(one: Point, other: Point, share: float) -> bool:
        return all(abs(a - b) < side * share for a, b, side in zip(one, other, size, strict=True))

    if any(near(one, other, 1.08) for one, other in combinations(centres.values(), 2)):
        return True
    for route in routes:
        (ax, ay), (bx, by) = (centres[end] for end in route)
        on_the_way = [(ax + (bx - ax) * i / 12, ay + (by - ay) * i / 12) for i in range(1, 12)]
        others = [centre for region, centre in centres.items() if region not in route]
        if any(near(point, centre, 0.5) for point in on_the_way for centre in others):
            return True
    return False
