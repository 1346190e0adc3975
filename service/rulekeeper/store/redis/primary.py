"""One Redis primary: the pipelines to it, and the check of whether it is safe to write to."""

import asyncio
import time
from collections.abc import Iterator, Sequence

from redis.exceptions import ResponseError

from rulekeeper.store.interface import Fault, StoreStatus, StoreUnavailableError
from rulekeeper.store.redis.auto_pipeline import REPLY_TIMEOUT, UNREPLICATED, AutoPipeline
from rulekeeper.store.redis.clock import ClockSample
from rulekeeper.store.redis.connection import RedisConnection, checked
from rulekeeper.store.redis.errors import refused_write, unavailable
from rulekeeper.store.redis.info import Info
from rulekeeper.store.redis.pubsub import TEST_CHANNEL
from rulekeeper.store.redis.replication import InSyncReplicas
from rulekeeper.store.redis.topology import Survey, Topology, milliseconds_in
from rulekeeper.store.redis.url import Mode, Node, RedisUrl
from rulekeeper.store.redis.write_check import check_write


class Primary:
    """A circuit breaker for one address: commits are sent only while its last check passed."""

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
        self.was_misdirected = False
        """Set when a pipeline has found another server at the address than the check did."""
        self._url = url
        self._topology = topology
        self._predecessor = predecessor
        self._allow_data_loss = allow_data_loss
        self._has_had_replicas = False
        self._replicas = InSyncReplicas(topology.grace_seconds)
        self._connection = RedisConnection.to_server(url, node)
        self._pipelines: dict[int, AutoPipeline] = {}

    def pipeline(self, shard: int) -> AutoPipeline:
        """In a Cluster each shard has its own, because a script cannot span two slots."""
        slot = shard if self._url.mode is Mode.CLUSTER else 0
        if slot not in self._pipelines:
            connection = RedisConnection.to_server(self._url, self.node)
            if self._topology.address_can_move:
                connection.expected_run_id = lambda: self.info.run_id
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
        in_doubt = self.write_error or self._replicas.left_out or self.was_misdirected
        if self._topology.address_can_move and in_doubt:
            self.was_misdirected = False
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
        sent_time = time.monotonic()
        clock, report, published = await self._connection.execute(
            ("TIME",), ("INFO",), ("PUBLISH", TEST_CHANNEL, "")
        )
        self.clock_sample = ClockSample(
            milliseconds_in(checked(clock)), sent_time, time.monotonic()
        )
        info = Info() if isinstance(report, ResponseError) else Info(report)
        survey = await self._topology.survey(self.node, info, self._connection)
        if not self.has_answered or info.run_id != self.info.run_id:
            self._meet_new_server(info, survey)
        self.info, self.has_answered = info, True
        self._has_had_replicas |= bool(info.online_replicas or survey.replica_count)
        self._has_had_replicas |= info.was_promoted or survey.noted_count is not None

        error = await self._check_write(shards, survey)
        unsafe = list(info.unsafe_settings(has_had_replicas=self._has_had_replicas))
        if unsafe and not self._allow_data_loss and not info.is_replica:
            error = StoreUnavailableError("; ".join(unsafe), Fault.UNSAFE)
        return StoreStatus(
            error,
            info.fullness,
            (*(unsafe if self._allow_data_loss else ()), *self._risks(survey)),
            self._replicas.left_out,
            str(published) if isinstance(published, ResponseError) else "",
        )

    def _meet_new_server(self, info: Info, survey: Survey) -> None:
        """Expect every replica that the server should have, in case one has just been promoted."""
        before = self._predecessor or self
        if before.info.was_promoted_from(info):
            cause = f"{self.node} leads to a primary that has been replaced"
            raise StoreUnavailableError(cause, Fault.UNREPLICATED)
        inherited, listed = before._replicas.count, survey.live_replicas
        if info.was_promoted_from(before.info):
            inherited, listed = inherited - 1, listed - {before.node}
        counts = [inherited, len(listed), info.online_replicas, survey.noted_count or 0]
        if survey.heard_time < survey.time - self._topology.grace_seconds:
            # On the small side of a partition, the replicas that seem down may be the live ones.
            counts.append(survey.replica_count or 0)
        self._replicas.count = max(counts)
        self._replicas.restart_grace()
        self._predecessor, self._has_had_replicas = None, False
        self._reconnect()

    async def _check_write(
        self, shards: Sequence[int], survey: Survey
    ) -> StoreUnavailableError | None:
        if self.info.is_replica:
            cause = f"{self.node} is a replica: give the primary's address"
            return StoreUnavailableError(cause, Fault.READ_ONLY)
        sent_time = time.monotonic()
        replicas, connected = self._replicas, self.info.connected_replicas
        error, acknowledged = await check_write(self._connection, shards, self.info)
        if acknowledged is not None:
            count = replicas.count
            replicas.update(acknowledged, sent_time, connected, survey)
            if replicas.count < count:
                self._reconnect()
            if replicas.count != (survey.noted_count or 0):
                await self._topology.note_count(replicas.count, self.info, self._connection)
            expected = max(connected, len(survey.live_replicas))
            self.is_settling = replicas.block_writes or expected > replicas.count
            if replicas.block_writes:
                cause = "; ".join(filter(None, [UNREPLICATED, survey.risk]))
                return StoreUnavailableError(cause, Fault.UNREPLICATED)
        return refused_write(error) if error else None

    def _reconnect(self) -> None:
        """Make sure that the pipelines lead to the server that was checked."""
        for pipeline in self._pipelines.values():
            pipeline.reconnect()

    def _risks(self, survey: Survey) -> Iterator[str]:
        info = self.info
        if survey.risk:
            yield survey.risk
        if not info:
            yield "Redis denies INFO, so its eviction, persistence and memory are unchecked"
        has_second_copy = info.has_append_only_file or info.connected_replicas or info.was_promoted
        if self._has_had_replicas and not has_second_copy:
            yield "Redis has no append-only file, and no replica any more, so a crash loses games"
        if info.is_cluster_node and self._url.mode is not Mode.CLUSTER:
            yield "Redis is a cluster, so its URL must start with redis+cluster://"
