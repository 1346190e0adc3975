"""HTTP by hand, for what a client library would not send."""

import asyncio
from contextlib import asynccontextmanager, suppress

from harness.programs import WAIT_TIMEOUT
from tests.support.replicas import API_KEY

MIB = 2**20
NEW_GAME = "/v1/rules:newGame"


def head(verb, path, *headers):
    lines = [f"{verb} {path} HTTP/1.1", f"authorization: Bearer {API_KEY}", *headers, "", ""]
    return "\r\n".join(lines).encode()


def reason_of(response):
    return response.json()["error"]["details"][0]["reason"]


class Wire:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def send(self, *pieces, pause=0):
        """Stop early if the server hangs up."""
        with suppress(ConnectionError):
            for piece in pieces:
                self.writer.write(piece)
                await self.writer.drain()
                await asyncio.sleep(pause)

    async def answer_to(self, *pieces, pause=0):
        """Everything that the server says until it hangs up, which it has to do."""
        sending = asyncio.create_task(self.send(*pieces, pause=pause))
        answer = b""
        try:
            with suppress(ConnectionError):
                async with asyncio.timeout(WAIT_TIMEOUT):
                    while data := await self.reader.read(MIB):
                        answer += data
        finally:
            sending.cancel()
        return answer


@asynccontextmanager
async def wire_to(url):
    host, _, port = url.removeprefix("http://").rpartition(":")
    reader, writer = await asyncio.open_connection(host, port)
    try:
        yield Wire(reader, writer)
    finally:
        writer.transport.abort()


async def answer_to(server, *pieces, pause=0):
    async with wire_to(server.http) as wire:
        return await wire.answer_to(*pieces, pause=pause)
