"""Documents as hashes, indexes as sorted sets, and a transaction as one Lua script."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from typing import Any

from redis.exceptions import NoScriptError, ResponseError

from rulekeeper.store.interface import (
    SHARDS,
    Key,
    Listener,
    Shape,
    Store,
    StoreUnavailableError,
    Transaction,
)
from rulekeeper.store.redis.address import RedisAddress, Topology
from rulekeeper.store.redis.clients import FAILURES, Client
from rulekeeper.store.redis.conveyor import PATIENCE_SECONDS, Command, Conveyor, unavailable
from rulekeeper.store.redis.notifications import Notifications
from rulekeeper.store.redis.script import PREFIX, encode, name_of

# SCAN names no key. As a script that declares one, it reaches the node that holds a shard.
_SCAN = "return redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'TYPE', ARGV[3], 'COUNT', 1000)"
_TYPES = {Shape.DOCUMENT: "hash", Shape.INDEX: "zset"}


class RedisStore(Store):
    def __init__(self, address: RedisAddress) -> None:
        self.description = str(address)
        self._clustered = address.topology is Topology.CLUSTER
        self._client = Client(address)
        self._notifications = Notifications(self._client)
        # In a cluster each shard has its own conveyor, so a dead node holds up only its own.
        shared = Conveyor(self._client)
        self._conveyors = [Conveyor(self._client) if self._clustered else shared for _ in SHARDS]

    async def read(self, document: Key, *fields: str) -> Sequence[bytes | None]:
        command: Command = ("HMGET", name_of(document), *fields)
        values: list[bytes | None] = await self._conveyors[document.shard].send(command)
        return values

    async def read_all(self, document: Key) -> Mapping[str, bytes]:
        fields = await self._conveyors[document.shard].send(("HGETALL", name_of(document)))
        return {field.decode(): value for field, value in fields.items()}

    async def members(
        self, index: Key, *, after: str = "", before: str = "", limit: int
    ) -> Sequence[str]:
        bounds = (f"({after}" if after else "-", f"({before}" if before else "+")
        command = ("ZRANGEBYLEX", name_of(index), *bounds, "LIMIT", 0, limit)
        return [member.decode() for member in await self._conveyors[index.shard].send(command)]

    async def walk(self, shape: Shape) -> AsyncIterator[Key]:
        for shard in SHARDS if self._clustered else SHARDS[:1]:
            pattern = f"{PREFIX}{{{shard if self._clustered else '[0-9]*'}}}:*"
            script = ("EVAL", _SCAN, 1, name_of(Key(shard, "scan")))
            seen: set[bytes] = set()
            cursor = b"0"
            while True:
                command = (*script, cursor, pattern, _TYPES[shape])
                cursor, names = await self._conveyors[shard].send(command)
                for name in set(names) - seen:
                    yield Key.parse(name.decode().removeprefix(PREFIX))
                seen.update(names)
                if cursor == b"0":
                    break

    async def commit(self, transaction: Transaction) -> bool:
        commit, conveyor = encode(transaction), self._conveyors[transaction.shard]
        try:
            return bool(await conveyor.send(commit))
        except StoreUnavailableError as error:
            if not isinstance(error.__cause__, NoScriptError):
                raise
        return bool(await conveyor.send(commit._replace(with_source=True)))

    def listen(self, key: Key, listener: Listener) -> None:
        self._notifications.listen(name_of(key), listener)

    def stop_listening(self, key: Key) -> None:
        self._notifications.stop_listening(name_of(key))

    async def ping(self) -> None:
        shards = SHARDS if self._clustered else SHARDS[:1]
        await asyncio.gather(*(self.read(Key(shard, "ping"), "ping") for shard in shards))

    async def risks(self) -> Sequence[str]:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                reports = await self._client.ask_each_primary("INFO")
        except ResponseError:
            return ["Redis does not allow INFO, so its eviction and persistence are unchecked"]
        except FAILURES as error:
            raise unavailable(error) from error
        return sorted({risk for report in reports for risk in self._risks_in(report)})

    async def close(self) -> None:
        await self._notifications.close()
        for conveyor in self._conveyors:
            await conveyor.close()
        await self._client.close()

    def _risks_in(self, info: Mapping[str, Any]) -> Iterator[str]:
        policy = info.get("maxmemory_policy", "noeviction")
        if policy != "noeviction":
            yield f"Redis may evict live games: maxmemory-policy is {policy}, not noeviction"
        if not info.get("aof_enabled"):
            yield "Redis does not persist each move, so a restart loses games: set appendonly yes"
        if info.get("cluster_enabled") and not self._clustered:
            yield "Redis is a cluster, so its URL must start with redis+cluster://"
