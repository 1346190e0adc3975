"""Playing and watching, as the single calls and the PlayTable stream both do them."""

from abc import abstractmethod

from rulekeeper.api.methods import Call, Outlet
from rulekeeper.tables import access, presenting
from rulekeeper.tables.desk import Outcome
from rulekeeper.tables.moments import etag_of
from rulekeeper.tables.playing import Play
from rulekeeper.tables.service import Tables
from rulekeeper.tables.table import Table, Version
from rulekeeper.tables.watching import Screen, Watcher
from rulekeeper.v1 import tables_pb2 as pb


async def play(tables: Tables, request: pb.PlayMoveRequest, call: Call) -> Outcome | None:
    """Play a move or, with `validate_only`, only try it."""
    seen = request.expected_version if request.HasField("expected_version") else None
    command = Play(request.move, seen, request.etag)
    if request.validate_only:
        await tables.desk.rehearse(request.table_id, command, call.caller)
        return None
    outcome = await tables.desk.run(request.table_id, command, call.caller, request.request_id)
    await tables.sweeper.let_report(outcome.table)
    return outcome


class Subscription(Screen):
    """One view of one table, as encoded WatchTableResponse messages."""

    def __init__(self, tables: Tables, call: Call) -> None:
        self._tables = tables
        self._call = call

    async def serve(self, request: pb.WatchTableRequest) -> None:
        access.check_table_id(request.table_id, self._call.caller)
        with self._tables.feeds.join(request.table_id) as feed:
            watcher = Watcher(feed, self._call.caller, request, self)
            await watcher.admit()
            await self._admitted(feed.table)
            await watcher.follow()

    async def show(self, table: Table, seat: int, version: Version | None) -> None:
        voice = self._call.voice
        if version is None:
            update = presenting.snapshot(await self._tables.present(table, seat, voice))
        else:
            update = presenting.update(table, version, seat, voice)
        await self._send(update, etag_of((version or table).moment))

    @abstractmethod
    async def _admitted(self, table: Table) -> None: ...

    @abstractmethod
    async def _send(self, update: bytes, etag: str) -> None: ...


class WatchStream(Subscription):
    """A subscription that has a call to itself."""

    def __init__(self, tables: Tables, call: Call, outlet: Outlet) -> None:
        super().__init__(tables, call)
        self._outlet = outlet

    async def _admitted(self, table: Table) -> None:
        self._call.facts["table_id"] = table.id
        await self._outlet.open()

    async def _send(self, update: bytes, etag: str) -> None:
        await self._outlet.send(update, resume_from=etag)
