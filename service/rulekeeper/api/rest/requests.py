"""Receives an HTTP request's body, and notices when its caller goes away."""

import asyncio
from collections.abc import Coroutine, Mapping
from contextlib import nullcontext
from typing import Any

from rulekeeper.api import reasons
from rulekeeper.api.methods import MAX_REQUEST_BYTES, REQUEST_TIMEOUT
from rulekeeper.api.request_context import RequestContext
from rulekeeper.api.rest.responses import HttpResponder, Receive


def refuse_compressed(headers: Mapping[str, str]) -> None:
    encoding = headers.get("content-encoding", "")
    if encoding.lower() not in ("", "identity"):
        raise reasons.COMPRESSED_REQUEST(encoding=encoding)


async def whole_body(
    receive: Receive,
    context: RequestContext,
    responder: HttpResponder,
    max_bytes: int = MAX_REQUEST_BYTES,
) -> bytes | None:
    """Wait for all the body that a request declares. None means that the caller left first."""
    headers = context.headers
    declared_bytes = int(headers.get("content-length", 0))
    if declared_bytes > max_bytes:
        raise reasons.REQUEST_TOO_LARGE(limit=MAX_REQUEST_BYTES)
    body: bytes | None = b""
    if declared_bytes or "transfer-encoding" in headers:
        has_arrived = responder.connection.has_whole_request
        try:
            async with nullcontext() if has_arrived else asyncio.timeout(REQUEST_TIMEOUT):
                body = await _read(receive, max_bytes)
        except TimeoutError:
            raise reasons.REQUEST_TOO_SLOW(seconds=REQUEST_TIMEOUT) from None
        context.note_arrival()
    return body


async def run_while_connected(
    receive: Receive, stream: Coroutine[Any, Any, None], *alongside: Coroutine[Any, Any, None]
) -> bool:
    """Run a stream, or cancel it if the caller leaves. Return whether it reached its end."""

    async def wait_for_disconnect() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    tasks = [asyncio.create_task(each) for each in (stream, wait_for_disconnect(), *alongside)]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    if tasks[0].done():
        tasks[0].result()
    return tasks[0].done()


async def _read(receive: Receive, max_bytes: int) -> bytes | None:
    body = bytearray()
    while (message := await receive())["type"] != "http.disconnect":
        body += message.get("body", b"")
        if len(body) > max_bytes:
            raise reasons.REQUEST_TOO_LARGE(limit=MAX_REQUEST_BYTES)
        if not message.get("more_body"):
            return bytes(body)
    return None
