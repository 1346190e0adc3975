"""Puts transactions into the form that commit.lua reads."""

from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import sha1
from importlib import resources
from struct import Struct
from typing import NamedTuple

from rulekeeper.store.interface import Key, Step, Transaction, Verb

PREFIX = "rulekeeper:"

_SOURCE = (resources.files(__package__) / "commit.lua").read_bytes()
_SHA = sha1(_SOURCE, usedforsecurity=False).hexdigest().encode()
_REMOVALS = {Verb.UNSET, Verb.DROP, Verb.DROP_IF_UNUSED, Verb.REMOVE}
_pack_count = Struct(">I").pack
_pack_step = Struct(">BIIII").pack


class Commit(NamedTuple):
    keys: list[bytes]
    steps: bytes
    shard: int
    starts_with_removal: bool
    """A full Redis allows a removal, and then lets the rest of the script write freely."""
    with_source: bool = False
    """Whether Redis has lost the script, and must be sent it again."""


@lru_cache(maxsize=1024)
def name_of(key: Key) -> bytes:
    return f"{PREFIX}{{{key.shard}}}:{key.name}".encode()


def scratch_key(shard: int) -> Key:
    """A key that exists only while a script is running."""
    return Key(shard, "scratch")


def encode(transaction: Transaction) -> Commit:
    """redis-py checks each argument in Python, so the steps travel as one."""
    writes = transaction.writes
    if transaction.even_if_full:
        writes = [Step(Verb.DROP, scratch_key(transaction.shard)), *writes]
    keys: list[Key] = []
    steps: list[bytes] = []
    for verb, key, name, value, others in transaction.expectations + writes:
        if not keys or key != keys[-1]:
            keys.append(key)
        operand = name.encode()
        steps += (
            _pack_step(verb, len(keys), len(others), len(operand), len(value)),
            operand,
            value,
        )
        keys += others
    return Commit(
        list(map(name_of, keys)),
        _pack_count(len(keys)) + b"".join(steps),
        transaction.shard,
        starts_with_removal=bool(writes) and writes[0].verb in _REMOVALS,
    )


@cache
def fence(shard: int) -> Commit:
    """A write that is always replicated and leaves nothing behind.

    WAIT covers only what came before its own connection's last write. This makes it cover
    everything that the primary holds, even after a transaction that wrote nothing.
    """
    transaction = Transaction(shard, even_if_full=True)
    transaction.put(scratch_key(shard), "fence", b"")
    transaction.drop(scratch_key(shard))
    return encode(transaction)


@cache
def write_test(shard: int) -> Commit:
    """A transaction that needs every permission that any other does, and leaves nothing behind.

    Redis does not roll a script back, so a command that its ACL denies would cut one in two.
    """
    key, transaction = scratch_key(shard), Transaction(shard)
    transaction.expect(key, "absent", None)
    transaction.put(key, "test", b"")
    transaction.writes.append(Step(Verb.EXPECT, key, "test"))  # it holds only after the put
    transaction.unset(key, "test")
    transaction.drop(key)  # if this is denied, the stamp could not be cleared away
    transaction.stamp(key, "test", 0, ())
    transaction.drop(key)
    transaction.add(key, "test")
    transaction.remove(key, "test")
    transaction.drop_if_unused(key, key)
    return encode(transaction)._replace(with_source=True)


def command_for(commits: Sequence[Commit]) -> list[str | bytes | int]:
    keys = [key for commit in commits for key in commit.keys]
    script = ("EVAL", _SOURCE) if any(c.with_source for c in commits) else ("EVALSHA", _SHA)
    return [*script, len(keys), *keys, *[commit.steps for commit in commits]]
