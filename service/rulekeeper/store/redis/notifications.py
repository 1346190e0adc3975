"""Hears notifications for any number of keys on one connection."""

import asyncio
from contextlib import suppress

from redis.asyncio.client import PubSub

from rulekeeper.store.interface import Listener
from rulekeeper.store.redis.clients import FAILURES, Client

_PING_SECONDS = 5.0
_SILENCE_SECONDS = 2 * _PING_SECONDS
_RETRY_SECONDS = 0.5


class Notifications:
    """Keeps Redis's subscriptions in step with the listeners, across reconnections."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._listeners: dict[bytes, Listener] = {}
        self._changed: set[bytes] = set()
        self._wake = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def listen(self, channel: bytes, listener: Listener) -> None:
        self._listeners[channel] = listener
        self._note_change(channel)
        self._task = self._task or asyncio.create_task(self._stay_connected())

    def stop_listening(self, channel: bytes) -> None:
        self._listeners.pop(channel, None)
        self._note_change(channel)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _note_change(self, channel: bytes) -> None:
        self._changed.add(channel)
        self._wake.set()

    async def _stay_connected(self) -> None:
        while True:
            self._changed = set(self._listeners)
            try:
                await self._serve(await self._client.pubsub())
            except* FAILURES:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _serve(self, pubsub: PubSub) -> None:
        try:
            async with asyncio.timeout(_PING_SECONDS):
                # Subscribing connects, and makes a quiet connection one that answers pings.
                await pubsub.subscribe("rulekeeper:nothing")
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._send(pubsub))
                tasks.create_task(self._receive(pubsub))
        finally:
            with suppress(*FAILURES):
                await pubsub.aclose()

    async def _send(self, pubsub: PubSub) -> None:
        while True:
            self._wake.clear()
            changed, self._changed = self._changed, set()
            wanted = {channel for channel in changed if channel in self._listeners}
            if wanted:
                await pubsub.subscribe(*wanted)
            if changed - wanted:
                await pubsub.unsubscribe(*(changed - wanted))
            try:
                async with asyncio.timeout(_PING_SECONDS):
                    await self._wake.wait()
            except TimeoutError:
                await pubsub.ping()

    async def _receive(self, pubsub: PubSub) -> None:
        """Every commit is heard here, so this reads the connection itself and keeps one timer."""
        connection, now = pubsub.connection, asyncio.get_running_loop().time
        assert connection
        renewed = now()
        # Everything sent is answered, so silence means that the connection is dead.
        async with asyncio.timeout(_SILENCE_SECONDS) as silence:
            while True:
                reply = await connection.read_response(push_request=True)
                if now() > renewed + 1:
                    renewed = now()
                    silence.reschedule(renewed + _SILENCE_SECONDS)
                match reply:
                    case [b"message", channel, note]:
                        self._tell(channel, note)
                    case [b"subscribe", channel, _]:
                        self._tell(channel, b"")
                    case [b"unsubscribe", _, _]:
                        await pubsub.handle_message(reply)

    def _tell(self, channel: bytes, note: bytes) -> None:
        if listener := self._listeners.get(channel):
            listener(note)
