"""The ways to take PostgreSQL away. Each fault blocks until it is running again."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from harness.postgres_servers import PostgresServer
from soak.checks import MAX_PAUSE_SECONDS
from soak.evidence import Span


class FailingPostgres:
    def __init__(self, server: PostgresServer) -> None:
        self.server = server
        self.outages: list[Span] = []
        self.outage_seconds: float = MAX_PAUSE_SECONDS + 1
        """Longer than play may pause, so that a move which waits for the database is caught."""

    def kill_postgres(self) -> None:
        with self.killed(), self.outage():
            pass

    def freeze_postgres(self) -> None:
        with self.server.frozen(), self.outage():
            pass

    @contextmanager
    def killed(self) -> Iterator[None]:
        self.server.kill()
        yield
        self.server.start()

    @contextmanager
    def outage(self) -> Iterator[None]:
        """Make the block last `outage_seconds`, and note it as a time when play must go on."""
        start = time.time()
        yield
        time.sleep(max(0, start + self.outage_seconds - time.time()))
        self.outages.append(Span(start, time.time()))
