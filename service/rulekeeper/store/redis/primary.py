"""One Redis primary: the pipelines to it, and the check of whether it is safe to write to."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from typing import Any

from redis.exceptions import ResponseError

from rulekeeper.store.interface import Fault, StoreStatus, StoreUnavailableError
from rulekeeper.store.redis.auto_pipeline import REPLY_TIMEOUT, UNREPLICATED, AutoPipeline
from rulekeeper.store.redis.clock import ClockSample
from rulekeeper.store.redis.connection import RedisConnection, checked
from rulekeeper.store.redis.errors import REDIRECTIONS, refused_write, unavailable
from rulekeeper.store.redis.info import Info
from rulekeeper.store.redis.pubsub import TEST_CHANNEL
from rulekeeper.store.redis.replication import WAIT_TIMEOUT_MS, InSyncReplicas
from rulekeeper.store.redis.script import command_for, fence, name_of, scratch_key, write_test
from rulekeeper.store.redis.topology import Survey, Topology, milliseconds_in
from rulekeeper.store.redis.url import Mode, Node, RedisUrl

_WAIT_FOR_ANY_NUMBER = (1000, 200)
"""Where INFO is denied, replicas are counted by asking briefly for more than there can be."""


class Primary:
    def __init__(
        self,
        url: RedisUrl,
        node: Node,
        topology: Topology,
        predecessor: "Primary | None",
        *,
        allow_data_loss: bool,
    ) -> None:
        self.node = node
        self.info = Info()
        self.status = StoreStatus(StoreUnavailableError(f"{node} has not been checked yet"))
        self.clock_sample: ClockSample | None = None
        """From the latest check, if the server answered it."""
        self.has_answered = False
        self.is_settling = False
        """Whether a replica is about to join or to be left out, so that checks should be quick."""
        self._url = url
        self._topology = topology
        self._predecessor = predecessor
        self._allow_data_loss = allow_data_loss
        self._has_been_replicated = False
        self._replicas = InSyncReplicas(topology.grace_seconds)
        self._connection = RedisConnection.to_server(url, node)
        self._pipelines: dict[int, AutoPipeline] = {}

    def pipeline(self, shard: int) -> AutoPipeline:
        """In a Cluster each shard has its own, because a script cannot span two slots."""
        slot = shard if self._url.mode is Mode.CLUSTER else 0
        if slot not in self._pipelines:
            connection = RedisConnection.to_server(self._url, self.node)
            self._pipelines[slot] = AutoPipeline(connection, self._replicas)
        return self._pipelines[slot]

    @property
    def write_error(self) -> StoreUnavailableError | None:
        """Why no transaction may be sent. A full Redis is left to refuse each one itself."""
        if (error := self.status.error) and error.fault is not Fault.FULL:
            return error
        if self._replicas.block_writes:
            return StoreUnavailableError(UNREPLICATED, Fault.UNREPLICATED)
        return None

    async def check(self, shards: Sequence[int]) -> None:
        """Bring `status` up to date, given the shards that this primary holds."""
        self.clock_sample = None
        if self._topology.address_can_move and (self.write_error or self._replicas.left_out):
            await self._connection.close()
        try:
            async with asyncio.timeout(REPLY_TIMEOUT):
                self.status = await self._examine(shards)
        except Exception as error:
            self.status = self.status._replace(error=unavailable(error))
            self.is_settling = False
            self._replicas.restart_grace()

    async def close(self) -> None:
        for pipeline in self._pipelines.values():
            await pipeline.close()
        await self._connection.close()

    async def _examine(self, shards: Sequence[int]) -> StoreStatus:
        survey = await self._topology.survey(self.node, self._connection)
        sent_time = time.monotonic()
        clock, report, published = await self._connection.execute(
            ("TIME",), ("INFO",), ("PUBLISH", TEST_CHANNEL, "")
        )
        self.clock_sample = ClockSample(
            milliseconds_in(checked(clock)), sent_time, time.monotonic()
        )
        info = Info() if isinstance(report, ResponseError) else Info(report)
        if not self.has_answered or info.run_id != self.info.run_id:
            self._meet_new_server(info, survey)
        self.info, self.has_answered = info, True
        self._has_been_replicated |= info.is_replicated or bool(survey.replica_count)

        error = await self._test_write(shards, survey)
        unsafe = list(info.unsafe_settings(replicated=self._has_been_replicated))
        if unsafe and not self._allow_data_loss and not info.is_replica:
            error = StoreUnavailableError("; ".join(unsafe), Fault.UNSAFE)
        return StoreStatus(
            error,
            info.fullness,
            (*unsafe, *self._risks()) if self._allow_data_loss else tuple(self._risks()),
            self._replicas.left_out,
            str(published) if isinstance(published, ResponseError) else "",
        )

    def _meet_new_server(self, info: Info, survey: Survey) -> None:
        """Expect every replica that the server should have, in case one has just been promoted."""
        before, self._predecessor = self._predecessor or self, None
        expected, listed = before._replicas.count, survey.live_replicas
        if info.was_promoted_from(before.info):
            expected, listed = expected - 1, listed - {before.node}
        self._replicas.count = max(expected, len(listed), info.online_replicas)
        self._replicas.restart_grace()
        self._has_been_replicated = False
        self._reconnect()

    async def _test_write(
        self, shards: Sequence[int], survey: Survey
    ) -> StoreUnavailableError | None:
        """Write as a commit would, and count the replicas that acknowledge it."""
        if self.info.is_replica:
            cause = f"{self.node} is a replica: give the primary's address"
            return StoreUnavailableError(cause, Fault.READ_ONLY)
        sent_time, replicas = time.monotonic(), self._replicas
        tested, fenced = await self._try_commands(shards)
        if isinstance(fenced, Exception):
            return refused_write(tested if isinstance(tested, Exception) else fenced)
        acknowledged = await self._count_acknowledgements()
        if isinstance(acknowledged, Exception):
            return refused_write(acknowledged)

        count = replicas.count
        replicas.update(acknowledged, sent_time, self.info.connected_replicas, survey)
        if replicas.count < count:
            self._reconnect()
        expected = max(self.info.connected_replicas, len(survey.live_replicas))
        self.is_settling = replicas.block_writes or expected > replicas.count
        if replicas.block_writes:
            return StoreUnavailableError(UNREPLICATED, Fault.UNREPLICATED)
        return refused_write(tested) if isinstance(tested, Exception) else None

    async def _try_commands(self, shards: Sequence[int]) -> list[Any]:
        """Try every command, in a slot that is not moving. Return the two scripts' outcomes."""
        for shard in shards:
            key = name_of(scratch_key(shard))
            tested, fenced, *reads = await self._connection.execute(
                command_for([write_test(shard)]),
                command_for([fence(shard)]),
                ("HMGET", key, ""),
                ("HGETALL", key),
                ("ZRANGEBYLEX", key, "-", "+"),
            )
            if not any(isinstance(reply, REDIRECTIONS) for reply in (tested, fenced, *reads)):
                break
        for reply in reads:
            checked(reply)
        return [reply[0] if isinstance(reply, list) else reply for reply in (tested, fenced)]

    async def _count_acknowledgements(self) -> int | Exception:
        if self.info and not self.info.online_replicas:
            return 0
        wanted = (self.info.online_replicas, WAIT_TIMEOUT_MS) if self.info else _WAIT_FOR_ANY_NUMBER
        reply: int | Exception = (await self._connection.execute(("WAIT", *wanted)))[0]
        return reply

    def _reconnect(self) -> None:
        """Make sure that the pipelines lead to the server that was checked."""
        for pipeline in self._pipelines.values():
            pipeline.reconnect()

    def _risks(self) -> Iterator[str]:
        info = self.info
        if not info:
            yield "Redis denies INFO, so its eviction, persistence and memory are unchecked"
        if self._has_been_replicated and not (info.has_append_only_file or info.is_replicated):
            yield "Redis has no append-only file, and no replica any more, so a crash loses games"
        if info.is_cluster_node and self._url.mode is not Mode.CLUSTER:
            yield "Redis is a cluster, so its URL must start with redis+cluster://"
