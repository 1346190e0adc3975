"""A minimal HTTP client, which can only POST.

A full one costs several times what the server does, and so would measure a server that is idle
and cold between calls, which the gRPC rows do not.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

_LENGTH = re.compile(rb"content-length: (\d+)")


@asynccontextmanager
async def poster(
    url: str, path: str, connections: int
) -> AsyncIterator[Callable[[bytes], Awaitable[bytes]]]:
    address = urlsplit(url)
    idle = [
        await asyncio.open_connection(address.hostname, address.port) for _ in range(connections)
    ]
    start = f"POST {path} HTTP/1.1\r\nhost: {address.netloc}\r\ncontent-length: ".encode()

    async def post(body: bytes) -> bytes:
        reader, writer = connection = idle.pop()
        writer.write(b"%s%d\r\n\r\n%s" % (start, len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        length = _LENGTH.search(head)
        if not length or not head.startswith(b"HTTP/1.1 200"):
            raise SystemExit(f"The server answered:\n{head.decode()}")
        reply = await reader.readexactly(int(length[1]))
        idle.append(connection)
        return reply

    try:
        yield post
    finally:
        for _, writer in idle:
            writer.close()
