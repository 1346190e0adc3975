"""Reads and validates a pack's map, tokens and score track."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from rulekeeper.engine.packs.schema import Id, Text, TomlTable, suggestion
from rulekeeper.engine.packs.source import PackSource
from rulekeeper.games.injawara.components import (
    MDGS,
    RESOURCES,
    Challenge,
    Resource,
    distances_from,
)
from rulekeeper.games.injawara.conversions import challenge_message
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb
from rulekeeper.textfiles.toml_lines import KeyPath

REGIONS = 6
MAX_CHALLENGES = 200
TOP_VALUE = 100

Mdg = Annotated[int, Field(ge=MDGS[0], le=MDGS[-1])]
_Percent = Annotated[int, Field(ge=0, le=100)]
_ResourceName = Literal[
    "economic", "professionals", "materials", "politics", "justice", "education"
]


class _Challenge(TomlTable):
    region: Id
    mdg: Mdg
    resource: _ResourceName


class _Region(TomlTable):
    id: Id
    name: Text
    x: _Percent
    y: _Percent


class _Board(TomlTable):
    track: Annotated[list[int], Field(min_length=2, max_length=TOP_VALUE + 1)]
    start: int
    opening_challenges: Annotated[int, Field(ge=0)]
    regions: Annotated[list[_Region], Field(min_length=REGIONS, max_length=REGIONS)]
    links: Annotated[
        list[Annotated[list[Id], Field(min_length=2, max_length=2)]], Field(max_length=REGIONS**2)
    ]
    resources: dict[_ResourceName, Id]
    challenges: Annotated[list[_Challenge], Field(max_length=MAX_CHALLENGES)]


BOARD_KEYS = tuple(_Board.model_fields)


def read_board(source: PackSource, names_into: PackSource) -> pb.Pack | None:
    """Check that a board can be won on. The regions' names may go into another pack."""
    board = source.parse(_Board)
    if board is None:
        return None
    faults = len(source.faults)
    _check_track(source, board)
    _check_region_ids(source, board)
    if len(source.faults) > faults:
        return None
    links = _links_of(board)
    _check_winnable(source, board, links)

    for region in board.regions:
        names_into.add_text(f"region.{region.id}", region.name)
    challenges = [Challenge(c.region, c.mdg, Resource(c.resource)) for c in board.challenges]
    return pb.Pack(
        regions=[pb.PackRegion(id=r.id, x=r.x, y=r.y, links=links[r.id]) for r in board.regions],
        resource_regions=[board.resources[resource.value] for resource in RESOURCES],
        track=board.track,
        starting_box=board.track.index(board.start),
        challenges=map(challenge_message, challenges),
        opening_challenges=board.opening_challenges,
    )


def _check_track(source: PackSource, board: _Board) -> None:
    track = board.track
    if (track[0], track[-1]) != (0, TOP_VALUE) or any(a >= b for a, b in pairwise(track)):
        source.fault(["track"], f"must rise from 0, the skull, to {TOP_VALUE}")
    if board.start not in track[1:]:
        source.fault(["start"], "must be the value of a box of the track, above the skull")
    if board.opening_challenges > len(board.challenges):
        source.fault(["opening_challenges"], f"must be at most {len(board.challenges)}")


def _check_region_ids(source: PackSource, board: _Board) -> None:
    known = [region.id for region in board.regions]
    for index, region in enumerate(known):
        if region in known[:index]:
            source.fault(["regions", index, "id"], f"“{region}” is the id of an earlier region")
    for resource in RESOURCES:
        if resource.value not in board.resources:
            source.fault(["resources", resource.value], "is missing")
    for index, (one, other) in enumerate(board.links):
        if one == other:
            source.fault(["links", index], "must join two different regions")

    mentions: list[tuple[KeyPath, str]] = [
        *((("links", index), end) for index, link in enumerate(board.links) for end in link),
        *((("resources", resource), region) for resource, region in board.resources.items()),
        *((("challenges", index, "region"), c.region) for index, c in enumerate(board.challenges)),
    ]
    for path, region in mentions:
        if region not in known:
            source.fault(path, f"“{region}” is not a region{suggestion(region, known)}")


def _links_of(board: _Board) -> dict[str, list[str]]:
    regions = [region.id for region in board.regions]
    joined = {frozenset(link) for link in board.links}
    return {one: [other for other in regions if {one, other} in joined] for one in regions}


def _check_winnable(source: PackSource, board: _Board, links: dict[str, list[str]]) -> None:
    first = board.regions[0].id
    if apart := [region for region in links if region not in distances_from(first, links)]:
        source.fault(["links"], f"must connect the map: {first} has no route to {', '.join(apart)}")
    for mdg in MDGS:
        if not any(challenge.mdg == mdg for challenge in board.challenges):
            source.fault(["challenges"], f"has none on MDG {mdg}, which could never be ticked")
    for region in links:
        if not any(challenge.region == region for challenge in board.challenges):
            source.fault(["challenges"], f"has none in {region}, which could never be ticked")
