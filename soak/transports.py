"""Three transports for moves and watches, each of which recovers as the docs advise."""

import asyncio
import json
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from typing import Any
from uuid import uuid4

import httpx
from google.protobuf.json_format import ParseDict

from rulekeeper.v1 import tables_pb2
from rulekeeper_client import AsyncClient, RefusedError, RulekeeperError, UnavailableError
from rulekeeper_client import messages as m
from soak.evidence import Span

Updates = AsyncGenerator[m.WatchTableResponse, None]

_Outbox = asyncio.Queue[m.Instruction | None]
"""None comes last, when its stream has failed."""

_PAUSE_SECONDS = 0.2


class Transport(ABC):
    """Retries a move by its request id, and resumes a watch by its etag.

    A template method: a subclass makes one attempt, in `_play` and `_watch`.
    """

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.pauses: list[Span] = []
        """For each move that had to be retried, from its first try to its acknowledgement."""

    async def play(self, table_id: str, move: m.Move, etag: str) -> str:
        """Return the etag of the version that the move made."""
        request = m.PlayMoveRequest(table_id=table_id, move=move, etag=etag, request_id=uuid4().hex)
        sent, was_retried = time.time(), False
        while True:
            try:
                made = await self._play(request)
            except UnavailableError:
                self.counts["retries"] += 1
                was_retried = True
                await asyncio.sleep(_PAUSE_SECONDS)
            else:
                self.counts["moves"] += 1
                if was_retried:
                    self.pauses.append(Span(sent, time.time()))
                return made

    async def watch(self, table_id: str, seat: int, etag: str) -> Updates:
        """Yield each version after the etag's, or else from the first, to the table's end."""
        is_over = False
        while not is_over:
            request = m.WatchTableRequest(
                table_id=table_id, seat=seat, etag=etag, after_version=None if etag else 0
            )
            try:
                async for update in self._watch(request):
                    self.counts["updates"] += 1
                    etag, is_over = update.table.etag, update.table.phase == m.Phase.ENDED
                    yield update
                if not is_over:
                    raise RulekeeperError("UNKNOWN", "a watch ended before its table did")
            except UnavailableError:
                self.counts["resumptions"] += 1
                await asyncio.sleep(_PAUSE_SECONDS)

    @abstractmethod
    async def _play(self, request: m.PlayMoveRequest) -> str: ...

    @abstractmethod
    def _watch(self, request: m.WatchTableRequest) -> Updates: ...


class GrpcCalls(Transport):
    """PlayMove and WatchTable. The client recovers by itself, so its retries are not counted."""

    def __init__(self, client: AsyncClient) -> None:
        super().__init__()
        self._client = client

    async def _play(self, request: m.PlayMoveRequest) -> str:
        reply = await self._client.play_move(
            request.table_id, move=request.move, etag=request.etag, request_id=request.request_id
        )
        return reply.table.etag

    def _watch(self, request: m.WatchTableRequest) -> Updates:
        return self._client.watch_table(
            request.table_id,
            seat=request.seat,
            etag=request.etag,
            after_version=request.after_version,
        )


class SharedStream(Transport):
    """One PlayTable stream for many tables. It works while `keep_open` runs."""

    def __init__(self, client: AsyncClient) -> None:
        super().__init__()
        self._client = client
        self._outbox: _Outbox = asyncio.Queue()
        self._inboxes: dict[str, asyncio.Queue[m.Reply | RulekeeperError]] = {}

    async def keep_open(self) -> None:
        while True:
            failure = RulekeeperError("UNKNOWN", "a PlayTable stream ended by itself")
            try:
                async for message in self._client.play_table(_batches(self._outbox)):
                    for reply in message.replies:
                        if inbox := self._inboxes.get(reply.tag):
                            inbox.put_nowait(reply)
            except RulekeeperError as error:
                failure = error
            self._outbox.put_nowait(None)
            self._outbox = asyncio.Queue()
            for inbox in self._inboxes.values():
                inbox.put_nowait(failure)
            await asyncio.sleep(_PAUSE_SECONDS)

    async def _play(self, request: m.PlayMoveRequest) -> str:
        async with aclosing(self._replies_to(play=request)) as replies:
            return (await anext(replies)).accepted.etag

    async def _watch(self, request: m.WatchTableRequest) -> Updates:
        async with aclosing(self._replies_to(subscribe=request)) as replies:
            async for reply in replies:
                yield reply.update
                if reply.update.table.phase == m.Phase.ENDED:
                    return

    async def _replies_to(self, **action: Any) -> AsyncGenerator[m.Reply, None]:
        tag = uuid4().hex
        inbox = self._inboxes[tag] = asyncio.Queue()
        self._outbox.put_nowait(m.Instruction(tag=tag, **action))
        try:
            while True:
                reply = await inbox.get()
                if isinstance(reply, RulekeeperError):
                    raise reply
                if reply.error:
                    raise reply.error
                yield reply
        finally:
            del self._inboxes[tag]


async def _batches(outbox: _Outbox) -> AsyncIterator[m.PlayTableRequest]:
    while True:
        waiting = [await outbox.get(), *(outbox.get_nowait() for _ in range(outbox.qsize()))]
        if waiting[-1] is None:
            return
        yield m.PlayTableRequest(instructions=list(filter(None, waiting)))


class Rest(Transport):
    """POSTs and server-sent events."""

    def __init__(self, http: httpx.AsyncClient) -> None:
        super().__init__()
        self._http = http

    async def _play(self, request: m.PlayMoveRequest) -> str:
        move = {"seat": request.move.seat, "notation": request.move.notation}
        body = {"move": move, "etag": request.etag, "requestId": request.request_id}
        with _lost_connections():
            reply = await self._http.post(f"/v1/tables/{request.table_id}:playMove", json=body)
        return str(_parsed(reply.text)["table"]["etag"])

    async def _watch(self, request: m.WatchTableRequest) -> Updates:
        # As a browser resumes: the same URL again, with a header that overrides it.
        url = f"/v1/tables/{request.table_id}:watch?afterVersion=0&seat={request.seat}"
        headers = {"last-event-id": request.etag} if request.etag else {}
        with _lost_connections():
            async with self._http.stream("GET", url, headers=headers) as reply:
                if reply.is_error:
                    _parsed(await reply.aread())
                async for line in reply.aiter_lines():
                    if line.startswith("data: "):
                        yield _update_from(_parsed(line.removeprefix("data: ")))


@contextmanager
def _lost_connections() -> Iterator[None]:
    try:
        yield
    except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
        raise UnavailableError("UNAVAILABLE", repr(error)) from None


def _parsed(text: str | bytes) -> Any:
    """Raise a reply that is an error, as the Python client would."""
    reply = json.loads(text)
    if error := reply.get("error"):
        kinds = {"UNAVAILABLE": UnavailableError, "INTERNAL": RulekeeperError}
        raise kinds.get(error["status"], RefusedError)(error["status"], error["message"])
    return reply


def _update_from(event: Any) -> m.WatchTableResponse:
    event["table"].pop("view", None)  # slow to parse, and no check reads it
    fields = {"table": event["table"], "snapshot": event["snapshot"]}
    return m.WatchTableResponse.from_pb(ParseDict(fields, tables_pb2.WatchTableResponse()))
