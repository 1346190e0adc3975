"""Tries a write as a commit would, to find out whether Redis takes it and who replicates it."""

from collections.abc import Sequence
from typing import NamedTuple

from rulekeeper.store.redis.connection import RedisConnection, checked
from rulekeeper.store.redis.errors import REDIRECTIONS
from rulekeeper.store.redis.info import Info
from rulekeeper.store.redis.replication import WAIT_TIMEOUT_MS
from rulekeeper.store.redis.script import command_for, fence, name_of, scratch_key, write_test

_WAIT_FOR_ANY_NUMBER = (1000, 200)
"""Where INFO is denied, replicas are counted by asking briefly for more than there can be."""


class WriteCheck(NamedTuple):
    error: Exception | None
    acknowledged: int | None
    """By how many replicas. A full Redis gives an error, and still replicates a removal."""


async def check_write(connection: RedisConnection, shards: Sequence[int], info: Info) -> WriteCheck:
    """Try every command that the store uses, in the first of the shards that is not moving."""
    for shard in shards:
        key = name_of(scratch_key(shard))
        replies = await connection.execute(
            command_for([write_test(shard)]),
            command_for([fence(shard)]),
            ("HMGET", key, ""),
            ("HGETALL", key),
            ("ZRANGEBYLEX", key, "-", "+"),
        )
        if not any(isinstance(reply, REDIRECTIONS) for reply in replies):
            break
    for read in replies[2:]:
        checked(read)
    test_error, fence_error = map(_error_in, replies[:2])
    if fence_error:
        return WriteCheck(test_error or fence_error, None)
    if info and not info.online_replicas:
        return WriteCheck(test_error, 0)
    wanted = (info.online_replicas, WAIT_TIMEOUT_MS) if info else _WAIT_FOR_ANY_NUMBER
    [count] = await connection.execute(("WAIT", *wanted))
    return (
        WriteCheck(count, None) if isinstance(count, Exception) else WriteCheck(test_error, count)
    )


def _error_in(script_reply: list[object] | Exception) -> Exception | None:
    outcome = script_reply[0] if isinstance(script_reply, list) else script_reply
    return outcome if isinstance(outcome, Exception) else None
