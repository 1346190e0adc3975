"""Sets tables up and plays at them, through the API."""

import asyncio
import json
from dataclasses import dataclass
from pathlib import Path

from rulekeeper.tables.watching import Screen
from tests.support.client import Api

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


class SlowScreen(Screen):
    """Holds its watcher up at each update, until the test takes it."""

    def __init__(self):
        self._shown = asyncio.Queue()

    async def show(self, table, seat, version):
        self._shown.put_nowait((table, seat, version))
        await self._shown.join()

    async def first(self):
        return await self._shown.get()

    async def next(self):
        self._shown.task_done()
        return await self.first()
