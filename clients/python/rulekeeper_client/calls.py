"""Blocking calls: unary, paged, a resumable watch and a bidirectional stream."""

import time
from collections.abc import Generator, Iterable, Iterator
from typing import Any

import grpc

from rulekeeper_client.connection import Connection
from rulekeeper_client.errors import from_grpc
from rulekeeper_client.retrying import Attempts, WatchCursor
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

    def _watch(self, rpc: Rpc[ReplyT], request: Any) -> Generator[ReplyT, None, None]:
        cursor = WatchCursor(request)
        start = self._channel.get().unary_stream(rpc.path)
        while not (cursor.is_at_end or self._channel.is_closed):
            stream = start(request.SerializeToString(), metadata=self._metadata)
            try:
                for data in stream:
                    update = rpc.reply.from_bytes(data)
                    cursor.advance(update)
                    yield update
                return
            except grpc.RpcError as failure:
                if not self._channel.is_closed:
                    time.sleep(cursor.pause_after(from_grpc(failure)))
            finally:
                stream.cancel()

    def _bidi_stream(
        self, rpc: Rpc[ReplyT], requests: Iterable[Message[Any]]
    ) -> Generator[ReplyT, None, None]:
        caller_errors: list[Exception] = []
        start = self._channel.get().stream_stream(rpc.path)
        stream = start(_encoded(requests, caller_errors), metadata=self._metadata)
        try:
            yield from map(rpc.reply.from_bytes, stream)
        except grpc.RpcError as failure:
            if not self._channel.is_closed:
                raise (caller_errors[0] if caller_errors else from_grpc(failure)) from None
        finally:
            stream.cancel()


def _encoded(requests: Iterable[Message[Any]], caller_errors: list[Exception]) -> Iterator[bytes]:
    """Notes the caller's own exception, which gRPC would hide behind a failed call."""
    try:
        yield from (request.to_bytes() for request in requests)
    except Exception as error:
        caller_errors.append(error)
        raise
