"""Makes a costly reply once, however many people ask for it."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from google.protobuf.message import Message

from rulekeeper.runtime.sized_cache import SizedCache

ReplyT = TypeVar("ReplyT", bound=Message | bytes)

_MAX_BYTES = 12 << 20
_BYTES_PER_ENCODED_BYTE = 3


class ReplyCache:
    """A read-through cache. Those who miss together wait for the first of them (single flight)."""

    def __init__(self) -> None:
        self._replies = SizedCache[Hashable, Any](_MAX_BYTES)
        self._making = WeakValueDictionary[Hashable, asyncio.Lock]()

    async def get(self, key: Hashable, make: Callable[[], Awaitable[ReplyT]]) -> ReplyT:
        """The key holds all that the reply depends on. Callers do not change what they get."""
        async with self._making.setdefault(key, asyncio.Lock()):
            reply: ReplyT | None = self._replies.get(key)
            if reply is None:
                reply = await make()
                self._replies.put(key, reply, _size_of(reply))
            return reply


def _size_of(reply: Message | bytes) -> int:
    return len(reply) if isinstance(reply, bytes) else _BYTES_PER_ENCODED_BYTE * reply.ByteSize()
