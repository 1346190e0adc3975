"""The pack file's schema, as pydantic models that validate each entry by itself."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from rulekeeper.engine.grid import at_origin, cells_marked, edge_neighbours, extent
from rulekeeper.engine.packs.schema import Id, Text, TomlTable
from rulekeeper.games.tenpenny.bitboard import MAX_EXPANSION_WIDTH, MAX_PROPERTY_WIDTH, MAX_ROWS
from rulekeeper.games.tenpenny.components import (
    DECKS,
    GRASS,
    MONEY_ICONS,
    TRACK_ICONS,
    TRACKS,
    TREE,
)
from rulekeeper.games.tenpenny.goals import MEASURES

_BOARD_MARKS = "".join([GRASS, TREE, *MONEY_ICONS, *TRACK_ICONS])
_STARTING_SURCHARGE = 2


def _rows(drawing: object, marks: str, widest: int, tallest: int) -> list[str]:
    """Read a drawing. Indentation, spaces between cells and case make no difference."""
    if not isinstance(drawing, str):
        raise ValueError("must be a drawing in quotes")
    rows = [row for line in drawing.upper().splitlines() if (row := "".join(line.split()))]
    if not rows or len(rows) > tallest or max(map(len, rows)) > widest:
        raise ValueError(f"must have 1 to {tallest} rows and 1 to {widest} columns")
    for number, row in enumerate(rows, 1):
        if odd := [mark for mark in row if mark not in marks]:
            raise ValueError(f"has “{odd[0]}” in row {number}; draw with {' '.join(marks)}")
        if len(row) != len(rows[0]):
            raise ValueError(
                f"has {len(rows[0])} cells in row 1 but {len(row)} in row {number};"
                " fill the gaps with “.”"
            )
    return rows


def _shape(drawing: object) -> list[str]:
    cells = cells_marked(_rows(drawing, "#.", MAX_ROWS, MAX_ROWS))
    if not cells:
        raise ValueError("must have at least one “#”")
    reached = [min(cells)]
    for cell in reached:
        reached += [near for near in edge_neighbours(cell) if near in cells and near not in reached]
    if len(reached) < len(cells):
        raise ValueError("must be one piece, joined edge to edge")
    cells = at_origin(cells)
    width, height = extent(cells)
    return ["".join(".#"[(x, y) in cells] for x in range(width)) for y in range(height)]


def _board(widest: int, tallest: int) -> PlainValidator:
    return PlainValidator(lambda drawing: _rows(drawing, _BOARD_MARKS, widest, tallest))


def _one_of(words: Mapping[Any, str]) -> PlainValidator:
    """Read a word as the enum value that it names."""

    def value_of(written: object) -> Any:
        for value, word in words.items():
            if isinstance(written, str) and written.strip().lower() == word:
                return value
        raise ValueError(f"must be one of: {', '.join(words.values())}")

    return PlainValidator(value_of)


def _carousel(changes: list[int]) -> list[int]:
    if len(changes) != len(DECKS) or changes[0] != _STARTING_SURCHARGE:
        raise ValueError("must be six price changes, clockwise, starting with 2")
    return changes


Amount = Annotated[int, Field(ge=0, le=99)]
DeckName = Annotated[Any, _one_of(DECKS)]
PropertyFace = Annotated[list[str], _board(MAX_PROPERTY_WIDTH, MAX_ROWS)]
ExpansionFace = Annotated[list[str], _board(MAX_EXPANSION_WIDTH, MAX_EXPANSION_WIDTH)]


class Named(TomlTable):
    id: Id
    name: Text


class Tile(Named):
    shape: Annotated[list[str], PlainValidator(_shape)]
    income: Amount = 0
    thrill: Amount = 0
    awe: Amount = 0
    joy: Amount = 0


class Advertising(TomlTable):
    cost: Amount
    vp: Annotated[int, Field(ge=1, le=99)]


class Attraction(Tile):
    deck: DeckName
    cost: Amount
    vp: Amount = 0
    advertising: Advertising | None = None


class Concession(Tile):
    count: Annotated[int, Field(ge=1, le=99)] = 1


class Goal(Named):
    measure: Annotated[Any, _one_of(MEASURES)]
    decks: Annotated[list[DeckName], Field(max_length=len(DECKS))] = Field(default_factory=list)
    track: Annotated[Any, _one_of(TRACKS)] = None
    at_least: Annotated[int, Field(ge=1, le=999)] | None = None
    at_most: Annotated[int, Field(ge=0, le=999)] | None = None
    most: bool = False

    @model_validator(mode="after")
    def _check_fields_agree(self) -> Self:
        measure = MEASURES[self.measure]
        if (self.at_least is not None) + (self.at_most is not None) + self.most != 1:
            raise ValueError("needs exactly one of at_least, at_most and most = true")
        if self.decks and measure != "attractions":
            raise ValueError('may have decks only with measure = "attractions"')
        if bool(self.track) != (measure == "track"):
            raise ValueError('needs a track with measure = "track", and only then')
        return self


class Property(Named):
    face_b: PropertyFace


class Expansion(Named):
    face_a: ExpansionFace
    face_b: ExpansionFace


class Track(TomlTable):
    length: Annotated[int, Field(ge=2, le=99)]
    sun_spaces: Annotated[int, Field(ge=1, le=99)]

    @model_validator(mode="after")
    def _check_sun_spaces(self) -> Self:
        if self.sun_spaces >= self.length:
            raise ValueError("must have fewer sun_spaces than its length")
        return self


class Tracks(TomlTable):
    thrill: Track
    awe: Track
    joy: Track


class MainBoard(TomlTable):
    carousel: Annotated[list[Annotated[int, Field(ge=-99, le=99)]], AfterValidator(_carousel)]
    tracks: Tracks


class CommonFace(TomlTable):
    property_face_a: PropertyFace
