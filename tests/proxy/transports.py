"""Each way of moving and of watching, with no retries. A stream resumes only when told to."""

import asyncio
import json
import ssl
from collections import Counter
from contextlib import AsyncExitStack, suppress

import grpc
import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from harness.programs import WAIT_TIMEOUT
from rulekeeper.v1.tables_pb2 import PlayTableRequest
from tests.support.client import Api, PlayStream, Refused, server_sent_events
from tests.support.replicas import API_KEY
from tests.support.sockets import PROTO, PlaySocket

RESUMABLE = {"SHUTTING_DOWN", "STREAM_TOO_OLD"}
PING_SECONDS = 0.2
WRITE_FAILURES = (grpc.aio.AioRpcError, asyncio.InvalidStateError, ConnectionClosed)
"""A stream that has ended cannot be written to, and its next read says why."""


class Ended(Exception):
    """The server ended a stream, and gave this reason."""


class PingingStream(PlayStream):
    """Traefik holds back the end of a stream until its client sends again."""

    async def next(self):
        reading = asyncio.create_task(self._next_reply())
        while not (await asyncio.wait([reading], timeout=PING_SECONDS))[0]:
            with suppress(*WRITE_FAILURES):
                await self.call.write(PlayTableRequest())
        return reading.result()

    async def _next_reply(self):
        while (reply := await super().next()) is None:
            assert not self.call.done()
        return reply


class Frontend(AsyncExitStack):
    """One client of the proxy."""

    def __init__(self, proxy):
        super().__init__()
        self._proxy = proxy
        self._tls = ssl.create_default_context(cafile=proxy.authority)
        self.resumed = Counter()
        """How often each transport was told to resume, by transport and reason."""

    async def __aenter__(self):
        credentials = grpc.ssl_channel_credentials(self._proxy.authority.read_bytes())
        channel = grpc.aio.secure_channel(self._proxy.address, credentials)
        self.api = Api(await self.enter_async_context(channel), API_KEY)
        self.http = await self.enter_async_context(
            httpx.AsyncClient(
                base_url=f"https://{self._proxy.address}",
                headers={"authorization": f"Bearer {API_KEY}"},
                verify=self._tls,
                trust_env=False,
                timeout=WAIT_TIMEOUT,
            )
        )
        return self

    async def open_socket(self):
        url = f"wss://{self._proxy.address}/v1/tables:play"
        # A browser always sends its page's origin, which the server compares with the host.
        origin = f"https://{self._proxy.address}"
        connection = await connect(
            url, subprotocols=[PROTO], origin=origin, ssl=self._tls, proxy=None
        )
        self.push_async_callback(connection.close)
        await connection.send(json.dumps({"authorization": f"Bearer {API_KEY}"}))
        return PlaySocket(connection)

    async def open_play_table(self):
        return PingingStream(self.api.play_table().call)

    async def resuming(self, transport, attempt):
        while True:
            try:
                return await attempt()
            except Refused as refusal:
                if refusal.reason not in RESUMABLE:
                    raise
                self.resumed[transport, refusal.reason] += 1
            except Ended as ended:
                self.resumed[transport, ended.args[0]] += 1

    async def play_by_grpc(self, request):
        return (await self.api.play_move(**request)).table.version

    async def play_by_rest(self, request):
        response = await self.http.post(f"/v1/tables/{request['table_id']}:playMove", json=request)
        return response.raise_for_status().json()["table"]["version"]

    def player_on(self, transport, open_stream):
        """A function that plays on one stream for as long as that lasts, and then on another."""
        stream = None

        async def attempt(request):
            nonlocal stream
            current, stream = stream or await open_stream(), None
            with suppress(*WRITE_FAILURES):
                await current.send(play=request)
            reply = await current.next()
            if reply.HasField("error"):
                raise Refused(reply.error)
            stream = current
            return reply.accepted.version

        return lambda request: self.resuming(transport, lambda: attempt(request))

    async def watch_by_grpc(self, table_id, seen):
        stream = self.api.watch_table(table_id=table_id, after_version=seen[-1])
        while update := await stream.next():
            seen.append(update.table.version)

    async def watch_by_events(self, table_id, seen):
        url, headers = f"/v1/tables/{table_id}:watch", {"last-event-id": str(seen[-1])}
        async with self.http.stream("GET", url, headers=headers) as response:
            async for event in server_sent_events(response.raise_for_status()):
                if error := event.get("data", {}).get("error"):
                    reason = error["details"][0]["reason"]
                    assert reason in RESUMABLE
                    raise Ended(reason)
                if "data" in event:
                    seen.append(event["data"]["table"]["version"])

    async def watch_by_socket(self, table_id, seen):
        socket = await self.open_socket()
        async with socket.connection:
            await socket.send(subscribe={"table_id": table_id, "after_version": seen[-1]})
            while not (reply := await socket.next()).HasField("error"):
                seen.append(reply.update.table.version)
                if reply.update.table.status.over:
                    return
        raise Refused(reply.error)
