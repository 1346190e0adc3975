"""Real Sentinel groups and Clusters, on loopback."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import redis

from harness.programs import free_port, wait_for
from harness.redis_servers import Certificate, RedisServer

PASSWORD = "redis-secret"
_LOGIN = (f"requirepass {PASSWORD}", f"masterauth {PASSWORD}", "repl-diskless-sync-delay 0")


class _Topology:
    """`primary` has `replicas`. With a `certificate`, every server speaks only TLS."""

    url: str
    primary: RedisServer
    replicas: list[RedisServer]
    _start: Callable[..., None]

    def __init__(
        self, folder: Path, replicas: int = 1, certificate: Certificate | None = None
    ) -> None:
        self._folder = folder
        self._replica_count = replicas
        self._certificate = certificate

    def __enter__(self) -> Self:
        with ExitStack() as self._servers:
            self._start()
            self._servers = self._servers.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._servers.close()

    @property
    def replica(self) -> RedisServer:
        return self.replicas[0]

    def _server(
        self, name: str, *config: str, password: str = PASSWORD, **options: Any
    ) -> RedisServer:
        server = RedisServer(
            self._folder / name,
            *config,
            password=password,
            certificate=self._certificate,
            **options,
        )
        return self._servers.enter_context(server)


def follows(replica: RedisServer, primary: RedisServer) -> bool:
    """Whether a replica has loaded a primary's data, and is receiving its writes."""
    try:
        state = replica.client.info("replication")
    except redis.ConnectionError:  # Sentinel disconnects a server's clients as it reconfigures it
        return False
    return (state.get("master_port"), state.get("master_link_status")) == (primary.port, "up")


class ReplicatedRedis(_Topology):
    """A primary and its replicas, with nothing to fail them over."""

    def _start(self) -> None:
        self.primary = self._server("primary", *_LOGIN)
        following = f"replicaof 127.0.0.1 {self.primary.port}"
        self.replicas = [
            self._server(f"replica-{n}", *_LOGIN, following) for n in range(self._replica_count)
        ]
        wait_for(lambda: all(follows(each, self.primary) for each in self.replicas), "replication")
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.primary.port}"


class SentinelGroup(ReplicatedRedis):
    """The same under three sentinels, which have a password of their own."""

    def _start(self) -> None:
        super()._start()
        config = (
            "requirepass sentinel-secret",
            f"sentinel monitor games 127.0.0.1 {self.primary.port} 2",
            f"sentinel auth-pass games {PASSWORD}",
            "sentinel down-after-milliseconds games 1500",
            "sentinel failover-timeout games 5000",
        )
        self.sentinels = [
            self._server(f"sentinel-{n}", *config, sentinel=True, password="sentinel-secret")
            for n in range(3)
        ]
        wait_for(self._agreed, "the sentinels to meet")
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        self.url = f"redis+sentinel://:{PASSWORD}@{hosts}/games?sentinel_password=sentinel-secret"

    def start_planned_failover(self) -> None:
        def accepted() -> Any:
            try:
                return self.sentinels[-1].client.execute_command("SENTINEL", "FAILOVER", "games")
            except redis.ResponseError:  # it has yet to hear from a replica
                return False

        wait_for(accepted, "a failover to start")

    def set_patience(self, milliseconds: int) -> None:
        """Set how long a primary may be silent before it is replaced."""
        for sentinel in self.sentinels:
            sentinel.client.sentinel_set("games", "down-after-milliseconds", milliseconds)

    def agreed_primary(self) -> RedisServer | None:
        """The server that every sentinel names, if they all name one."""
        ports = {each.client.sentinel_masters()["games"]["port"] for each in self.sentinels}
        return next((each for each in (self.primary, *self.replicas) if {each.port} == ports), None)

    def _agreed(self) -> bool:
        states = [sentinel.client.sentinel_masters()["games"] for sentinel in self.sentinels]
        wanted = (2, len(self.replicas))
        return all((each["num-other-sentinels"], each["num-slaves"]) == wanted for each in states)


class RedisCluster(_Topology):
    """Three primaries. Only the first has replicas."""

    def _start(self) -> None:
        bus_ports = [free_port() for _ in range(3 + self._replica_count)]
        config: tuple[str, ...] = (*_LOGIN, "cluster-enabled yes", "cluster-node-timeout 1500")
        config += ("cluster-allow-replica-migration no",)
        self.nodes = nodes = [
            self._server(f"node-{n}", *config, f"cluster-port {port}")
            for n, port in enumerate(bus_ports)
        ]
        self.primaries, self.replicas = nodes[:3], nodes[3:]
        self.primary = self.primaries[0]
        for number, node in enumerate(self.primaries):
            slots = range(16384 * number // 3, 16384 * (number + 1) // 3)
            node.client.execute_command("CLUSTER", "ADDSLOTS", *slots)
        for node in nodes[1:]:
            node.client.execute_command("CLUSTER", "MEET", "127.0.0.1", nodes[0].port, bus_ports[0])

        wait_for(self.is_whole, "the cluster to form")
        primary_id = self.primary.client.execute_command("CLUSTER", "MYID")
        for replica in self.replicas:
            replica.client.execute_command("CLUSTER", "REPLICATE", primary_id)
        wait_for(lambda: all(follows(each, self.primary) for each in self.replicas), "replication")
        wait_for(
            lambda: all(each.count(b"slave") == len(self.replicas) for each in self._ask("NODES")),
            "every node to know the replicas",
        )
        hosts = ",".join(f"127.0.0.1:{node.port}" for node in self.primaries)
        self.url = f"redis+cluster://:{PASSWORD}@{hosts}"

    def start_planned_failover(self, *how: str) -> None:
        self.replica.client.execute_command("CLUSTER", "FAILOVER", *how)

    def set_patience(self, milliseconds: int) -> None:
        for node in self._running():
            node.client.config_set("cluster-node-timeout", milliseconds)
            # Or a replica that has lagged for long, by a hasty measure, would not stand.
            node.client.config_set("cluster-replica-validity-factor", 0)

    def agreed_primary(self) -> RedisServer | None:
        """The one of `primary` and `replicas` that leads the others, once the cluster is whole."""
        group = [each for each in self._running() if each in (self.primary, *self.replicas)]
        leaders = [each for each in group if each.client.info("replication")["role"] == "master"]
        return leaders[0] if len(leaders) == 1 and self.is_whole() else None

    def is_whole(self) -> bool:
        return all(b"cluster_state:ok" in report for report in self._ask("INFO"))

    def _running(self) -> list[RedisServer]:
        return [node for node in self.nodes if node.process.poll() is None]

    def _ask(self, question: str) -> list[bytes]:
        return [node.client.execute_command("CLUSTER", question) for node in self._running()]
