"""Calls for asyncio: unary, paged, and streams that resume."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Any

import grpc

from rulekeeper_client.async_play_stream import AsyncPlayStream, Requests
from rulekeeper_client.connection import Connection
from rulekeeper_client.cursors import Cursor
from rulekeeper_client.errors import from_grpc
from rulekeeper_client.retrying import Attempts
from rulekeeper_client.rpc import ReplyT, Rpc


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

    async def _watch(self, rpc: Rpc[ReplyT], cursor: Cursor) -> AsyncGenerator[ReplyT, None]:
        start = self._channel.get().unary_stream(rpc.path)
        while not (cursor.is_at_end or self._channel.is_closed):
            stream = start(cursor.request(), metadata=self._metadata)
            try:
                async for data in stream:
                    if cursor.advance(reply := rpc.reply.from_bytes(data)):
                        yield reply
                await asyncio.sleep(cursor.pause_after_close())
            except grpc.RpcError as failure:
                if not self._channel.is_closed:
                    await asyncio.sleep(cursor.pause_after(from_grpc(failure)))
            except asyncio.CancelledError:
                if not self._was_closed():
                    raise
            finally:
                stream.cancel()

    async def _play(self, rpc: Rpc[ReplyT], requests: Requests) -> AsyncGenerator[ReplyT, None]:
        start = partial(self._channel.get().stream_stream(rpc.path), metadata=self._metadata)
        stream = AsyncPlayStream(start, lambda: self._channel.is_closed)
        try:
            async with aclosing(stream.run(requests)) as responses:
                async for response in responses:
                    yield rpc.reply.from_pb(response)
        except asyncio.CancelledError:
            if not self._was_closed():
                raise

    def _was_closed(self) -> bool:
        """Whether a CancelledError came from closing the channel, and not from the caller."""
        task = asyncio.current_task()
        return self._channel.is_closed and not (task and task.cancelling())
