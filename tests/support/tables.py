"""Sets tables up and plays at them, through the API."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from rulekeeper.api.proto_codec import PROTO
from rulekeeper.tables.views.updates import Audience
from rulekeeper.tables.watch.watcher import UpdateSink
from rulekeeper.v1.tables_pb2 import WatchTableRequest, WatchTableResponse
from tests.support.client import Api
from tests.support.playing import installed

with (Path(__file__).parents[1] / "games/lits/games.jsonl").open() as games:
    LITS_GAME = json.loads(games.readline())
MOVES = LITS_GAME["moves"]
"""A whole game of LITS, with a swap. Seat 1 wins it 13 to 12."""
LITS = {"game": "lits", "options": {"layout": LITS_GAME["layout"]}}


@dataclass
class OpenTable:
    api: Api
    id: str
    tokens: dict[int, str]

    def at(self, api):
        """The same table through another replica, or with another credential."""
        return OpenTable(api, self.id, self.tokens)

    def seat(self, number):
        return self.at(self.api.holding(self.tokens[number]))

    def __getattr__(self, method):
        return lambda **fields: getattr(self.api, method)(table_id=self.id, **fields)

    async def now(self, **fields):
        return (await self.get_table(**fields)).table

    async def play(self, *notations, seat=0, **fields):
        for notation in notations:
            reply = await self.play_move(move={"seat": seat, "notation": notation}, **fields)
        return reply

    async def legal(self, seat=0):
        return [move.notation for move in (await self.list_table_moves(seat=seat)).moves]

    async def play_any(self, seat=0, **fields):
        [move] = (await self.list_table_moves(seat=seat, page_size=1)).moves
        return await self.play(move.notation, seat=move.seat, **fields)

    async def play_out(self):
        """Play to the end, with a request id for each move, and return the requests and replies."""
        random, table, played = Random(1), await self.now(), []
        while not table.status.over:
            seat = table.status.to_move[0]
            move = {"seat": seat, "notation": random.choice(await self.legal(seat))}
            request = {"move": move, "request_id": f"move {len(played)}"}
            played.append((request, await self.play_move(**request)))
            table = played[-1][1].table
        return played


async def open_table(api, **fields):
    """Create a table, by default for the game in MOVES."""
    created = await api.create_table(
        **(fields if {"game", "state"} & set(fields) else LITS | fields)
    )
    return OpenTable(api, created.table.id, {each.seat: each.token for each in created.seat_tokens})


def seated(*player_ids):
    return [{"player_id": player_id} for player_id in player_ids]


def keys_of(reply):
    return [event.key.rpartition(".")[2] for event in reply.events]


def versions_of(updates):
    return [update.table.version for update in updates]


class SlowSink(UpdateSink):
    """Holds its watcher up at each update, until the test takes it."""

    def __init__(self):
        self.audience = Audience(installed().catalogue.voice(), PROTO)
        self.opened = asyncio.Event()
        self._sent = asyncio.Queue()

    async def pace_replay(self):
        pass

    async def open(self, table):
        self.opened.set()

    async def send(self, update, etag):
        self._sent.put_nowait(WatchTableResponse.FromString(update))
        await self._sent.join()

    async def first(self):
        return await self._sent.get()

    async def next(self):
        self._sent.task_done()
        return await self.first()


@asynccontextmanager
async def watching_slowly(site, caller, **fields):
    sink, request = SlowSink(), WatchTableRequest(**fields)
    watching = asyncio.create_task(site.server.tables.watch(request, caller, sink))
    await sink.opened.wait()
    yield sink
    watching.cancel()
