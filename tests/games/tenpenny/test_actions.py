"""Rules 6 to 14 of docs/games/tenpenny.md, with the rulings on actions and tracks."""

import pytest

from rulekeeper.v1.game_pb2 import Move
from tests.games.tenpenny.positions import (
    changed,
    discs,
    drafted,
    drawn,
    events_of,
    giving,
    idle_until,
    legality,
    player,
    ready,
    with_discs,
)
from tests.support.playing import play, start, view_of


def on_the_bundled_pack():
    return play(drafted(start("tenpenny")), "property meadow a", "property orchard a")


def first_move(match, prefix):
    return next(move for move in match.legal_moves(match.mover(0)) if move.startswith(prefix))


def field_on_top():
    return changed(ready(), piles={1: ("field",), 2: ("yard",)})


def placing_the_mine(picture):
    match, cells = drawn(picture)
    return legality(match, f"build west {cells}")


def test_workers_are_placed_one_at_a_time_clockwise_from_the_shovel():
    match, order = ready(3, first_seat="2"), []
    while "bank" in match.legal_moves(match.mover(0)):
        order += match.to_move
        match = play(match, "bank")
    assert order == [2, 3, 1] * 3


def test_there_is_no_pass():
    assert legality(ready(), "pass").startswith("UNKNOWN_VERB")
    assert legality(ready(), "done") == (
        "WRONG_PHASE verb=done phase=actions verbs=build, bank, clear, contract, expand"
    )


def test_only_builder_spaces_fill_up():
    match = play(on_the_bundled_pack(), "bank", "bank", "clear", "clear")
    match = play(match, first_move(match, "build west"))
    assert legality(match, "build west 1,1") == "SPACE_TAKEN deck=west taken_by=1"
    assert not any(move.startswith("build west") for move in match.legal_moves(2))
    assert view_of(match).builder_spaces[1].taken_by == 1


def test_an_action_that_takes_a_piece_needs_one_that_is_available():
    match = idle_until(play(ready(), "build undersea 2,2", "expand 1 right b 0 1"), "carousel")
    match = play(match, "carousel west")
    assert legality(match, "build undersea 4,1") == "DECK_EMPTY deck=undersea"
    assert legality(match, "expand 1 left b 0 1") == "PILE_EMPTY pile=1"
    match = play(match, *["contract stall 4,1"] * 2, *["contract stall 4,4"] * 2)
    assert legality(match, "contract stall 1,1") == "CONCESSION_NOT_SHOWING concession=stall"


def test_an_action_that_takes_a_piece_needs_room_for_it():
    match, _ = drawn("^X.")
    assert {move.split()[0] for move in match.legal_moves(1)} == {"bank", "clear"}
    assert legality(match, "contract stall") == "WRONG_SHAPE cells= size=1"


def test_6_the_builder_charges_the_cost_plus_the_carousels_change_and_gives_the_steps():
    match = play(ready(), "build west 2,1 3,1 4,1 2,2")
    assert player(match, 1).money == 10 - (4 - 1)
    assert player(match, 1).park.rows[:2] == ["$###.^", ".#...^"]
    assert discs(match, "thrill") == [(1, 3), (2, 1)]


def test_6_a_price_is_never_below_zero():
    undersea = view_of(ready()).builder_spaces[3]
    assert (undersea.top.cost, undersea.price_change, undersea.price) == (1, -2, 0)
    assert player(play(giving(ready(), 1, money=0), "build undersea 2,2"), 1).money == 0


def test_6_the_player_must_be_able_to_pay_before_any_icon_pays():
    move = "build scifi 1,1 2,1 3,1"
    assert legality(giving(ready(), 1, money=4), move) == "NOT_ENOUGH_MONEY has=4 needs=5"
    assert legality(giving(ready(), 1, money=5), move) == "legal"


def test_6_the_next_card_shows_at_once():
    match = on_the_bundled_pack()
    before = view_of(match).builder_spaces[1]
    move = first_move(match, "build west")
    after = view_of(play(match, move)).builder_spaces[1]
    assert after.top.id not in ("", before.top.id)
    assert events_of(match, move)[-1] == ("attraction_shown", 0)


def test_7_the_banker_gives_2_dollars():
    assert player(play(ready(), "bank"), 1).money == 12


@pytest.mark.parametrize(("move", "left"), [("clear", 3), ("clear 6,1", 2), ("clear 6,1 5,3", 1)])
def test_8_the_arborist_removes_up_to_two_trees(move, left):
    assert len(player(play(ready(), move), 1).park.trees) == left


def test_8_the_arborist_removes_only_trees_and_never_three():
    assert legality(ready(), "clear 6,1 6,2 5,3") == "TOO_MANY_TREES count=3 most=2"
    assert legality(ready(), "clear 1,1 6,1") == "NO_TREE cells=1,1"
    assert legality(ready(), "clear 7,1") == "OFF_PARK cells=7,1"


def test_8_a_cleared_cell_can_be_built_on():
    assert legality(play(ready(), "clear 6,1", "bank"), "contract stall 6,1") == "legal"


def test_9_a_concession_is_free_gives_its_steps_and_is_not_replaced():
    match = play(ready(), "contract stall 2,2")
    assert player(match, 1).money == 10
    assert discs(match, "joy") == [(1, 2), (2, 1)]
    assert len(view_of(match).concessions) == 3


def test_10_the_realtor_charges_3_dollars_and_the_board_comes_with_its_trees():
    first = player(play(field_on_top(), "expand 1 right a 0 2"), 1)
    assert first.money == 7
    assert first.park.rows == ["$....^   ", ".....^^..", "T...^...A", ".....J   "]
    poor = giving(field_on_top(), 1, money=2)
    assert legality(poor, "expand 1 right a 0 2") == "NOT_ENOUGH_MONEY has=2 needs=3"


@pytest.mark.parametrize(
    ("way", "rows"),
    [
        ("a 0", ["^..", "..A"]),
        ("a 90", [".^", "..", "A."]),
        ("a 180", ["A..", "..^"]),
        ("a 270", [".A", "..", "^."]),
        ("b 0", ["...", "..."]),
    ],
)
def test_10_a_board_goes_either_face_up_in_any_rotation(way, rows):
    park = player(play(field_on_top(), f"expand 1 right {way} 1"), 1).park
    assert [row[6:] for row in park.rows if row[6:].strip()] == rows


def test_10_a_player_may_own_any_number_and_cells_keep_their_names():
    match = play(field_on_top(), "expand 1 left a 0 1", "bank", "expand 2 left a 0 2", "bank")
    park = player(play(match, "contract stall -4,3"), 1).park
    assert (park.left, park.width) == (-4, 11)
    assert [(board.corner.x, board.corner.y) for board in park.boards] == [(1, 1), (-2, 1), (-4, 2)]
    assert park.rows == ["  ^..$....^", "....A.....^", "o.   T...^.", "     .....J"]


def test_10_a_board_stays_within_the_property_boards_rows():
    assert legality(field_on_top(), "expand 1 left a 90 2") == "legal"
    assert legality(field_on_top(), "expand 1 left a 90 3") == "OUTSIDE_ROWS top=3 bottom=5 rows=4"
    assert legality(field_on_top(), "expand 1 left a 90 0") == "OUTSIDE_ROWS top=0 bottom=2 rows=4"


def test_10_a_board_shares_an_edge_with_the_park_and_a_corner_is_not_enough():
    match = play(field_on_top(), "expand 1 right a 0 1", "bank")
    assert legality(match, "expand 2 right a 0 2") == "legal"
    assert legality(match, "expand 2 right a 0 3") == "NOT_ATTACHED top=3 bottom=4"


def test_ways_to_lay_a_board_that_look_alike_are_listed_once_and_all_accepted():
    match = field_on_top()
    assert [move for move in match.legal_moves(1) if move.startswith("expand 2 left")] == [
        f"expand 2 left a 0 {row}" for row in (1, 2, 3)
    ]
    assert match.play(Move(notation="expand 2 left b 270 1")).notation == "expand 2 left a 0 1"


def test_11_a_tile_lies_wholly_on_the_park():
    assert legality(ready(), "build scifi 0,1 1,1 2,1") == "OFF_PARK cells=0,1"
    assert legality(ready(), "build scifi 2,3 2,4 2,5") == "OFF_PARK cells=2,5"
    assert legality(ready(), "contract stall 9999,-9999") == "OFF_PARK cells=9999,-9999"


def test_11_a_tile_may_span_boards():
    match = play(field_on_top(), "expand 1 left b 0 1", "bank")
    assert legality(match, "build scifi -1,2 0,2 1,2") == "legal"


def test_11_a_tile_covers_no_tile_and_no_tree():
    match, _ = drawn("""
        X....
        ....^
    """)
    assert legality(match, "build scifi 1,1 2,1 3,1") == "COVERS_TILE cells=1,1"
    assert legality(match, "build scifi 3,2 4,2 5,2") == "COVERS_TREE cells=5,2"


def test_12_tiles_may_not_share_an_edge():
    picture = """
        XX###
        XX..#
    """
    assert placing_the_mine(picture) == "TOUCHES_TILE cells=3,1 touched=2,1"


def test_12_tiles_may_meet_at_a_corner_and_touch_trees():
    picture = """
        XX.^.
        ..###
        ..#^.
    """
    assert placing_the_mine(picture) == "legal"


@pytest.mark.parametrize(
    "picture",
    ["### #..", "### ..#", "#.. ###", "..# ###", "## #. #.", "## .# .#", "#. #. ##", ".# .# ##"],
)
def test_13_a_tile_may_be_rotated_and_flipped(picture):
    assert placing_the_mine(picture) == "legal"


@pytest.mark.parametrize("picture", ["### .#.", "###", "### #.#", "##.# #..."])
def test_13_a_tile_keeps_its_shape(picture):
    assert placing_the_mine(picture).startswith("WRONG_SHAPE")


def test_13_a_placed_tile_never_moves():
    match = play(field_on_top(), "build scifi 1,2 2,2 3,2", "bank", "expand 1 left a 0 1")
    [tile] = player(idle_until(match, "the end"), 1).park.tiles
    assert [(cell.x, cell.y) for cell in tile.cells] == [(1, 2), (2, 2), (3, 2)]


def test_14_each_covered_icon_pays_at_once():
    match, _ = drawn("$3J$")
    after = play(match, "build scifi 1,1 2,1 3,1")
    assert player(after, 1).money == 10 - 5 + 1 + 3
    assert discs(after, "joy") == [(1, 2), (2, 1)]
    assert [(icon.cell.x, icon.money) for icon in player(after, 1).park.icons] == [(4, 1)]


def test_14_icons_on_a_turned_expansion_pay_too():
    match = play(field_on_top(), "expand 1 left a 90 2", "bank", "contract stall -1,4")
    assert discs(match, "awe") == [(1, 2), (2, 1)]


def test_further_along_leads_and_on_one_space_the_higher_disc():
    match = with_discs(ready(3), joy={3: 3, 2: 2})
    assert discs(play(match, "contract stall 2,2"), "joy") == [(3, 3), (1, 2), (2, 2)]


def test_steps_past_the_last_space_are_lost_and_the_disc_lands_on_top_there():
    match = with_discs(ready(), joy={1: 3, 2: 5})
    assert discs(play(match, "build fantasy 2,2 3,2"), "joy") == [(1, 5), (2, 5)]
    assert ("steps_lost", 1) in events_of(match, "build fantasy 2,2 3,2")


def test_a_disc_that_is_already_on_the_last_space_does_not_move_at_all():
    match = with_discs(ready(), joy={1: 5, 2: 5})
    assert discs(play(match, "contract stall 2,2"), "joy") == [(2, 5), (1, 5)]


def test_the_view_marks_the_latest_tile():
    view = view_of(play(ready(), "contract stall 2,2", "contract stall 2,2", "contract stall 4,2"))
    latest = [[tile.latest for tile in shown.park.tiles] for shown in view.players]
    assert (view.last_tile_seat, latest) == (1, [[False, True], [False]])
