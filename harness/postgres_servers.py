"""Real PostgreSQL servers on free loopback ports."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import psutil

from harness.programs import free_port, program, wait_for

USER = "rulekeeper"
PASSWORD = "postgres-secret"

_RUN_AS = "nobody" if os.geteuid() == 0 else None
"""PostgreSQL refuses to run as root."""


def postgres_program(name: str) -> str:
    """Debian keeps the server's programs off PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (str(debian[-1]) if debian else program(name))


class PostgresServer:
    """A PostgreSQL server, which runs for the length of a `with` block. `folder` gets its log.

    Its databases belong to a user who is no superuser, as on a hosted service. With a
    `certificate`, which is a PEM file that has the key too, that user must connect by TLS.
    """

    def __init__(self, folder: Path, *config: str, certificate: Path | None = None) -> None:
        self.port = free_port()
        self.url = self._url_of("rulekeeper")
        self._log_file = folder / f"postgres-{self.port}.log"
        self._config = [f"port = {self.port}", "listen_addresses = '127.0.0.1'", *config]
        self._config += ["unix_socket_directories = ''", "dynamic_shared_memory_type = mmap"]
        self._certificate = certificate
        self._numbers = count(1)
        folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> Self:
        # Not in `folder`, which another user may be unable to reach.
        self._temporary = TemporaryDirectory(prefix="postgres-")
        self._data = Path(self._temporary.name)
        self._create_cluster()
        self.start()
        self.administer(f"CREATE USER {USER} PASSWORD '{PASSWORD}'")
        self.administer(f"CREATE DATABASE rulekeeper OWNER {USER}")
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        self._temporary.cleanup()

    def start(self) -> None:
        command = [postgres_program("postgres"), "-D", str(self._data)]
        with self._log_file.open("a") as log:
            self.process = subprocess.Popen(command, user=_RUN_AS, cwd="/", stdout=log, stderr=log)
        wait_for(self._answers, "PostgreSQL to start")

    def kill(self) -> None:
        """Kill all its processes at once, as a crash of its machine would."""
        killed = self._signal_all(signal.SIGKILL)
        self.process.wait()
        wait_for(lambda: not any(map(_is_running, killed)), "PostgreSQL to die")

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Hold its connections open and answer nothing, as a partitioned server does."""
        self._signal_all(signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal_all(signal.SIGCONT)

    def new_database(self, options: str = "") -> str:
        """Create an empty database, and return its URL."""
        name = f"database_{next(self._numbers)}"
        self.administer(f"CREATE DATABASE {name} OWNER {USER} {options}")
        return self._url_of(name)

    def sql(self, query: str, url: str | None = None) -> str:
        """Run psql, and return a line for each row with `|` between its columns."""
        command = [postgres_program("psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", url or self.url]
        done = subprocess.run(command, input=query, capture_output=True, text=True)
        assert not done.returncode, done.stderr
        return done.stdout.strip()

    def administer(self, query: str) -> str:
        return self.sql(query, f"postgresql://postgres@127.0.0.1:{self.port}/postgres")

    def _url_of(self, database: str) -> str:
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def _create_cluster(self) -> None:
        data = self._data
        if _RUN_AS:
            shutil.chown(data, _RUN_AS)
        command = [postgres_program("initdb"), "--no-sync", "--username=postgres", "--auth=trust"]
        command += ["--encoding=UTF8", "--no-locale", str(data)]
        done = subprocess.run(command, user=_RUN_AS, cwd="/", capture_output=True, text=True)
        assert not done.returncode, done.stderr
        if self._certificate:
            own = Path(shutil.copy(self._certificate, data / "server.pem"))
            own.chmod(0o600)
            os.chown(own, data.stat().st_uid, -1)
            self._config += ["ssl = on", f"ssl_cert_file = '{own}'", f"ssl_key_file = '{own}'"]
        with (data / "postgresql.conf").open("a") as file:
            file.write("\n".join(self._config) + "\n")
        (data / "pg_hba.conf").write_text(
            "host all postgres 127.0.0.1/32 trust\n"
            f"{'hostssl' if self._certificate else 'host'} all all 127.0.0.1/32 scram-sha-256\n"
        )

    def _signal_all(self, number: signal.Signals) -> list[psutil.Process]:
        """The parent is stopped first, so that it starts no child meanwhile."""
        parent = psutil.Process(self.process.pid)
        parent.suspend()
        processes = [*parent.children(), parent]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return processes

    def _answers(self) -> bool:
        assert self.process.poll() is None, self._log_file.read_text()
        command = [postgres_program("pg_isready"), "-q", "-U", "postgres", "-h", "127.0.0.1"]
        return subprocess.run([*command, "-p", str(self.port)]).returncode == 0


def _is_running(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
