"""PlayTable: moves and updates for many tables on one stream."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial

from rulekeeper.api.errors import as_refusal, status_of
from rulekeeper.api.limits.rate_limits import RateLimiter
from rulekeeper.api.methods import Call, StreamWriter
from rulekeeper.api.servicers.limited_sink import LimitedSink
from rulekeeper.api.servicers.outbox import Outbox
from rulekeeper.auth.table_tokens import TABLE_ID
from rulekeeper.engine.reasons import MISSING_FIELD
from rulekeeper.runtime import spans
from rulekeeper.tables.commands.play import Play
from rulekeeper.tables.model.state import etag_of
from rulekeeper.tables.model.table import Table
from rulekeeper.tables.service import Tables
from rulekeeper.tables.watch.watcher import UpdateSink
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.validation.fields import MAX_ID_LENGTH, check_length

_MAX_INSTRUCTIONS_IN_FLIGHT = 256


class _OutboxSink(LimitedSink):
    """Puts one subscription's updates into the outbox that the whole stream shares."""

    def __init__(
        self, outbox: Outbox, empty_reply: pb.Reply, call: Call, rate_limiter: RateLimiter
    ) -> None:
        super().__init__(call, rate_limiter)
        self.opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._outbox = outbox
        self._reply_with = partial(call.codec.reply_with_update, call.codec.encode(empty_reply))

    async def open(self, table: Table) -> None:
        await super().open(table)
        self.opened.set_result(None)

    async def send(self, update: bytes, etag: str) -> None:
        await self._outbox.put(self._reply_with(update))

    @property
    def has_room(self) -> bool:
        return self._outbox.has_room

    def send_now(self, update: bytes, etag: str) -> None:
        self._outbox.add(self._reply_with(update))


class PlayStream:
    """One PlayTable call. Instructions start in order and then run side by side."""

    def __init__(
        self, tables: Tables, rate_limiter: RateLimiter, call: Call, writer: StreamWriter
    ) -> None:
        self._tables = tables
        self._rate_limiter = rate_limiter
        self._call = call
        self._charging = partial(rate_limiter.charging, call.caller)
        self._writer = writer
        self._outbox = Outbox(writer, call.codec)
        self._subscriptions: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._in_flight = asyncio.Semaphore(_MAX_INSTRUCTIONS_IN_FLIGHT)

    async def serve(self, requests: AsyncIterator[pb.PlayTableRequest]) -> None:
        """Go on until the caller has stopped sending and every subscription has ended."""
        await self._writer.open()
        try:
            async with asyncio.TaskGroup() as sending:
                sending.create_task(self._outbox.run())
                await self._read_instructions(requests)
                self._outbox.close()
        except ExceptionGroup as failures:
            raise _first_of(failures) from None

    async def _read_instructions(self, requests: AsyncIterator[pb.PlayTableRequest]) -> None:
        limiter, caller = self._rate_limiter, self._call.caller
        async with asyncio.TaskGroup() as tasks:
            async for request in requests:
                limiter.check_cpu_time(caller, is_move=True)
                if not request.instructions:
                    await limiter.pace_instruction(caller)
                    self._outbox.send_soon()
                for instruction in request.instructions:
                    await limiter.pace_instruction(caller)
                    # Backpressure: reading stops while the caller does not read its replies.
                    await self._in_flight.acquire()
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
            self._in_flight.release()
            return

        sink = _OutboxSink(
            self._outbox, _reply_to(instruction, subject.table_id), self._call, self._rate_limiter
        )
        sink.opened.add_done_callback(lambda _: self._in_flight.release())

        def forget(task: asyncio.Task[None]) -> None:
            sink.opened.cancel()
            if self._subscriptions.get(key) is task:
                del self._subscriptions[key]

        # A copy, so that a long subscription does not keep the whole request in memory.
        own = pb.Instruction(tag=instruction.tag[: MAX_ID_LENGTH + 1], subscribe=subject)
        self._subscriptions[key] = tasks.create_task(self._subscribe(own, sink))
        self._subscriptions[key].add_done_callback(forget)

    async def _play(self, instruction: pb.Instruction) -> None:
        reply = _reply_to(instruction, instruction.play.table_id)
        try:
            self._check_limits(instruction)
            if not instruction.HasField("play"):
                raise MISSING_FIELD(field="action")
            table_id = reply.table_id
            facts = {"rulekeeper.table_id": table_id} if TABLE_ID.fullmatch(table_id) else {}
            with spans.tracer.root_span("PlayTable move", facts):
                await self._charging(self._move(instruction.play, reply.accepted))
        except Exception as error:
            self._write_error(reply, error)
        await self._outbox.put(self._call.codec.encode(reply))
        self._in_flight.release()

    async def _move(self, request: pb.PlayMoveRequest, accepted: pb.MoveAccepted) -> None:
        table_id, command, caller = request.table_id, Play(request), self._call.caller
        if request.validate_only:
            self._rate_limiter.check_cpu_time(caller)
            await self._tables.dry_run(table_id, command, caller)
            accepted.SetInParent()
        else:
            outcome = await self._tables.execute(table_id, command, caller, request.request_id)
            accepted.version = outcome.version.moment.version
            accepted.etag = etag_of(outcome.version.moment)

    async def _subscribe(self, instruction: pb.Instruction, sink: UpdateSink) -> None:
        call = self._call
        try:
            self._check_limits(instruction)
            self._rate_limiter.check_cpu_time(call.caller)
            with self._rate_limiter.stream(call.caller):
                await self._charging(self._tables.watch(instruction.subscribe, call.caller, sink))
        except Exception as error:
            reply = _reply_to(instruction, instruction.subscribe.table_id)
            self._write_error(reply, error)
            await self._outbox.put(self._call.codec.encode(reply))

    def _check_limits(self, instruction: pb.Instruction) -> None:
        self._rate_limiter.count_call(self._call.caller)
        check_length("tag", instruction.tag)

    def _write_error(self, reply: pb.Reply, error: Exception) -> None:
        refusal = as_refusal(error, self._call.request_id)
        reply.error.CopyFrom(status_of(refusal, self._call.voice))


def _reply_to(instruction: pb.Instruction, table_id: str) -> pb.Reply:
    return pb.Reply(tag=instruction.tag[:MAX_ID_LENGTH], table_id=table_id[:MAX_ID_LENGTH])


def _first_of(error: Exception) -> Exception:
    return _first_of(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
