"""Redis behind Sentinel or as a Cluster, and the ways to break one primary and its replicas.

Each fault blocks until what it broke is running again.
"""

import random
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import redis

from harness.programs import wait_for
from harness.redis_servers import RedisServer
from harness.redis_topologies import RedisCluster, SentinelGroup, follows
from soak.checks import MAX_PAUSE_SECONDS
from soak.evidence import Span

TOPOLOGIES: dict[str, type[SentinelGroup | RedisCluster]] = {
    "sentinel": SentinelGroup,
    "cluster": RedisCluster,
}
REDIS_REPLICAS = 2
"""With two, one goes on acknowledging an old primary while the other is promoted."""

_LAG_SECONDS = 0.5
_HASTY_MS, _PATIENT_MS = 1500, 60_000


class FailingRedis:
    """In a Cluster, the other two primaries stay up."""

    def __init__(self, servers: SentinelGroup | RedisCluster) -> None:
        self.failovers: list[Span] = []
        self.mild_faults: list[Span] = []
        self._servers = servers
        # Only the faults here should set off a failover, and not a busy machine.
        servers.set_patience(_PATIENT_MS)
        for server in (servers.primary, *servers.replicas):
            # The setting under which a restart is promised to lose nothing.
            server.client.config_set("appendfsync", "always")
            server.client.config_rewrite()

    def primaries(self) -> list[RedisServer]:
        servers = self._servers
        others = servers.primaries[1:] if isinstance(servers, RedisCluster) else []
        return [servers.primary, *others]

    def cut_redis_connections(self) -> None:
        for kind in ("normal", "pubsub"):
            self._servers.primary.client.client_kill_filter(_type=kind, skipme=True)

    def restart_redis(self) -> None:
        self._servers.primary.kill()
        time.sleep(1)
        self._servers.primary.start()
        self._wait_until_healed()

    def restart_redis_from_a_stale_disk(self) -> None:
        """The planted fault, which loses acknowledged changes."""
        primary = self._servers.primary
        files, copy = primary.folder / "appendonlydir", primary.folder / "stale"
        with primary.frozen():
            shutil.copytree(files, copy)
        time.sleep(2)
        primary.kill()
        shutil.rmtree(files)
        copy.rename(files)
        primary.start()
        self._wait_until_healed()

    def crash_redis_while_its_replicas_lag(self) -> None:
        """The failover loses whatever the primary took while replication was cut."""
        old = self._servers.primary
        with _timed(self.failovers):
            with ExitStack() as frozen:
                for replica in self._servers.replicas:
                    frozen.enter_context(replica.frozen())
                old.client.client_kill_filter(_type="replica")
                time.sleep(_LAG_SECONDS)
                old.kill()
            self._servers.set_patience(_HASTY_MS)
            self._wait_for_successor()
        self._servers.set_patience(_PATIENT_MS)
        self._start_as_replica(old)

    def fail_redis_over_as_planned(self) -> None:
        with _timed(self.failovers), _timed(self.mild_faults):
            if isinstance(self._servers, RedisCluster):
                # A node votes on a primary only once in twice this time.
                self._servers.set_patience(_HASTY_MS)
                time.sleep(2 * _HASTY_MS / 1000)
            self._servers.start_planned_failover()
            self._wait_for_successor()
            self._servers.set_patience(_PATIENT_MS)
            self._wait_until_healed()

    def lose_a_redis_replica(self) -> None:
        """It stays away for longer than play may pause."""
        replica = random.choice(self._servers.replicas)
        with _timed(self.mild_faults):
            replica.kill()
            time.sleep(MAX_PAUSE_SECONDS + 1)
        self._start_as_replica(replica)

    def _wait_for_successor(self) -> None:
        servers, old = self._servers, self._servers.primary

        def successor() -> RedisServer | None:
            named = servers.agreed_primary()
            return named if named is not old else None

        servers.primary = wait_for(successor, "the failover")
        servers.replicas = [old if each is servers.primary else each for each in servers.replicas]

    def _start_as_replica(self, server: RedisServer) -> None:
        if isinstance(self._servers, SentinelGroup):
            with (server.folder / "redis.conf").open("a") as config:
                config.write(f"replicaof 127.0.0.1 {self._servers.primary.port}\n")
        server.start()
        self._wait_until_healed()

    def _wait_until_healed(self) -> None:
        primary, replicas = self._servers.primary, self._servers.replicas
        if isinstance(self._servers, RedisCluster):
            # After a failover, a Cluster sometimes leaves one replica following the other.
            primary_id = primary.client.execute_command("CLUSTER", "MYID")
            for replica in replicas:
                with suppress(redis.ResponseError):  # an old primary steps down by itself
                    if not follows(replica, primary):
                        replica.client.execute_command("CLUSTER", "REPLICATE", primary_id)
        wait_for(lambda: all(follows(replica, primary) for replica in replicas), "replication")
        wait_for(lambda: self._servers.agreed_primary() is primary, "agreement on the primary")


@contextmanager
def _timed(spans: list[Span]) -> Iterator[None]:
    start = time.time()
    yield
    spans.append(Span(start, time.time()))
