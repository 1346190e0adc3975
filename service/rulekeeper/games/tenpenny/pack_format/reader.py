"""Reads a pack file, and refuses one with which a game could get stuck."""

from collections.abc import Sequence
from typing import TypeVar

from rulekeeper.engine.notation import MAX_NOTATION_LENGTH
from rulekeeper.engine.packs.pack import PackFormat
from rulekeeper.engine.packs.source import PackSource
from rulekeeper.games.tenpenny.bitboard import MAX_EXPANSIONS
from rulekeeper.games.tenpenny.components import DECKS, TRACKS, Box
from rulekeeper.games.tenpenny.moves import Build, Contract
from rulekeeper.games.tenpenny.pack_format import schema
from rulekeeper.games.tenpenny.position import (
    CONCESSIONS_PER_PLAYER,
    GOALS_DEALT,
    PILES,
    PLAYERS,
    ROUNDS,
)
from rulekeeper.games.tenpenny.v1 import components_pb2 as pb
from rulekeeper.textfiles.toml_lines import KeyPath

NamedT = TypeVar("NamedT", bound=schema.Named)
Entries = Sequence[tuple[KeyPath, NamedT]]

MAX_OF_A_KIND = 200


class TenpennyPacks(PackFormat[Box]):
    default_id = "fairground"
    message_type = pb.Pack

    def read(self, source: PackSource) -> pb.Pack | None:
        main_board = source.parse(schema.MainBoard)
        common = source.parse(schema.CommonFace)
        tile_ids: set[str] = set()
        attractions = _read_named(source, schema.Attraction, "attractions", "attraction", tile_ids)
        concessions = _read_named(source, schema.Concession, "concessions", "concession", tile_ids)
        goals = _read_named(source, schema.Goal, "goals", "goal", set())
        properties = _read_named(source, schema.Property, "properties", "property", set())
        expansions = _read_named(source, schema.Expansion, "expansions", "expansion", set())

        _check_counts(source)
        _check_decks(source)
        faces = [board.face_b for _, board in properties]
        faces += [common.property_face_a] if common else []
        if faces:
            _check_expansions_fit(source, expansions, faces)
            _check_tiles_fit(source, [*attractions, *concessions], expansions, faces)
        if main_board is None or common is None:
            return None

        return pb.Pack(
            components=pb.Components(
                attractions=[_attraction(card) for _, card in attractions],
                concessions=[_concession(tile) for _, tile in concessions],
                goals=[_goal(goal) for _, goal in goals],
                properties=[
                    pb.Board(id=board.id, face_a=common.property_face_a, face_b=board.face_b)
                    for _, board in properties
                ],
                expansions=[
                    pb.Board(id=board.id, face_a=board.face_a, face_b=board.face_b)
                    for _, board in expansions
                ],
                carousel=main_board.carousel,
                tracks=[
                    _track(track, getattr(main_board.tracks, word))
                    for track, word in TRACKS.items()
                ],
            )
        )

    def compile(self, message: pb.Pack) -> Box:
        return Box(message.components)


def _read_named(
    source: PackSource, model: type[NamedT], key: str, kind: str, ids: set[str]
) -> Entries[NamedT]:
    entries = source.entries(model, key)
    for path, entry in entries:
        if entry.id in ids:
            source.fault([*path, "id"], f"“{entry.id}” is already in use")
        ids.add(entry.id)
        source.add_text(f"{kind}.{entry.id}", entry.name)
    return entries


def _check_counts(source: PackSource) -> None:
    """Any pack may be played by four. An entry that has other faults still counts."""
    players = PLAYERS[-1]
    needs = {
        "attractions": (len(DECKS), "one for each deck"),
        "concessions": (CONCESSIONS_PER_PLAYER * players * ROUNDS, "eight in each of five rounds"),
        "goals": (GOALS_DEALT * players, "three for each of four players"),
        "properties": (players, "one for each of four players"),
        "expansions": (len(PILES), "one for each pile"),
    }
    for key, (least, why) in needs.items():
        counts = [entry.get("count", 1) for entry in source.written(key)]
        if all(isinstance(count, int) for count in counts):
            if sum(counts) < least:
                source.fault([key], f"has {sum(counts)}, and needs at least {least}: {why}")
            elif sum(counts) > MAX_OF_A_KIND:
                source.fault([key], f"has {sum(counts)}, and may have at most {MAX_OF_A_KIND}")


def _check_decks(source: PackSource) -> None:
    named = {str(card.get("deck")).strip().lower() for card in source.written("attractions")}
    for deck in DECKS.values():
        if named and deck not in named:
            source.fault(["attractions"], f"has no card in the deck “{deck}”")


def _check_expansions_fit(
    source: PackSource, expansions: Entries[schema.Expansion], faces: list[list[str]]
) -> None:
    rows = min(map(len, faces))
    for path, board in expansions:
        if _sides(board.face_a) != _sides(board.face_b):
            source.fault([*path, "face_b"], "must be the same size as face_a")
        elif _sides(board.face_a)[0] > rows:
            source.fault([*path, "face_a"], f"cannot lie within a property board's {rows} rows")


def _check_tiles_fit(
    source: PackSource,
    tiles: Entries[schema.Attraction | schema.Concession],
    expansions: Entries[schema.Expansion],
    faces: list[list[str]],
) -> None:
    """A card that can never be built blocks its deck, and a move must fit in its notation."""
    rows = min(map(len, faces))
    reach = sum(sorted(_sides(board.face_a)[1] for _, board in expansions)[-MAX_EXPANSIONS:])
    columns = (1 - reach, reach + max(len(face[0]) for face in faces))
    longest_cell = max(len(f" {x},{max(map(len, faces))}") for x in columns)
    for path, tile in tiles:
        move = Build(tile.deck) if isinstance(tile, schema.Attraction) else Contract(tile.id)
        most_cells = (MAX_NOTATION_LENGTH - len(str(move))) // longest_cell
        if _sides(tile.shape)[0] > rows:
            source.fault([*path, "shape"], f"cannot lie within a property board's {rows} rows")
        elif "".join(tile.shape).count("#") > most_cells:
            problem = f"may have at most {most_cells} cells, or its move would be too long to write"
            source.fault([*path, "shape"], problem)


def _sides(rows: list[str]) -> list[int]:
    """The shorter and the longer side of a drawing."""
    return sorted([len(rows), len(rows[0])])


def _steps(tile: schema.Tile) -> pb.Steps:
    return pb.Steps(thrill=tile.thrill, awe=tile.awe, joy=tile.joy)


def _attraction(card: schema.Attraction) -> pb.Attraction:
    return pb.Attraction(
        id=card.id,
        deck=card.deck,
        shape=card.shape,
        cost=card.cost,
        vp=card.vp,
        income=card.income,
        steps=_steps(card),
        advertising_cost=card.advertising.cost if card.advertising else 0,
        advertising_vp=card.advertising.vp if card.advertising else 0,
    )


def _concession(tile: schema.Concession) -> pb.Concession:
    return pb.Concession(
        id=tile.id, shape=tile.shape, income=tile.income, steps=_steps(tile), count=tile.count
    )


def _goal(goal: schema.Goal) -> pb.Goal:
    return pb.Goal(
        id=goal.id,
        measure=goal.measure,
        decks=sorted(set(goal.decks)),
        track=goal.track,
        at_least=goal.at_least,
        at_most=goal.at_most,
        most=goal.most or None,
    )


def _track(track: pb.Track, printed: schema.Track) -> pb.TrackLayout:
    first_sun_space = printed.length - printed.sun_spaces + 1
    return pb.TrackLayout(track=track, length=printed.length, first_sun_space=first_sun_space)
