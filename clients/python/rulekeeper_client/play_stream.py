"""Runs a blocking `play_table` over as many streams as it takes."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

import grpc

from rulekeeper.v1.tables_pb2 import PlayTableResponse
from rulekeeper_client.errors import from_grpc
from rulekeeper_client.play_state import PlayState
from rulekeeper_client.wrapping import Message


class PlayStream:
    """One thread reads the caller's requests for the whole call, so no dead stream can take one.

    gRPC runs `_batches` in a thread of its own for each stream.
    """

    def __init__(
        self, open_stream: Callable[[Iterator[bytes]], Any], is_closed: Callable[[], bool]
    ) -> None:
        self._open_stream = open_stream
        self._is_closed = is_closed
        self._state = PlayState()
        self._changed = threading.Condition()
        """Guards the state, and `_is_over`."""
        self._is_over = False

    def run(self, requests: Iterable[Message[Any]]) -> Generator[PlayTableResponse, None, None]:
        threading.Thread(target=self._read, args=(requests,), daemon=True).start()
        try:
            while not self._is_closed():
                error = None
                stream = self._open_stream(self._batches(self._state.stream_number))
                try:
                    yield from self._responses(stream)
                except grpc.RpcError as failure:
                    error = from_grpc(failure)
                finally:
                    stream.cancel()
                if self._is_closed():
                    return
                with self._changed:
                    pause = self._state.pause_after(error)
                    self._changed.notify_all()
                if pause is None:
                    break
                time.sleep(pause)
        finally:
            with self._changed:
                self._is_over = True
                self._changed.notify_all()

    def _responses(self, stream: Iterable[bytes]) -> Iterator[PlayTableResponse]:
        for data in stream:
            with self._changed:
                response = self._state.receive(data)
                self._changed.notify_all()
            if response.replies:
                yield response
            if self._state.has_given_up:
                return

    def _read(self, requests: Iterable[Message[Any]]) -> None:
        caller_error = None
        try:
            for request in requests:
                with self._changed:
                    self._state.submit(request.to_pb())
                    self._changed.notify_all()
                    self._changed.wait_for(lambda: self._is_over or self._state.has_room)
                    if self._is_over:
                        return
        except BaseException as error:
            caller_error = error
        with self._changed:
            self._state.end_requests(caller_error)
            self._changed.notify_all()

    def _batches(self, stream_number: int) -> Iterator[bytes]:
        while (batch := self._next_batch(stream_number)) is not None:
            yield batch

    def _next_batch(self, stream_number: int) -> bytes | None:
        """Wait until something is due. Return None if this stream is to send no more."""
        with self._changed:
            while not self._is_over and self._state.stream_number == stream_number:
                if (batch := self._state.take_request()) is not None or self._state.is_finished:
                    self._changed.notify_all()
                    return batch
                self._changed.wait(self._state.seconds_to_next_send)
        return None
