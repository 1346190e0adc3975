"""PlayTable: moves and updates for many tables on one stream."""

import asyncio
from collections.abc import AsyncIterator

from rulekeeper.api.errors import as_refusal, status_of
from rulekeeper.api.methods import Call, Outlet
from rulekeeper.api.quotas import Quotas
from rulekeeper.api.servicers.outbox import Outbox
from rulekeeper.api.servicers.table_streams import Subscription, play
from rulekeeper.engine.reasons import MISSING_FIELD
from rulekeeper.engine.wire import framer
from rulekeeper.tables import presenting
from rulekeeper.tables.limits import LONGEST_ID, check_length
from rulekeeper.tables.moments import etag_of
from rulekeeper.tables.service import Tables
from rulekeeper.tables.table import Table, Version
from rulekeeper.v1 import tables_pb2 as pb

_MOST_INSTRUCTIONS_IN_FLIGHT = 256
_UPDATE = framer(pb.Reply, "update")


class _SharedSubscription(Subscription):
    """One of the subscriptions that share a stream's outbox."""

    def __init__(self, tables: Tables, call: Call, outbox: Outbox, address: pb.Reply) -> None:
        super().__init__(tables, call)
        self.settled: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._outbox = outbox
        self._address = address.SerializeToString()

    def show_at_once(self, table: Table, seat: int, version: Version) -> bool:
        update = presenting.update(table, version, seat, self._call.voice)
        return self._outbox.offer(self._address + _UPDATE(update))

    async def _admitted(self, table: Table) -> None:
        self.settled.set_result(None)

    async def _send(self, update: bytes, etag: str) -> None:
        await self._outbox.put(self._address + _UPDATE(update))


class PlayStream:
    """One PlayTable call. Instructions start in order and then run side by side."""

    def __init__(self, tables: Tables, quotas: Quotas, call: Call, outlet: Outlet) -> None:
        self._tables = tables
        self._quotas = quotas
        self._call = call
        self._outlet = outlet
        self._outbox = Outbox(outlet)
        self._subscriptions: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._room = asyncio.Semaphore(_MOST_INSTRUCTIONS_IN_FLIGHT)

    async def serve(self, requests: AsyncIterator[pb.PlayTableRequest]) -> None:
        """Go on until the caller has stopped sending and every subscription has ended."""
        await self._outlet.open()
        try:
            async with asyncio.TaskGroup() as sending:
                sending.create_task(self._outbox.keep_sending())
                await self._obey(requests)
                self._outbox.close()
        except ExceptionGroup as failures:
            raise _first_of(failures) from None

    async def _obey(self, requests: AsyncIterator[pb.PlayTableRequest]) -> None:
        async with asyncio.TaskGroup() as tasks:
            async for request in requests:
                for instruction in request.instructions:
                    # A caller that does not read its replies stops being read itself.
                    await self._room.acquire()
                    self._start(instruction, tasks)

    def _start(self, instruction: pb.Instruction, tasks: asyncio.TaskGroup) -> None:
        action = instruction.WhichOneof("action")
        if action not in ("subscribe", "unsubscribe"):
            tasks.create_task(self._play(instruction))
            return

        subject = getattr(instruction, action)
        key = (subject.table_id, subject.seat)
        if earlier := self._subscriptions.pop(key, None):
            earlier.cancel()
        if action == "unsubscribe":
            self._room.release()
            return

        address = _reply_to(instruction, subject.table_id)
        subscription = _SharedSubscription(self._tables, self._call, self._outbox, address)
        subscription.settled.add_done_callback(lambda _: self._room.release())

        def forget(task: asyncio.Task[None]) -> None:
            subscription.settled.cancel()
            if self._subscriptions.get(key) is task:
                del self._subscriptions[key]

        # A copy, so that a long subscription does not keep the whole request in memory.
        own = pb.Instruction(tag=instruction.tag[: LONGEST_ID + 1], subscribe=subject)
        self._subscriptions[key] = tasks.create_task(self._subscribe(own, subscription))
        self._subscriptions[key].add_done_callback(forget)

    async def _play(self, instruction: pb.Instruction) -> None:
        request = instruction.play
        reply = _reply_to(instruction, request.table_id)
        try:
            self._admit(instruction)
            if not instruction.HasField("play"):
                raise MISSING_FIELD(field="action")
            outcome = await play(self._tables, request, self._call)
        except Exception as error:
            self._write_error(reply, error)
        else:
            accepted = reply.accepted
            accepted.SetInParent()
            if outcome:
                accepted.version = outcome.version.moment.version
                accepted.etag = etag_of(outcome.version.moment)
        await self._outbox.put(reply.SerializeToString())
        self._room.release()

    async def _subscribe(self, instruction: pb.Instruction, subscription: Subscription) -> None:
        try:
            self._admit(instruction)
            with self._quotas.stream(self._call.caller):
                await subscription.serve(instruction.subscribe)
        except Exception as error:
            reply = _reply_to(instruction, instruction.subscribe.table_id)
            self._write_error(reply, error)
            await self._outbox.put(reply.SerializeToString())

    def _admit(self, instruction: pb.Instruction) -> None:
        self._quotas.spend_call(self._call.caller)
        check_length("tag", instruction.tag)

    def _write_error(self, reply: pb.Reply, error: Exception) -> None:
        refusal = as_refusal(error, self._call.request_id)
        reply.error.CopyFrom(status_of(refusal, self._call.voice))


def _reply_to(instruction: pb.Instruction, table_id: str) -> pb.Reply:
    return pb.Reply(tag=instruction.tag[:LONGEST_ID], table_id=table_id[:LONGEST_ID])


def _first_of(error: Exception) -> Exception:
    return _first_of(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
