"""Our quick JSON paths against protobuf's own `json_format`."""

import copy
import json
import random

import pytest
from google.protobuf import json_format

from rulekeeper.api.rest.proto_json.messages import read_request
from rulekeeper.api.rest.proto_json.parser import from_plain
from rulekeeper.api.rest.proto_json.printer import to_plain
from rulekeeper.engine.refusals import Refusal
from rulekeeper.v1.reputation_pb2 import THUMB_UP, SetThumbRequest
from rulekeeper.v1.rules_pb2 import ApplyMovesRequest
from rulekeeper.v1.tables_pb2 import CreateTableRequest, PlayMoveRequest, Table
from tests.support.playing import installed
from tests.support.tables import open_table

ODD = [
    None,
    True,
    0,
    -1,
    2**31,
    1.0,
    1.5,
    "",
    "7",
    "SHAPE_I",
    "\ud800",
    [],
    [None],
    [1],
    {},
    {"a": 1},
]


@pytest.fixture(params=[game.id for game in installed().games])
async def traffic(request, api):
    """The requests and the replies of some real play."""
    table = await open_table(api, game=request.param, seed=1, clock={"bank": {"seconds": 90}})
    requests = [CreateTableRequest(game=request.param, labels={"a": "b"}, seats=[{}], players=2)]
    replies = [await api.get_game(game=request.param), Table(phase=77)]
    while len(requests) < 20 and (to_move := (await table.now()).status.to_move):
        state = (await table.export_table()).state
        listed = await table.list_table_moves(seat=to_move[0], include_typed=True, page_size=9)
        move = listed.moves[-1]
        requests += [
            ApplyMovesRequest(state=state, moves=[move]),
            PlayMoveRequest(move=move, expected_version=0),
        ]
        batch = await api.batch_apply_moves(requests=[requests[-2], {}])
        replies += [listed, batch, await table.play_move(move=move)]
    return requests, replies


def by_the_library(message):
    return json.loads(json_format.MessageToJson(message, always_print_fields_with_no_presence=True))


def places_in(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from places_in(child)


def test_printing_gives_what_the_library_gives(traffic):
    for message in (*traffic[0], *traffic[1]):
        assert to_plain(message) == by_the_library(message)


def test_ordinary_requests_take_the_short_cut(traffic):
    for request in traffic[0]:
        assert from_plain(type(request), by_the_library(request)) == request


def test_the_short_cut_accepts_nothing_that_the_library_would_read_otherwise(traffic):
    choose = random.Random(1).choice
    for request in traffic[0] * 25:
        values = by_the_library(request)
        parent, key = choose(list(places_in(values)))
        if isinstance(parent, dict):
            key = choose([key, key, key, "swap", "unknown"])
        parent[key] = copy.deepcopy(choose(ODD))
        if (quick := from_plain(type(request), values)) is not None:
            assert quick == json_format.ParseDict(values, type(request)())


def lits_move(shape):
    return {"typed": {"@type": "x/rulekeeper.games.lits.v1.Move", "place": {"shape": shape}}}


@pytest.mark.parametrize(
    ("kind", "values", "place"),
    [
        (SetThumbRequest, {"thumb": True}, "thumb"),
        (SetThumbRequest, {"thumb": False}, "thumb"),
        (SetThumbRequest, {"thumb": 1.5}, "thumb"),
        (CreateTableRequest, {"minimum_reputation": {"maxLatePercent": True}}, "maxLatePercent"),
        (CreateTableRequest, {"clock": ""}, "clock"),
        (CreateTableRequest, {"seats": [[]]}, "seats"),
        (ApplyMovesRequest, {"moves": [lits_move(True)]}, "moves.typed.place.shape"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_though_the_library_would_take_it(kind, values, place):
    installed()
    with pytest.raises(Refusal) as refused:
        read_request(kind, json.dumps(values).encode(), b"", {})
    assert f"{place}: must be" in refused.value.params["detail"]


@pytest.mark.parametrize("thumb", ["THUMB_UP", THUMB_UP, float(THUMB_UP)])
def test_an_enum_is_read_by_its_name_or_its_number(thumb):
    body = json.dumps({"thumb": thumb, "player_id": None}).encode()
    assert read_request(SetThumbRequest, body, b"", {}).thumb == THUMB_UP
