"""Sends many callers' commands to one primary in shared pipelines."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from redis.exceptions import NoScriptError, ReadOnlyError

from rulekeeper.store.interface import Fault, StoreUnavailableError
from rulekeeper.store.redis.connection import Command, RedisConnection
from rulekeeper.store.redis.errors import refused_write, unavailable
from rulekeeper.store.redis.replication import WAIT_TIMEOUT_MS, InSyncReplicas
from rulekeeper.store.redis.script import Commit, command_for, fence

PendingCommand = tuple[Command | Commit, asyncio.Future[Any]]

REPLY_TIMEOUT = 2.0
UNREPLICATED = "a replica of Redis has stopped acknowledging writes, and may have been promoted"

_MAX_BATCH = 256


class AutoPipeline:
    """Automatic pipelining: one batch is in flight at a time, and the next fills up meanwhile.

    A batch's commits share one call of the script and one WAIT, so under load each costs little.
    Only this class's own task touches the connection, so a cancelled caller cannot leave its
    reply for another to read.
    """

    def __init__(self, connection: RedisConnection, replicas: InSyncReplicas) -> None:
        self._connection = connection
        self._replicas = replicas
        self._waiting: list[PendingCommand] = []
        self._task: asyncio.Task[None] | None = None

    def send(self, command: Command | Commit) -> asyncio.Future[Any]:
        """Return a future of the reply, or of StoreUnavailableError."""
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((command, reply))
        if self._task is None:
            self._task = asyncio.create_task(self._run())
        return reply

    def reconnect(self) -> None:
        """Use a new connection from the next batch on."""
        self._connection.must_reconnect = True

    async def close(self) -> None:
        if task := self._task:
            task.cancel()
            await asyncio.wait([task])
        self._fail_all(StoreUnavailableError("this Redis is no longer the primary"))
        await self._connection.close()

    async def _run(self) -> None:
        try:
            while self._waiting:
                batch = sorted(self._waiting[:_MAX_BATCH], key=_order_in_batch)
                try:
                    async with asyncio.timeout(REPLY_TIMEOUT):
                        results = await self._execute([command for command, _ in batch])
                except Exception as error:
                    # Those that are still waiting would fail in the same way, only later.
                    self._fail_all(error)
                else:
                    del self._waiting[: len(batch)]
                    for (_, reply), result in zip(batch, results, strict=True):
                        _resolve(reply, result)
        finally:
            self._task = None

    def _fail_all(self, error: Exception) -> None:
        waiting, self._waiting = self._waiting, []
        for _, reply in waiting:
            _resolve(reply, error)

    async def _execute(self, commands: Sequence[Any]) -> list[Any]:
        """Return a result for each command. The commits come first."""
        commits = [command for command in commands if isinstance(command, Commit)]
        reads = commands[len(commits) :]
        if not commits:
            return await self._connection.execute(*reads)
        results = await self._commit_and_read(commits, reads)
        if isinstance(results[0], NoScriptError):
            commits[0] = commits[0]._replace(with_source=True)
            results = await self._commit_and_read(commits, reads)
        outcomes, *replies = results
        if isinstance(outcomes, Exception):
            outcomes = [outcomes] * len(commits)
        if any(isinstance(outcome, ReadOnlyError) for outcome in outcomes):
            self.reconnect()  # it has been demoted, and its address may now lead to its successor
        return [*map(_commit_result, outcomes), *replies]

    async def _commit_and_read(self, commits: list[Commit], reads: Sequence[Command]) -> list[Any]:
        """Return the commits' outcomes, or one error for them all, and then each read's reply."""
        required = self._replicas.count
        if not required:
            return await self._connection.execute(command_for(commits), *reads)

        sent_time = time.monotonic()
        script = command_for([*commits, fence(commits[0].shard)])
        outcomes, *replies, acknowledged = await self._connection.execute(
            script, *reads, ("WAIT", required, WAIT_TIMEOUT_MS)
        )
        if isinstance(outcomes, list):
            if isinstance(fenced := outcomes.pop(), Exception):
                outcomes = fenced
            elif isinstance(acknowledged, Exception) or acknowledged < required:
                self._replicas.note_missing(sent_time)
                outcomes = StoreUnavailableError(UNREPLICATED, Fault.UNREPLICATED)
        return [outcomes, *replies]


def _order_in_batch(pending: PendingCommand) -> int:
    """Once a script has written anything, Redis stops checking its memory, so removals go last."""
    command = pending[0]
    return command.starts_with_removal if isinstance(command, Commit) else 2


def _commit_result(outcome: Any) -> Any:
    if isinstance(outcome, Exception) and not isinstance(outcome, StoreUnavailableError):
        return refused_write(outcome)
    return outcome


def _resolve(reply: asyncio.Future[Any], result: Any) -> None:
    if reply.cancelled():
        return
    if isinstance(result, Exception):
        reply.set_exception(unavailable(result))
    else:
        reply.set_result(result)
