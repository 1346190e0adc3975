"""The picture of a game that draws nothing."""

import pytest

from rulekeeper.conformance.pictures import check_text
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.fields import list_fields, lists_of_length
from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.engine.drawing.styled import StyledText
from rulekeeper.v1.game_pb2 import Status
from tests.engine.protos import compiled
from tests.support.playing import installed

PROTO = """
    import "google/protobuf/duration.proto";
    enum GamePhase { GAME_PHASE_UNSPECIFIED = 0; GAME_PHASE_LAST_BIDS = 1; }
    message Bidding { GamePhase phase = 1; repeated bool has_bid = 2; repeated int32 dice = 3; }
    message Seat { repeated string hand = 1; optional int32 bid = 2; }
    message Seats { repeated Seat seats = 1; }
    message Odd {
      repeated string rows = 1; map<string, Seat> piles = 2; repeated Seat none = 3;
      google.protobuf.Duration left = 4; float odds = 5; bytes code = 6;
    }
"""


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("views"), PROTO)


def picture(view, language="en", opening=None, **labels):
    own = {f"game.{key.replace('__', '.')}": {language: text} for key, text in labels.items()}
    voice = Voice((language,), installed().catalogue.texts | own, {})
    status = Status(to_move=[2], scores=[{"seat": 1, "total": 5}, {"seat": 2}])
    scene = Scene("game", 1, view, None, status, voice)
    return StyledText(list_fields(scene, lists_of_length(opening or view, 2))).plain


def test_a_list_with_an_entry_for_each_seat_is_shown_under_the_seats(views):
    view = views["Bidding"](phase=1, has_bid=[True, False], dice=[3, 4])
    assert picture(view, opening=views["Bidding"](has_bid=[False, False])) == (
        "phase: last bids\n"
        "dice: 3, 4\n"
        "\n"
        "Seat 1  5                Seat 2  0  to move\n"
        "  has bid: yes             has bid: no\n"
    )


def test_labels_are_translated_and_decide_what_belongs_to_a_seat(views):
    view = views["Bidding"](phase=1, has_bid=[True, False], dice=[3, 4])
    labels = {
        "field__phase": "フェイズ",
        "field__dice": "ダイス",
        "seat_field__has_bid": "入札済み",
        "value__last_bids": "最終入札",
    }
    assert picture(view, "ja", **labels) == (
        "フェイズ: 最終入札\n"
        "ダイス: 3、4\n"
        "\n"
        "席1  5                   席2  0  手番\n"
        "  入札済み: はい           入札済み: いいえ\n"
    )


def test_a_seats_message_is_opened_and_an_unset_field_is_left_out(views):
    view = views["Seats"](seats=[{"hand": ["ace", "king"], "bid": 0}, {}])
    assert picture(view) == (
        "Seat 1  5                Seat 2  0  to move\n"
        "  hand: ace, king          hand: -\n"
        "  bid: 0\n"
    )


def test_boards_maps_and_other_types_are_readable(views):
    view = views["Odd"](
        rows=["x.o", "...", "oxx"],
        piles={"north": {"hand": ["10h", "10s", "10d"]}},
        left={"seconds": 3},
        odds=0.1,
        code=b"\x01",
    )
    assert picture(view).startswith(
        "rows:\n  x.o\n  ...\n  oxx\npiles:\n  north:\n    hand: 10h, 10s, 10d\n"
        "none: -\nleft: 3s\nodds: 0.1\ncode: 01\n"
    )


def test_long_values_and_labels_stay_within_the_page(views):
    view = views["Seats"](seats=[{"hand": ["card"] * 90}, {"hand": ["x" * 200]}])
    text = picture(view, field__hand="label " * 30)
    check_text(text)
    assert text.count("card") == 90
