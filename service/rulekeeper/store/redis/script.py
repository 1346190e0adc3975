"""Puts transactions into the form that commit.lua reads."""

from collections.abc import Sequence
from hashlib import sha1
from importlib import resources
from struct import Struct
from typing import NamedTuple

from rulekeeper.store.interface import Key, Transaction, Verb

PREFIX = "rulekeeper:"

_SOURCE = (resources.files(__package__) / "commit.lua").read_bytes()
_SHA = sha1(_SOURCE, usedforsecurity=False).hexdigest().encode()
_REMOVALS = {Verb.UNSET, Verb.DROP, Verb.DROP_IF_UNUSED, Verb.REMOVE}
_pack_count = Struct(">I").pack
_pack_step = Struct(">BIII").pack


class Commit(NamedTuple):
    keys: list[bytes]
    steps: bytes
    frees: bool
    """Whether it starts by removing something, which even a full Redis allows."""
    with_source: bool = False
    """Whether Redis has lost the script, and must be sent it again."""


def name_of(key: Key) -> bytes:
    return f"{PREFIX}{key}".encode()


def encode(transaction: Transaction) -> Commit:
    """redis-py checks each argument in Python, so the steps travel as one."""
    places: dict[Key, int] = {}
    steps: list[bytes] = []
    last_key, place = None, 0
    for verb, key, name, value, other in transaction.expectations + transaction.writes:
        if key is not last_key:
            last_key, place = key, places.setdefault(key, len(places) + 1)
        operand = (str(places.setdefault(other, len(places) + 1)) if other else name).encode()
        steps += (_pack_step(verb, place, len(operand), len(value)), operand, value)
    frees = bool(transaction.writes) and transaction.writes[0].verb in _REMOVALS
    return Commit(list(map(name_of, places)), _pack_count(len(places)) + b"".join(steps), frees)


def command_for(commits: Sequence[Commit]) -> list[str | bytes | int]:
    keys = [key for commit in commits for key in commit.keys]
    script = ("EVAL", _SOURCE) if any(c.with_source for c in commits) else ("EVALSHA", _SHA)
    return [*script, len(keys), *keys, *[commit.steps for commit in commits]]
