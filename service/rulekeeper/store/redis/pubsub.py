"""Receives notifications for any number of keys on one connection."""

import asyncio
from collections.abc import Callable

from redis.exceptions import ResponseError

from rulekeeper.store.interface import Listener
from rulekeeper.store.redis.connection import RedisConnection
from rulekeeper.store.redis.errors import FAILURES
from rulekeeper.store.redis.script import PREFIX
from rulekeeper.store.redis.url import Node, RedisUrl

TEST_CHANNEL = f"{PREFIX}test"
"""Publishing here shows whether the ACL allows it. Nobody subscribes."""

_IDLE_CHANNEL = f"{PREFIX}nothing"
_PING_SECONDS = 5.0
_SILENCE_TIMEOUT = 2 * _PING_SECONDS
_RETRY_SECONDS = 0.5
_RETRY_AFTER_REFUSAL_SECONDS = 5.0


class Subscriber:
    """Keeps Redis's subscriptions in step with the listeners, across reconnections."""

    def __init__(self, url: RedisUrl, choose_node: Callable[[], Node | None]) -> None:
        """In a Cluster every node receives every message, so any node will do."""
        self.refusal = ""
        """Why Redis refuses subscriptions, if it does."""
        self._url = url
        self._choose_node = choose_node
        self._listeners: dict[bytes, Listener] = {}
        self._changed: set[bytes] = set()
        self._must_reconnect = False
        self._is_closed = False
        self._wake = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = self._task or asyncio.create_task(self._stay_connected())

    def listen(self, channel: bytes, listener: Listener) -> None:
        self._listeners[channel] = listener
        self._note_change(channel)
        self.start()

    def stop_listening(self, channel: bytes) -> None:
        self._listeners.pop(channel, None)
        self._note_change(channel)

    def reconnect(self) -> None:
        """A primary that has been replaced may keep the connection open and publish nothing."""
        self._must_reconnect = True
        self._wake.set()

    async def close(self) -> None:
        self._is_closed = True
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _note_change(self, channel: bytes) -> None:
        self._changed.add(channel)
        self._wake.set()

    async def _stay_connected(self) -> None:
        while True:
            self._changed, self._must_reconnect = set(self._listeners), False
            pause = _RETRY_SECONDS
            try:
                if node := self._choose_node():
                    await self._serve(RedisConnection.to_server(self._url, node))
            except* ResponseError as refusals:
                self.refusal, pause = str(refusals.exceptions[0]), _RETRY_AFTER_REFUSAL_SECONDS
            except* FAILURES:
                pass  # the monitor reports a Redis that is out of reach
            if self._is_closed:
                return  # a TaskGroup whose task has just failed swallows a cancellation
            await asyncio.sleep(pause)

    async def _serve(self, connection: RedisConnection) -> None:
        try:
            async with asyncio.timeout(_PING_SECONDS):
                await connection.send_command("SUBSCRIBE", _IDLE_CHANNEL)
                await connection.read_response()
            self.refusal = ""
            async with asyncio.TaskGroup() as tasks:
                receiving = tasks.create_task(self._receive(connection))
                await self._send(connection)
                receiving.cancel()
        finally:
            await connection.close()

    async def _send(self, connection: RedisConnection) -> None:
        while not self._must_reconnect:
            self._wake.clear()
            changed, self._changed = self._changed, set()
            wanted = {channel for channel in changed if channel in self._listeners}
            if wanted:
                await connection.send_command("SUBSCRIBE", *wanted)
            if changed - wanted:
                await connection.send_command("UNSUBSCRIBE", *(changed - wanted))
            try:
                async with asyncio.timeout(_PING_SECONDS):
                    await self._wake.wait()
            except TimeoutError:
                # Unlike PING, this is answered even while Redis's disk is failing.
                await connection.send_command("SUBSCRIBE", _IDLE_CHANNEL)

    async def _receive(self, connection: RedisConnection) -> None:
        """Every commit arrives here, so one timer serves all the reads."""
        now = asyncio.get_running_loop().time
        renewed = now()
        # Everything sent is answered, so silence means that the connection is dead.
        async with asyncio.timeout(_SILENCE_TIMEOUT) as silence:
            while True:
                reply = await connection.read_response()
                if now() > renewed + 1:
                    renewed = now()
                    silence.reschedule(renewed + _SILENCE_TIMEOUT)
                match reply:
                    case [b"message", channel, note]:
                        self._deliver(channel, note)
                    case [b"subscribe", channel, _]:
                        self._deliver(channel, b"")

    def _deliver(self, channel: bytes, note: bytes) -> None:
        if listener := self._listeners.get(channel):
            listener(note)
