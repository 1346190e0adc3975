"""Real Redis servers on free loopback ports."""

import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from harness.programs import free_port, program, wait_for

Certificate = tuple[Path, Path]
"""Two PEM files: the authority's certificate, and the server's own with its key."""


class RedisServer:
    """A redis-server process, which runs for the length of a `with` block."""

    def __init__(
        self,
        folder: Path,
        *config: str,
        sentinel: bool = False,
        port: int | None = None,
        certificate: Certificate | None = None,
        **options: Any,
    ) -> None:
        self.folder = folder
        self.port = port or free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        listening = [f"port {self.port}"]
        if certificate:
            authority, own = certificate
            listening = [
                *("port 0", f"tls-port {self.port}", f"tls-ca-cert-file {authority}"),
                *(f"tls-cert-file {own}", f"tls-key-file {own}", "tls-auth-clients no"),
                *("tls-replication yes", "tls-cluster yes"),
            ]
            options |= {"ssl": True, "ssl_ca_certs": authority, "ssl_check_hostname": False}
        self.client: Any = redis.Redis(
            "127.0.0.1", self.port, protocol=2, retry=Retry(NoBackoff(), 0), **options
        )
        self._command = [program("redis-server"), str(folder / "redis.conf")]
        self._command += ["--sentinel"] * sentinel
        folder.mkdir(parents=True, exist_ok=True)
        storage = [] if sentinel else ['save ""', "appendonly yes"]
        lines = [*listening, "bind 127.0.0.1", "logfile redis.log", *storage, *config]
        (folder / "redis.conf").write_text("\n".join(lines) + "\n")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.client.close()

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, cwd=self.folder)
        wait_for(self._answers, "Redis to start")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Hold its connections open and answer nothing, as a partitioned server does."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def _answers(self) -> bool:
        assert self.process.poll() is None, (self.folder / "redis.log").read_text()
        try:
            return bool(self.client.ping())
        except redis.ConnectionError:
            return False
