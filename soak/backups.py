"""Takes a backup under load, and later restores it into scratch stores to see what it holds."""

import asyncio
import subprocess
import time
from pathlib import Path

from harness.redis_servers import RedisServer
from harness.replicas import API_KEY, RULEKEEPER, environment
from rulekeeper_client import AsyncClient
from rulekeeper_client import messages as m
from soak.audit import audit, read_tables
from soak.deployment import start_replica
from soak.evidence import Backup, Evidence, Span, TableHistory
from soak.load import CALL_TIMEOUT, LoadGenerator
from soak.stores import Stores


async def take_backup(stores: Stores, file: Path) -> Backup:
    """The file's folder must be new, so that whatever the command leaves in it shows."""
    file.parent.mkdir()
    start = time.time()
    failure = await _run("backup", file, stores)
    files = sorted(path.name for path in file.parent.iterdir())
    return Backup(file, Span(start, time.time()), failure, files)


async def restore_and_audit(file: Path, source: Stores, run: Evidence) -> Evidence:
    """The scratch stores are one Redis, and a new database if the source has one.

    Games in progress are ended first. That shows that they can be played on, and leaves bots and
    clocks nothing to change while the profiles are compared with the tables.
    """
    restored, folder, postgres = Evidence(), file.parent, source.postgres
    with RedisServer(folder / "redis") as redis:
        database_url = postgres.new_database() if postgres else ""
        stores = Stores(redis.url, lambda: [redis], postgres, database_url)
        if failure := await _run("restore", file, stores):
            return Evidence(errors=[f"the restore failed: {failure}"])
        with start_replica(folder, stores) as replica:
            async with AsyncClient(replica.grpc, token=API_KEY, timeout=CALL_TIMEOUT) as client:
                await _end_every_game(client, restored)
                await audit(client, stores, restored)
    _share_equal_logs(restored, run)
    return restored


async def _end_every_game(client: AsyncClient, restored: Evidence) -> None:
    players = LoadGenerator([client], {}, restored)
    players.is_stopping = True
    for table in {table.id: table for table in await read_tables(client)}.values():
        restored.tables.append(history := TableHistory(table.id))
        if table.phase != m.Phase.ENDED:
            await players.play(history)


def _share_equal_logs(restored: Evidence, run: Evidence) -> None:
    """Otherwise a long run would hold most logs in memory once more for each backup."""
    logs = {history.id: history.outcome.log for history in run.tables if history.outcome}
    for history in restored.tables:
        if history.outcome and history.outcome.log == logs.get(history.id):
            history.outcome.log[:] = logs[history.id]


async def _run(command: str, file: Path, stores: Stores) -> str:
    """Return how the command failed, or nothing if it succeeded."""
    process = await asyncio.create_subprocess_exec(
        *(RULEKEEPER, command, file),
        env=environment(**stores.settings),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    return f"exit {process.returncode}: {output.decode().strip()}" if process.returncode else ""
