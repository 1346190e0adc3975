"""Starts servers on loopback, and reads how much CPU they have used."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry

RULEKEEPER = (sys.executable, "-m", "rulekeeper", "serve", "--grpc-port=0", "--http-port=0")
EMPTY_SERVER = (sys.executable, "-m", "benchmarks.empty_server")

_START_SECONDS = 60


@dataclass
class Server:
    grpc: str
    http: str
    process: psutil.Process
    log: Path | None = None

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def megabytes(self) -> float:
        """The resident memory of the server and of any process that it has started."""
        family = (self.process, *self.process.children(recursive=True))
        return sum(process.memory_info().rss for process in family) / 1e6


@contextmanager
def running(command: Sequence[str], **variables: str) -> Iterator[Server]:
    """Run a server that announces its addresses in a JSON log line. Its log goes to a file."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        with log.open("w") as output:
            environment = {**os.environ, "RULEKEEPER_DATA_DIR": folder, **variables}
            process = subprocess.Popen(command, env=environment, stderr=output)
        try:
            serving = _announcement(log, process)
            yield Server(
                serving.get("grpc", ""), serving.get("http", ""), psutil.Process(process.pid), log
            )
        finally:
            process.terminate()
            process.wait()


@contextmanager
def running_redis(*settings: str) -> Iterator[tuple[Server, redis.Redis]]:
    """Run Redis as it should be run for games, with an append-only file."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--bind", "127.0.0.1", "--port", str(port), "--appendonly", "yes", "--save", ""]
    options += settings
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(["redis-server", *options], cwd=folder, stdout=subprocess.DEVNULL) as it,
        redis.Redis("127.0.0.1", port, retry=Retry(ConstantBackoff(0.1), 100)) as client,
    ):
        try:
            client.ping()
            yield Server("", f"redis://127.0.0.1:{port}", psutil.Process(it.pid)), client
        finally:
            it.kill()


def _announcement(log: Path, process: subprocess.Popen[bytes]) -> dict[str, str]:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for line in log.read_text().split("\n")[:-1]:
            if '"serving"' in line:
                return dict(json.loads(line))
        time.sleep(0.05)
    raise SystemExit(f"The server did not start:\n{log.read_text()}")
