"""Starts servers on loopback, and reads how much CPU they have used."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from harness.redis_servers import RedisServer
from harness.replicas import ServerProcess

RULEKEEPER = (sys.executable, "-m", "rulekeeper", "serve", "--grpc-port=0", "--http-port=0")
EMPTY_SERVER = (sys.executable, "-m", "benchmarks.empty_server")


@dataclass
class Server:
    process: psutil.Process
    grpc: str = ""
    http: str = ""

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def megabytes(self) -> float:
        """The resident memory of the server and of any process that it has started."""
        family = (self.process, *self.process.children(recursive=True))
        return sum(process.memory_info().rss for process in family) / 1e6


def cpu_seconds(servers: Sequence[Server]) -> float:
    return sum(server.cpu_seconds() for server in servers)


@contextmanager
def running(command: Sequence[str], **variables: str) -> Iterator[Server]:
    """Run a server that announces its addresses in a JSON log line. Its log goes to a file."""
    with TemporaryDirectory() as folder:
        environment = {**os.environ, "RULEKEEPER_DATA_DIR": folder, **variables}
        with ServerProcess(command, Path(folder, "log"), environment) as server:
            yield Server(psutil.Process(server.process.pid), server.grpc, server.http)


@contextmanager
def running_redis(*config: str) -> Iterator[RedisServer]:
    """Run Redis as it should be run for games, with an append-only file."""
    with TemporaryDirectory() as folder, RedisServer(Path(folder), *config) as server:
        yield server
