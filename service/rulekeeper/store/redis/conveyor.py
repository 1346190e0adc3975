"""Sends callers' commands to Redis in shared pipelines."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rulekeeper.store.interface import StoreUnavailableError
from rulekeeper.store.redis.clients import FAILURES, Client
from rulekeeper.store.redis.script import Commit, command_for

Command = Sequence[str | bytes | int]
Errand = tuple[Command | Commit, asyncio.Future[Any]]

PATIENCE_SECONDS = 2.0
_LARGEST_BATCH = 256


class Conveyor:
    """One pipeline is in flight at a time, and the next fills up meanwhile.

    That makes a command several times cheaper under load, and a pipeline's commits share
    one call of the script. It also means that only the conveyor's own task touches a
    connection, so a cancelled caller can neither leak one nor leave its reply for another.
    """

    def __init__(self, client: Client) -> None:
        self._client = client
        self._waiting: list[Errand] = []
        self._task: asyncio.Task[None] | None = None

    def send(self, command: Command | Commit) -> asyncio.Future[Any]:
        """Promise a command's reply. An error from Redis is StoreUnavailableError's cause."""
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((command, reply))
        if self._task is None:
            self._task = asyncio.create_task(self._run())
        return reply

    async def close(self) -> None:
        if task := self._task:
            task.cancel()
            await asyncio.wait([task])

    async def _run(self) -> None:
        try:
            while self._waiting:
                batch = self._waiting[:_LARGEST_BATCH]
                await self._carry(batch)
        finally:
            self._task = None

    async def _carry(self, batch: list[Errand]) -> None:
        batch.sort(key=_place_in_line)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                results = await self._execute([command for command, _ in batch])
        except Exception as error:
            # Those still waiting would meet the same fate, only later.
            batch = self._waiting[:]
            results = [error] * len(batch)

        del self._waiting[: len(batch)]
        for (_, reply), result in zip(batch, results, strict=True):
            if reply.cancelled():
                continue
            if isinstance(result, Exception):
                reply.set_exception(unavailable(result))
            else:
                reply.set_result(result)

        if failures := [result for result in results if isinstance(result, Exception)]:
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._client.rediscover(failures[-1])

    async def _execute(self, commands: Sequence[Command | Commit]) -> list[Any]:
        """Return a result for each command. The commits come first."""
        commits = [command for command in commands if isinstance(command, Commit)]
        pipeline = self._client.redis.pipeline(transaction=False)
        if commits:
            pipeline.execute_command(*command_for(commits))
        for command in commands[len(commits) :]:
            pipeline.execute_command(*command)
        results: list[Any] = await pipeline.execute(raise_on_error=False)
        if not commits:
            return results
        outcomes, *rest = results
        if isinstance(outcomes, Exception):
            outcomes = [outcomes] * len(commits)
        return [*outcomes, *rest]


def _place_in_line(errand: Errand) -> int:
    """Once a script has written anything, Redis stops checking its memory. So removals wait."""
    command = errand[0]
    return command.frees if isinstance(command, Commit) else 2


def unavailable(cause: Exception) -> StoreUnavailableError:
    # redis-py puts the failed command in a pipeline's error, and a command can hold a state.
    text = str(cause).rpartition("caused error: ")[2] if isinstance(cause, FAILURES) else ""
    error = StoreUnavailableError(text or type(cause).__name__)
    error.__cause__ = cause
    return error
