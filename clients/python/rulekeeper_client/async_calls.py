"""Calls for asyncio: unary, paged, a resumable watch and a bidirectional stream."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable
from typing import Any

import grpc

from rulekeeper_client.connection import Connection
from rulekeeper_client.errors import from_grpc
from rulekeeper_client.retrying import Attempts, WatchCursor
from rulekeeper_client.rpc import ReplyT, Rpc
from rulekeeper_client.wrapping import Message


class AsyncCalls(Connection):
    _grpc = grpc.aio

    async def close(self) -> None:
        """Close the connection, which ends its streams."""
        if channel := self._channel.mark_closed():
            await channel.close()

    async def _call(self, rpc: Rpc[ReplyT], request: Any) -> ReplyT:
        attempts = Attempts(rpc, request, self._timeout, self._retries)
        data = request.SerializeToString()
        while True:
            send = self._channel.get().unary_unary(rpc.path)
            try:
                reply = await send(data, metadata=self._metadata, timeout=attempts.time_left)
            except grpc.RpcError as failure:
                await asyncio.sleep(attempts.pause_after(from_grpc(failure)))
            except asyncio.CancelledError:
                if not self._was_closed():
                    raise
            else:
                return rpc.reply.from_bytes(reply)

    async def _items(self, rpc: Rpc[Any], request: Any, field: str) -> AsyncGenerator[Any, None]:
        while True:
            page = await self._call(rpc, request)
            for item in getattr(page, field):
                yield item
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def _watch(self, rpc: Rpc[ReplyT], request: Any) -> AsyncGenerator[ReplyT, None]:
        cursor = WatchCursor(request)
        start = self._channel.get().unary_stream(rpc.path)
        while not (cursor.is_at_end or self._channel.is_closed):
            stream = start(request.SerializeToString(), metadata=self._metadata)
            try:
                async for data in stream:
                    update = rpc.reply.from_bytes(data)
                    cursor.advance(update)
                    yield update
                return
            except grpc.RpcError as failure:
                if not self._channel.is_closed:
                    await asyncio.sleep(cursor.pause_after(from_grpc(failure)))
            except asyncio.CancelledError:
                if not self._was_closed():
                    raise
            finally:
                stream.cancel()

    async def _bidi_stream(
        self, rpc: Rpc[ReplyT], requests: Iterable[Message[Any]] | AsyncIterable[Message[Any]]
    ) -> AsyncGenerator[ReplyT, None]:
        caller_errors: list[Exception] = []
        readers: list[asyncio.Task[Any]] = []
        start = self._channel.get().stream_stream(rpc.path)
        stream = start(_encoded(requests, caller_errors, readers), metadata=self._metadata)
        try:
            async for data in stream:
                yield rpc.reply.from_bytes(data)
        except grpc.RpcError as failure:
            if not self._channel.is_closed:
                raise from_grpc(failure) from None
        except asyncio.CancelledError:
            if caller_errors:
                raise caller_errors[0] from None
            if not self._was_closed():
                raise
        finally:
            stream.cancel()
            # After a failure gRPC goes on waiting, and would take a request meant for a new stream.
            for reader in readers:
                reader.cancel()

    def _was_closed(self) -> bool:
        """Whether a CancelledError came from closing the channel, and not from the caller."""
        task = asyncio.current_task()
        return self._channel.is_closed and not (task and task.cancelling())


async def _encoded(
    requests: Iterable[Message[Any]] | AsyncIterable[Message[Any]],
    caller_errors: list[Exception],
    readers: list[asyncio.Task[Any]],
) -> AsyncIterator[bytes]:
    """Notes the task that reads it, and the caller's own exception, which gRPC would hide."""
    readers += filter(None, [asyncio.current_task()])
    try:
        if isinstance(requests, AsyncIterable):
            async for request in requests:
                yield request.to_bytes()
        else:
            for request in requests:
                yield request.to_bytes()
    except Exception as error:
        caller_errors.append(error)
        raise
