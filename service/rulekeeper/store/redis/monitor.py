"""Keeps track of which primary holds each shard, and checks each one every second."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress

from rulekeeper.store.interface import SHARDS, Fault, StoreStatus, StoreUnavailableError
from rulekeeper.store.redis.clock import RedisClock
from rulekeeper.store.redis.errors import unavailable
from rulekeeper.store.redis.primary import Primary
from rulekeeper.store.redis.topology import TOPOLOGIES
from rulekeeper.store.redis.url import Node, RedisUrl

_MIN_INTERVAL = 0.1
_MAX_INTERVAL = 1.0


class Monitor:
    """It starts when it is first asked for a check. A failed call brings the next one forward."""

    def __init__(
        self, url: RedisUrl, on_new_primary: Callable[[], None], *, allow_data_loss: bool
    ) -> None:
        self.clock = RedisClock()
        self.primaries: Mapping[int, Primary] = {}
        """By shard. While nobody can say who the primaries are, they stay as they were."""
        self.locate_error = StoreUnavailableError("Redis did not answer in time")
        """Why a shard has no primary."""
        self.status: StoreStatus | None = None
        """The worst that the last whole check found at any primary."""
        self._url = url
        self._on_new_primary = on_new_primary
        self._allow_data_loss = allow_data_loss
        self._topology = TOPOLOGIES[url.mode](url)
        self._servers: set[tuple[Node, str]] = set()
        self._next_check = asyncio.Event()
        self._wake = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def check_soon(self) -> None:
        self._wake.set()
        self._task = self._task or asyncio.create_task(self._run())

    async def check(self) -> None:
        """Wait for a check that starts after this call."""
        self.check_soon()
        await self._next_check.wait()

    def any_reachable(self) -> Node | None:
        for primary in self._distinct_primaries():
            error = primary.status.error
            if not error or error.fault is not Fault.UNREACHABLE:
                return primary.node
        return None

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        for primary in self._distinct_primaries():
            await primary.close()
        await self._topology.close()

    async def _run(self) -> None:
        while True:
            self._wake.clear()
            checked, self._next_check = self._next_check, asyncio.Event()
            await self._check_all()
            self.status = self._worst_status()
            checked.set()
            await asyncio.sleep(_MIN_INTERVAL)
            if not any(primary.is_settling for primary in self.primaries.values()):
                with suppress(TimeoutError):
                    async with asyncio.timeout(_MAX_INTERVAL - _MIN_INTERVAL):
                        await self._wake.wait()

    async def _check_all(self) -> None:
        try:
            await self._follow(await self._topology.locate())
            self.locate_error = StoreUnavailableError("no primary serves some of the hash slots")
        except Exception as error:
            self.locate_error = unavailable(error)

        shards = defaultdict(list)
        for shard, primary in self.primaries.items():
            shards[primary].append(shard)
        await asyncio.gather(*(primary.check(held) for primary, held in shards.items()))

        # The nodes of a Cluster may disagree, so every replica takes the time from the same one.
        if sample := next(filter(None, (primary.clock_sample for primary in shards)), None):
            self.clock.adjust(sample)
        servers = {(primary.node, primary.info.run_id) for primary in shards}
        if self._servers - servers:
            self._on_new_primary()
        self._servers = servers

    async def _follow(self, nodes: Mapping[int, Node]) -> None:
        old = {primary.node: primary for primary in self.primaries.values()}
        new: dict[Node, Primary] = {}
        for shard, node in nodes.items():
            new[node] = new.get(node) or old.pop(node, None) or self._connect(node, shard)
        self.primaries = {shard: new[nodes[shard]] for shard in sorted(nodes)}
        for primary in old.values():
            await primary.close()

    def _connect(self, node: Node, shard: int) -> Primary:
        predecessor = self.primaries.get(shard)
        return Primary(
            self._url, node, self._topology, predecessor, allow_data_loss=self._allow_data_loss
        )

    def _worst_status(self) -> StoreStatus:
        statuses = [primary.status for primary in self._distinct_primaries()]
        if len(self.primaries) < len(SHARDS):
            statuses.append(StoreStatus(self.locate_error))
        return StoreStatus(
            next((each.error for each in statuses if each.error), None),
            max(each.fullness for each in statuses),
            tuple(dict.fromkeys(risk for each in statuses for risk in each.risks)),
            sum(each.replicas_left_out for each in statuses),
            max(each.notification_error for each in statuses),
        )

    def _distinct_primaries(self) -> list[Primary]:
        return list(dict.fromkeys(self.primaries.values()))
