"""Real Redis servers on free loopback ports."""

import signal
import subprocess
from contextlib import contextmanager

import redis

from harness.programs import free_port, program, wait_for


class RedisServer:
    """A `certificate` is a pair of files: its authority's, and its own with its key."""

    def __init__(self, folder, *config, sentinel=False, port=None, certificate=None, **options):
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
        self.client = redis.Redis("127.0.0.1", self.port, protocol=2, retry=None, **options)
        self._command = [program("redis-server"), folder / "redis.conf"] + ["--sentinel"] * sentinel
        folder.mkdir(parents=True, exist_ok=True)
        storage = [] if sentinel else ['save ""', "appendonly yes"]
        lines = [*listening, "bind 127.0.0.1", "logfile redis.log", *storage, *config]
        (folder / "redis.conf").write_text("\n".join(lines) + "\n")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()

    def start(self):
        self.process = subprocess.Popen(self._command, cwd=self.folder)
        wait_for(self._answers, "Redis to start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def frozen(self):
        """Hold its connections open and answer nothing, as a partitioned server does."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "redis.log").read_text()
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False
