"""Three replicas behind load balancers, and the faults that can be injected into them.

Each fault blocks until what it broke is running again.
"""

import random
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psutil

from harness.postgres_servers import PostgresServer
from harness.relay import Relay
from harness.replicas import API_KEY, Replica
from soak.postgres import FailingPostgres
from soak.redises import REDIS_REPLICAS, TOPOLOGIES, FailingRedis
from soak.stores import Stores

_REPLICAS = 3
_GRPC_BALANCERS = 9
"""A gRPC client keeps to one connection, so it takes several to reach every replica."""
_ERROR_LINE = re.compile(r'^(?:.*"level": ?"(?:error|critical)"|Traceback).*', re.MULTILINE)


def start_replica(folder: Path, stores: Stores) -> Replica:
    settings: dict[str, Any] = {"api_keys": API_KEY, "bot_workers": 1, "bot_effort": 10}
    return Replica(folder, **settings | stores.settings)


class Deployment:
    """Starts every server. They stop when `stack` closes."""

    def __init__(self, folder: Path, redis: str, stack: ExitStack, *, database: bool) -> None:
        self.folder, self._stack = folder, stack
        servers = TOPOLOGIES[redis](folder, REDIS_REPLICAS)
        stack.enter_context(servers)
        self.redis = FailingRedis(servers)
        server = stack.enter_context(PostgresServer(folder)) if database else None
        self.postgres = FailingPostgres(server) if server else None
        self.stores = Stores(
            servers.url, self.redis.primaries, server, server.url if server else ""
        )
        launched = [self._launch() for _ in range(_REPLICAS)]
        self._replicas = [stack.enter_context(replica) for replica in launched]
        self._grpc_balancers = [stack.enter_context(Relay()) for _ in range(_GRPC_BALANCERS)]
        self._http_balancer = stack.enter_context(Relay())
        self._update_balancers()
        self.grpc_addresses = [balancer.address for balancer in self._grpc_balancers]
        self.http_url = f"http://{self._http_balancer.address}"

    def megabytes(self) -> float:
        """The resident memory of the first replica. It is never killed, so a leak can show."""
        return psutil.Process(self._replicas[0].process.pid).memory_info().rss / 1e6

    def errors(self) -> list[str]:
        """The logs of the servers that ran on restored backups are included."""
        logs = sorted(self.folder.rglob("replica-*.log"))
        errors = [line for log in logs for line in _ERROR_LINE.findall(log.read_text())]
        ended = [replica for replica in self._replicas if replica.process.poll() is not None]
        return errors + [f"the replica at {replica.grpc} ended by itself" for replica in ended]

    def kill_a_replica(self) -> None:
        number = random.randrange(1, _REPLICAS)
        self._replicas[number].kill()
        self._replicas[number] = self._stack.enter_context(self._launch())
        self._update_balancers()

    def kill_postgres_and_a_replica(self) -> None:
        """The new replica has to start without the database."""
        assert self.postgres
        with self.postgres.killed(), self.postgres.outage():
            self.kill_a_replica()

    def crash_redis_while_postgres_is_dead(self) -> None:
        assert self.postgres
        with self.postgres.killed():
            self.redis.crash_redis_while_its_replicas_lag()

    def cut_clients_off(self) -> None:
        for balancer in (*self._grpc_balancers, self._http_balancer):
            balancer.cut()

    def _launch(self) -> Replica:
        replica = start_replica(self.folder, self.stores)
        self._stack.callback(replica.kill)
        return replica

    def _update_balancers(self) -> None:
        for balancer in self._grpc_balancers:
            balancer.targets = [replica.grpc for replica in self._replicas]
        self._http_balancer.targets = [each.http.removeprefix("http://") for each in self._replicas]
