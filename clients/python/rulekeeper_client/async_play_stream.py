"""Runs an async `play_table` over as many streams as it takes."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable
from contextlib import suppress
from typing import Any

import grpc

from rulekeeper.v1.tables_pb2 import PlayTableResponse
from rulekeeper_client.errors import from_grpc
from rulekeeper_client.play_state import PlayState
from rulekeeper_client.wrapping import Message

Requests = Iterable[Message[Any]] | AsyncIterable[Message[Any]]


class AsyncPlayStream:
    """One task reads the caller's requests for the whole call, so no dead stream can take one.

    gRPC runs `_batches` in a task of its own for each stream.
    """

    def __init__(
        self, open_stream: Callable[[AsyncIterator[bytes]], Any], is_closed: Callable[[], bool]
    ) -> None:
        self._open_stream = open_stream
        self._is_closed = is_closed
        self._state = PlayState()
        self._changed = asyncio.Event()
        self._is_over = False

    async def run(self, requests: Requests) -> AsyncGenerator[PlayTableResponse, None]:
        reader = asyncio.create_task(self._read(requests))
        try:
            while not self._is_closed():
                error = None
                stream = self._open_stream(self._batches(self._state.stream_number))
                try:
                    async for data in stream:
                        response = self._state.receive(data)
                        self._notify()
                        if response.replies:
                            yield response
                        if self._state.has_given_up:
                            break
                except grpc.RpcError as failure:
                    error = from_grpc(failure)
                finally:
                    stream.cancel()
                if self._is_closed():
                    return
                pause = self._state.pause_after(error)
                self._notify()
                if pause is None:
                    break
                await asyncio.sleep(pause)
        finally:
            self._is_over = True
            self._notify()
            # Left waiting, it would take a request that is meant for the caller's next stream.
            reader.cancel()

    async def _read(self, requests: Requests) -> None:
        caller_error = None
        try:
            if isinstance(requests, AsyncIterable):
                async for request in requests:
                    await self._submit(request)
            else:
                for request in requests:
                    await self._submit(request)
        except (Exception, asyncio.CancelledError) as error:
            caller_error = error
        self._state.end_requests(caller_error)
        self._notify()

    async def _submit(self, request: Message[Any]) -> None:
        self._state.submit(request.to_pb())
        self._notify()
        await asyncio.sleep(0)  # the caller's iterator may never wait
        while not self._state.has_room:
            await self._changed.wait()

    async def _batches(self, stream_number: int) -> AsyncIterator[bytes]:
        while not self._is_over and self._state.stream_number == stream_number:
            if (batch := self._state.take_request()) is not None:
                self._notify()
                yield batch
            elif self._state.is_finished:
                return
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._state.seconds_to_next_send):
                        await self._changed.wait()

    def _notify(self) -> None:
        """Wake whoever is waiting now."""
        self._changed.set()
        self._changed.clear()
