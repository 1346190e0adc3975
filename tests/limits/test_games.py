"""States that claim too much, and the most work that one call can ask for."""

import asyncio
from contextlib import asynccontextmanager

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor as Field

from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.randomness import Random
from rulekeeper.v1.game_pb2 import GameState, Move
from rulekeeper.v1.rules_pb2 import ApplyMovesRequest
from tests.limits.wire import MIB
from tests.support.client import Api, Refused, refused, unpack
from tests.support.playing import installed, start

pytestmark = pytest.mark.integration

GAMES = ["lits", "tenpenny", "injawara"]
ROOM = MIB - 16 * 1024
MAX_REPLY_BYTES = 64 * MIB


def played_out(game):
    """Every match of one random game at a full table, and the moves between them."""
    matches, moves = [start(game, installed().game(game).players[-1])], []
    random = Random.seeded(1)
    while not (match := matches[-1]).over and len(moves) < 1000:
        seat = match.to_move[0]
        moves.append(Move(seat=seat, notation=random.choice(match.legal_moves(seat))))
        matches.append(match.play(moves[-1]).match)
    return matches, moves


def fields_in(message, path=()):
    """The way to every field, through the first entry of each list."""
    for field in message.DESCRIPTOR.fields:
        yield path, field
        value = getattr(message, field.name)
        if field.message_type and (value if field.is_repeated else message.HasField(field.name)):
            yield from fields_in(value[0] if field.is_repeated else value, (*path, field))


def swell(data, path, field):
    """Make one field as large as a request allows. Say whether it could grow."""
    for step in path:
        data = getattr(data, step.name)[0] if step.is_repeated else getattr(data, step.name)
    value = getattr(data, field.name)
    if field.is_repeated and field.message_type:
        entry = value[0] if value else type(value.add())()
        one = type(data)(**{field.name: [entry]}).SerializeToString()
        data.MergeFromString(one * (ROOM // len(one)))
    elif field.is_repeated:
        entry = value[0] if value else "a" if field.type == Field.TYPE_STRING else 1
        value.extend([entry] * (ROOM // (len(str(entry)) + 3)))
    elif field.type == Field.TYPE_STRING:
        setattr(data, field.name, (f"{value or '1,1'} " * ROOM)[:ROOM])
    elif field.type == Field.TYPE_INT32:
        setattr(data, field.name, 2**31 - 1)
    else:
        return False
    return True


def carrying(state, data):
    changed = GameState()
    changed.CopyFrom(state)
    wrap(data, changed.data)
    return changed


@asynccontextmanager
async def roomy_api(server):
    options = [("grpc.max_receive_message_length", MAX_REPLY_BYTES)]
    async with grpc.aio.insecure_channel(server.grpc, options) as channel:
        yield Api(channel, server.key)


@pytest.mark.parametrize("game", GAMES)
async def test_a_state_with_any_field_swollen_is_impossible(api, game):
    matches, _ = played_out(game)
    state = matches[len(matches) * 3 // 4].state()
    assert (await api.render(state=state)).content
    outcomes = {}
    for path, field in fields_in(unpack(state.data)):
        data = unpack(state.data)
        if swell(data, path, field):
            name = ".".join(step.name for step in (*path, field))
            try:
                await api.render(state=carrying(state, data))
                outcomes[name] = "accepted"
            except Refused as refusal:
                outcomes[name] = refusal.reason
    assert outcomes
    assert outcomes == dict.fromkeys(outcomes, "IMPOSSIBLE_STATE")


@pytest.mark.parametrize(
    "claim",
    [
        {"expansions": [{"row": 1}] * 200_000},
        {"tiles": [{"cells": "2000000000,2000000000"}]},
        {"cleared": "-2000000000,1"},
    ],
    ids=["boards", "tile", "tree"],
)
async def test_an_enormous_park_is_refused_wherever_a_state_is_taken(api, claim):
    state = played_out("tenpenny")[0][-10].state()
    data = unpack(state.data)
    data.players[0].MergeFrom(type(data.players[0])(**claim))
    for method in ("apply_moves", "list_legal_moves", "get_view", "suggest_move", "create_table"):
        with refused("INVALID_ARGUMENT", "IMPOSSIBLE_STATE"):
            await getattr(api, method)(state=carrying(state, data))


@pytest.mark.parametrize("game", GAMES)
async def test_a_full_batch_of_whole_games_is_answered(capped, http, game):
    matches, moves = played_out(game)
    one = ApplyMovesRequest(state=matches[0].state(), moves=moves)
    count = min(256, ROOM // one.ByteSize())
    async with roomy_api(capped) as api:
        batch = asyncio.ensure_future(api.batch_apply_moves(requests=[one] * count))
        assert (await http.get("/healthz")).status_code == 200
        reply = await batch
    assert [each.response.state for each in reply.results] == [matches[-1].state()] * count


async def test_a_mebibyte_of_empty_requests_or_moves_is_too_many(api):
    with refused("INVALID_ARGUMENT", "TOO_MANY"):
        await api.batch_apply_moves(requests=[{}] * (ROOM // 2))
    with refused("INVALID_ARGUMENT", "TOO_MANY"):
        await api.apply_moves(state=start("lits").state(), moves=[{}] * (ROOM // 2))


@pytest.mark.parametrize("game", GAMES)
async def test_a_page_of_typed_moves_fits_a_default_client(api, game):
    def choices(match):
        return len(match.legal_moves(match.to_move[0]))

    widest = max(played_out(game)[0][:-1], key=choices)
    page = await api.list_legal_moves(
        state=widest.state(), seat=widest.to_move[0], page_size=2**31 - 1, include_typed=True
    )
    assert len(page.moves) == min(5000, choices(widest))
    assert page.ByteSize() / len(page.moves) * 5000 < 4 * MIB
