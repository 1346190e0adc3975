"""Tenpenny Parks tables, and the costly ways in which tokens can read them."""

from typing import Any, NamedTuple

import grpc

from benchmarks import workloads
from benchmarks.live_play import METADATA
from rulekeeper.engine.registry import Registry
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.tables_pb2_grpc import TableServiceStub

CONNECTIONS = 6
VIEWERS = 100
LANGUAGES = ("en", "ja")

_PLAYERS = 4


class Load(NamedTuple):
    """A connection for each token, which cycles through the requests."""

    tokens: list[str]
    requests: list[dict[str, object]]
    interval_ms: int = 0


class Tenpenny:
    """Each load gets a new table, so it starts with no picture cached and a full CPU allowance."""

    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._stub: Any = TableServiceStub(channel)  # type: ignore[no-untyped-call]
        self._registry = Registry.installed()
        plies = workloads.playout(self._registry, "tenpenny", _PLAYERS, seed=0)
        self._moves = [move for _, move in plies]

    async def late_game(self) -> pb.Table:
        """A table that is one move from its end."""
        return await self._table_after(len(self._moves) - 1)

    async def spectator_tokens(self, table: pb.Table, count: int) -> list[str]:
        issue = self._stub.IssueSpectatorToken
        request = pb.IssueSpectatorTokenRequest(table_id=table.id)
        return [(await issue(request, metadata=METADATA)).token for _ in range(count)]

    async def one_picture(self) -> Load:
        load = await self._picture_viewers(1)
        return load._replace(tokens=load.tokens * CONNECTIONS)

    async def many_viewers(self) -> Load:
        return (await self._picture_viewers(VIEWERS))._replace(interval_ms=1000)

    async def every_picture(self) -> Load:
        """Together they are larger than the server's cache of pictures."""
        table = await self.late_game()
        requests: list[dict[str, object]] = [
            {
                "path": f"/v1/tables/{table.id}:render?version={version}",
                "headers": {"accept-language": language},
            }
            for version in range(1, table.version + 1)
            for language in LANGUAGES
        ]
        return Load(await self.spectator_tokens(table, 1) * CONNECTIONS, requests)

    async def typed_moves(self) -> Load:
        listing, _ = workloads.tenpenny_late_listing(self._registry)
        request = pb.CreateTableRequest(state=listing.state)
        created = await self._stub.CreateTable(request, metadata=METADATA)
        path = f"/v1/tables/{created.table.id}/legalMoves?includeTyped=true"
        return Load([created.seat_tokens[0].token] * CONNECTIONS, [{"path": path}])

    async def _picture_viewers(self, count: int) -> Load:
        table = await self._table_after(len(self._moves) // 2)
        tokens = await self.spectator_tokens(table, count)
        return Load(tokens, [{"path": f"/v1/tables/{table.id}:render"}])

    async def _table_after(self, moves: int) -> pb.Table:
        creation = pb.CreateTableRequest(game="tenpenny", players=_PLAYERS, seed=0)
        table: pb.Table = (await self._stub.CreateTable(creation, metadata=METADATA)).table
        for move in self._moves[:moves]:
            request = pb.PlayMoveRequest(table_id=table.id, move=move)
            table = (await self._stub.PlayMove(request, metadata=METADATA)).table
        return table
