"""Documents as hashes, indexes as sorted sets, and a transaction as one Lua script."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from rulekeeper.store.interface import (
    SHARDS,
    Content,
    Key,
    Listener,
    LiveStore,
    Shape,
    StoreStatus,
    StoreUnavailableError,
    Transaction,
)
from rulekeeper.store.redis.auto_pipeline import REPLY_TIMEOUT
from rulekeeper.store.redis.connection import Command
from rulekeeper.store.redis.errors import WrongServerError, unavailable
from rulekeeper.store.redis.info import Info
from rulekeeper.store.redis.monitor import Monitor
from rulekeeper.store.redis.primary import Primary
from rulekeeper.store.redis.pubsub import Subscriber
from rulekeeper.store.redis.script import PREFIX, Commit, encode, name_of, scratch_key
from rulekeeper.store.redis.url import Mode, RedisUrl

# SCAN names no key. As a script that declares one, it fails on a node that has lost the shard.
_SCAN = "return redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'TYPE', ARGV[3], 'COUNT', 1000)"
_READ_TOGETHER = """
local contents = {}
for place, key in ipairs(KEYS) do
  contents[place] = ARGV[place] == 'hash' and redis.call('HGETALL', key)
    or redis.call('ZRANGEBYLEX', key, '-', '+')
end
return contents
"""
_TYPES = {Shape.DOCUMENT: "hash", Shape.INDEX: "zset"}
_AMPLE_ROOM_BYTES = 64 << 20
"""More than new tables can fill between two of the monitor's checks."""


class RedisStore(LiveStore):
    """A commit returns only when every in-sync replica has it. docs/redis.md has the rules."""

    def __init__(self, url: RedisUrl, *, allow_data_loss: bool = False) -> None:
        self.description = str(url)
        self._clustered = url.mode is Mode.CLUSTER
        self._subscriber = Subscriber(url, lambda: self._monitor.any_reachable())
        self._monitor: Monitor = Monitor(
            url, self._subscriber.reconnect, allow_data_loss=allow_data_loss
        )

    async def read(self, document: Key, *fields: str) -> Sequence[bytes | None]:
        command: Command = ("HMGET", name_of(document), *fields)
        values: list[bytes | None] = await self._send(document.shard, command)
        return values

    async def read_all(self, document: Key) -> Mapping[str, bytes]:
        return _fields(await self._send(document.shard, ("HGETALL", name_of(document))))

    async def members(
        self, index: Key, *, after: str = "", before: str = "", limit: int
    ) -> Sequence[str]:
        bounds = (f"({after}" if after else "-", f"({before}" if before else "+")
        command = ("ZRANGEBYLEX", name_of(index), *bounds, "LIMIT", 0, limit)
        return [member.decode() for member in await self._send(index.shard, command)]

    async def count(self, index: Key) -> int:
        return int(await self._send(index.shard, ("ZCARD", name_of(index))))

    async def read_together(self, keys: Mapping[Key, Shape]) -> Sequence[Content]:
        [shard], types = {key.shard for key in keys}, [_TYPES[shape] for shape in keys.values()]
        command: Command = ("EVAL", _READ_TOGETHER, len(keys), *map(name_of, keys), *types)
        return [
            _fields(words) if shape is Shape.DOCUMENT else [word.decode() for word in words]
            for shape, words in zip(keys.values(), await self._send(shard, command), strict=True)
        ]

    async def walk(self, shape: Shape, prefix: str = "") -> AsyncIterator[Key]:
        for shard in SHARDS if self._clustered else SHARDS[:1]:
            pattern = f"{PREFIX}{{{shard if self._clustered else '[0-9]*'}}}:{prefix}*"
            script = ("EVAL", _SCAN, 1, name_of(scratch_key(shard)))
            seen: set[bytes] = set()
            cursor = b"0"
            while True:
                cursor, names = await self._send(shard, (*script, cursor, pattern, _TYPES[shape]))
                for name in set(names) - seen:
                    key = Key.parse(name.decode().removeprefix(PREFIX))
                    if key.name.startswith(prefix):  # the pattern's first * can match too much
                        yield key
                seen.update(names)
                if cursor == b"0":
                    break

    async def commit(self, transaction: Transaction) -> bool:
        return bool(await self._send(transaction.shard, encode(transaction)))

    def listen(self, key: Key, listener: Listener) -> None:
        if self._monitor.status is None:
            self._monitor.check_soon()
        self._subscriber.listen(name_of(key), listener)

    def stop_listening(self, key: Key) -> None:
        self._subscriber.stop_listening(name_of(key))

    def now(self) -> int:
        return self._monitor.clock.now()

    async def has_room(self, shard: int) -> bool:
        primary = self._monitor.primaries.get(shard)
        if primary is None or not primary.has_answered:
            primary = await self._check_again(shard)
        if primary.info.room > _AMPLE_ROOM_BYTES:
            return True
        return Info(await self._send(shard, ("INFO",))).room > 0

    async def status(self) -> StoreStatus:
        while (status := self._monitor.status) is None:
            await self._monitor.check()
        self._subscriber.start()
        return status._replace(
            notification_error=self._subscriber.refusal or status.notification_error
        )

    async def close(self) -> None:
        await self._subscriber.close()
        await self._monitor.close()

    async def _send(self, shard: int, command: Command | Commit, *, is_retry: bool = False) -> Any:
        primary, is_write = self._monitor.primaries.get(shard), isinstance(command, Commit)
        if is_retry or not (primary and primary.has_answered) or (is_write and primary.write_error):
            primary = await self._check_again(shard)
            if is_write and (error := primary.write_error):
                raise unavailable(error)
        try:
            return await primary.pipeline(shard).send(command)
        except StoreUnavailableError as failure:
            self._monitor.check_soon()
            if is_retry or not isinstance(failure.__cause__, WrongServerError):
                raise
            primary.was_misdirected = True
        return await self._send(shard, command, is_retry=True)

    async def _check_again(self, shard: int) -> Primary:
        """A fault may have passed since the last check, so a call waits for one more."""
        with suppress(TimeoutError):
            async with asyncio.timeout(REPLY_TIMEOUT):
                await self._monitor.check()
        primary = self._monitor.primaries.get(shard)
        if primary is None:
            raise unavailable(self._monitor.locate_error)
        if not primary.has_answered and (error := primary.status.error):
            raise unavailable(error)
        return primary


def _fields(words: list[bytes]) -> dict[str, bytes]:
    return dict(zip(map(bytes.decode, words[::2]), words[1::2], strict=True))
