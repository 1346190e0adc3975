"""Blocking calls: unary, paged, and streams that resume."""

import time
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any

import grpc

from rulekeeper_client.connection import Connection
from rulekeeper_client.cursors import Cursor
from rulekeeper_client.errors import from_grpc
from rulekeeper_client.play_stream import PlayStream
from rulekeeper_client.retrying import Attempts
from rulekeeper_client.rpc import ReplyT, Rpc
from rulekeeper_client.wrapping import Message


class Calls(Connection):
    _grpc = grpc

    def close(self) -> None:
        """Close the connection, which ends its streams."""
        if channel := self._channel.mark_closed():
            channel.close()

    def _call(self, rpc: Rpc[ReplyT], request: Any) -> ReplyT:
        attempts = Attempts(rpc, request, self._timeout, self._retries)
        data = request.SerializeToString()
        while True:
            send = self._channel.get().unary_unary(rpc.path)
            try:
                reply = send(data, metadata=self._metadata, timeout=attempts.time_left)
            except grpc.RpcError as failure:
                time.sleep(attempts.pause_after(from_grpc(failure)))
            else:
                return rpc.reply.from_bytes(reply)

    def _items(self, rpc: Rpc[Any], request: Any, field: str) -> Generator[Any, None, None]:
        while True:
            page = self._call(rpc, request)
            yield from getattr(page, field)
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def _watch(self, rpc: Rpc[ReplyT], cursor: Cursor) -> Generator[ReplyT, None, None]:
        start = self._channel.get().unary_stream(rpc.path)
        while not (cursor.is_at_end or self._channel.is_closed):
            stream = start(cursor.request(), metadata=self._metadata)
            try:
                yield from filter(cursor.advance, map(rpc.reply.from_bytes, stream))
                time.sleep(cursor.pause_after_close())
            except grpc.RpcError as failure:
                if not self._channel.is_closed:
                    time.sleep(cursor.pause_after(from_grpc(failure)))
            finally:
                stream.cancel()

    def _play(
        self, rpc: Rpc[ReplyT], requests: Iterable[Message[Any]]
    ) -> Generator[ReplyT, None, None]:
        start = partial(self._channel.get().stream_stream(rpc.path), metadata=self._metadata)
        stream = PlayStream(start, lambda: self._channel.is_closed)
        with closing(stream.run(requests)) as responses:
            yield from map(rpc.reply.from_pb, responses)
