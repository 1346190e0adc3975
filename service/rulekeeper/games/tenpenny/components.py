"""A pack's cards, tiles and boards, in the form that the rules use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from rulekeeper.engine.grid import cells_marked
from rulekeeper.engine.refusals import Term
from rulekeeper.games.tenpenny.bitboard import Area, Shape, area_of
from rulekeeper.games.tenpenny.v1 import components_pb2 as pb
from rulekeeper.games.tenpenny.v1.components_pb2 import Deck, Face, Track

DECKS: Mapping[Deck, str] = {
    pb.DECK_SOUVENIR: "souvenir",
    pb.DECK_WEST: "west",
    pb.DECK_SCIFI: "scifi",
    pb.DECK_UNDERSEA: "undersea",
    pb.DECK_FANTASY: "fantasy",
    pb.DECK_PREHISTORIC: "prehistoric",
}
TRACKS: Mapping[Track, str] = {pb.TRACK_THRILL: "thrill", pb.TRACK_AWE: "awe", pb.TRACK_JOY: "joy"}
FACES: Mapping[Face, str] = {pb.FACE_A: "a", pb.FACE_B: "b"}
ROTATIONS = (0, 90, 180, 270)

DECK_TERMS = {deck: Term(word, f"tenpenny.deck.{word}") for deck, word in DECKS.items()}
TRACK_TERMS = {track: Term(word, f"tenpenny.track.{word}") for track, word in TRACKS.items()}

GRASS = "."
TREE = "^"
MONEY_ICONS = {"$": 1} | {str(amount): amount for amount in range(2, 10)}
TRACK_ICONS = {"T": pb.TRACK_THRILL, "A": pb.TRACK_AWE, "J": pb.TRACK_JOY}


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """An attraction or a concession. A concession has no deck, cost, VP or advertising."""

    id: str
    shape: Shape
    income: int
    steps: Mapping[Track, int]
    deck: Deck = pb.DECK_UNSPECIFIED
    cost: int = 0
    vp: int = 0
    advertising_cost: int = 0
    advertising_vp: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """One face of a board in one rotation, with its top left at 1,1."""

    face: Face
    rotation: int
    rows: tuple[str, ...]
    width: int
    height: int
    land: Area
    trees: Area
    icons: Area

    @classmethod
    def drawn(cls, face: Face, rotation: int, rows: tuple[str, ...]) -> Self:
        def marked(marks: str) -> Area:
            return area_of((x + 1, y + 1) for x, y in cells_marked(rows, marks))

        trees = marked(TREE)
        icons = marked("".join([*MONEY_ICONS, *TRACK_ICONS]))
        land = marked(GRASS) | trees | icons
        return cls(face, rotation, rows, len(rows[0]), len(rows), land, trees, icons)


class Board:
    """A two-sided board."""

    def __init__(self, message: pb.Board, rotations: Sequence[int]) -> None:
        self.id = message.id
        self.layouts: dict[tuple[Face, int], Layout] = {}
        """By face and rotation. Those that look alike share the first one's layout."""
        by_look: dict[tuple[str, ...], Layout] = {}
        for face, drawing in zip(FACES, (message.face_a, message.face_b), strict=True):
            rows = tuple(drawing)
            for rotation in rotations:
                layout = by_look.setdefault(rows, Layout.drawn(face, rotation, rows))
                self.layouts[face, rotation] = layout
                rows = tuple(map("".join, zip(*reversed(rows), strict=True)))
        self.distinct_layouts = list(by_look.values())


class Box:
    """The game box: all the components of one pack, each kind by id and in the pack's order."""

    def __init__(self, printed: pb.Components) -> None:
        self.printed = printed
        self.attractions = {card.id: _attraction(card) for card in printed.attractions}
        self.concessions = {
            tile.id: Piece(
                tile.id, Shape(cells_marked(tile.shape)), tile.income, steps_by_track(tile.steps)
            )
            for tile in printed.concessions
        }
        self.pieces = self.attractions | self.concessions
        self.decks = {
            deck: [card.id for card in printed.attractions if card.deck == deck] for deck in DECKS
        }
        self.concession_counts = {tile.id: tile.count for tile in printed.concessions}
        self.goals = {goal.id: goal for goal in printed.goals}
        self.properties = {board.id: Board(board, ROTATIONS[:1]) for board in printed.properties}
        self.expansions = {board.id: Board(board, ROTATIONS) for board in printed.expansions}
        self.carousel = tuple(printed.carousel)
        self.last_space = {track.track: track.length for track in printed.tracks}
        self.first_sun_space = {track.track: track.first_sun_space for track in printed.tracks}

        self.attraction_cards = {card.id: card for card in printed.attractions}
        self.concession_cards = {tile.id: tile for tile in printed.concessions}
        self.expansion_cards = {board.id: board for board in printed.expansions}


def _attraction(card: pb.Attraction) -> Piece:
    return Piece(
        card.id,
        Shape(cells_marked(card.shape)),
        card.income,
        steps_by_track(card.steps),
        card.deck,
        card.cost,
        card.vp,
        card.advertising_cost,
        card.advertising_vp,
    )


def steps_by_track(steps: pb.Steps) -> dict[Track, int]:
    return {track: count for track, word in TRACKS.items() if (count := getattr(steps, word))}
