"""Redis behind Sentinel or as a Cluster, and the ways to break one primary and its replica.

Each fault blocks until what it broke is running again.
"""

import shutil
import time
from abc import ABC, abstractmethod
from typing import Any

from soak.evidence import Span
from tests.support.programs import wait_for
from tests.support.redis_topologies import RedisCluster, SentinelGroup

_LAG_SECONDS = 0.5
_HASTY_MS, _PATIENT_MS = 1500, 60_000


class FailingRedis(ABC):
    topology: Any
    """The class that starts the servers."""

    def __init__(self, servers: Any) -> None:
        self.url: str = servers.url
        self.failovers: list[Span] = []
        self._servers = servers
        self._primary, self._standby = servers.primary, servers.replica
        # A failover that a busy machine set off would lose changes at a time that nobody noted.
        self._set_patience(_PATIENT_MS)
        for server in (self._primary, self._standby):
            # The setting under which a restart is promised to lose nothing.
            server.client.config_set("appendfsync", "always")
            server.client.config_rewrite()

    def cut_redis_connections(self) -> None:
        for kind in ("normal", "pubsub"):
            self._primary.client.client_kill_filter(_type=kind, skipme=True)

    def restart_redis(self) -> None:
        self._primary.kill()
        time.sleep(1)
        self._start(self._primary)

    def restart_redis_from_a_stale_disk(self) -> None:
        """The planted fault: it loses acknowledged changes, and no failover excuses that."""
        files, copy = self._primary.folder / "appendonlydir", self._primary.folder / "stale"
        with self._primary.frozen():
            shutil.copytree(files, copy)
        time.sleep(2)
        self._primary.kill()
        shutil.rmtree(files)
        copy.rename(files)
        self._start(self._primary)

    def fail_redis_over(self) -> None:
        """Kill the primary while its replica lags, so that the failover really loses changes."""
        old, new = self._primary, self._standby
        wait_for(lambda: _replication(new).get("master_link_status") == "up", "replication")
        complete_at = time.time()
        written = _replication(old)["master_repl_offset"]
        wait_for(lambda: _replication(new)["slave_repl_offset"] >= written, "sync")
        with new.frozen():
            old.client.client_kill_filter(_type="replica")
            time.sleep(_LAG_SECONDS)
            old.kill()
        self.failovers.append(Span(complete_at, time.time()))

        self._primary, self._standby = new, old
        self._set_patience(_HASTY_MS)
        wait_for(self._all_know_the_primary, "the failover")
        self._set_patience(_PATIENT_MS)
        self._bring_back_as_standby(old)

    def _start(self, server: Any) -> None:
        server.start()

    @abstractmethod
    def _set_patience(self, milliseconds: int) -> None:
        """Set how long a primary may be silent before it is replaced."""

    @abstractmethod
    def _all_know_the_primary(self) -> bool: ...

    @abstractmethod
    def _bring_back_as_standby(self, server: Any) -> None: ...


class FailingSentinelGroup(FailingRedis):
    topology = SentinelGroup

    def _set_patience(self, milliseconds: int) -> None:
        for sentinel in self._servers.sentinels:
            sentinel.client.sentinel_set("games", "down-after-milliseconds", milliseconds)

    def _all_know_the_primary(self) -> bool:
        views = [each.client.sentinel_masters()["games"] for each in self._servers.sentinels]
        return all(view["port"] == self._primary.port for view in views)

    def _bring_back_as_standby(self, server: Any) -> None:
        with (server.folder / "redis.conf").open("a") as config:
            config.write(f"replicaof 127.0.0.1 {self._primary.port}\n")
        server.start()


class FailingCluster(FailingRedis):
    """The other two primaries stay up."""

    topology = RedisCluster

    def _set_patience(self, milliseconds: int) -> None:
        for node in self._running_nodes():
            node.client.config_set("cluster-node-timeout", milliseconds)
            # Or a replica that has lagged for long, by a hasty measure, would not stand.
            node.client.config_set("cluster-replica-validity-factor", 0)

    def _all_know_the_primary(self) -> bool:
        return _replication(self._primary)["role"] == "master" and self._is_whole()

    def _bring_back_as_standby(self, server: Any) -> None:
        self._start(server)
        wait_for(lambda: _replication(server)["role"] == "slave", "the old primary to step down")

    def _start(self, server: Any) -> None:
        server.start()
        wait_for(self._is_whole, "the cluster to heal")

    def _is_whole(self) -> bool:
        reports = [node.client.execute_command("CLUSTER", "INFO") for node in self._running_nodes()]
        return all(b"cluster_state:ok" in report for report in reports)

    def _running_nodes(self) -> list[Any]:
        nodes = [*self._servers.primaries, self._servers.replica]
        return [node for node in nodes if node.process.poll() is None]


REDISES: dict[str, type[FailingRedis]] = {
    "sentinel": FailingSentinelGroup,
    "cluster": FailingCluster,
}


def _replication(server: Any) -> Any:
    return server.client.info("replication")
