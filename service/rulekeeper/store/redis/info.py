"""Reads what a Redis server says of itself in its reply to INFO."""

import re
from collections.abc import Iterator

from rulekeeper.store.interface import MAX_FULLNESS

_FIELD = re.compile(r"^(\w+):(.*?)\r?$", re.MULTILINE)
_ONLINE_REPLICA = re.compile(r"^slave\d+:.*state=online", re.MULTILINE)


class Info:
    """Empty for a server whose ACL denies INFO. Such a server is taken to have no fault."""

    def __init__(self, reply: bytes = b"") -> None:
        self._text = reply.decode(errors="replace")
        self._fields: dict[str, str] = dict(_FIELD.findall(self._text))

    def __bool__(self) -> bool:
        return bool(self._fields)

    @property
    def run_id(self) -> str:
        """Differs between servers, and after a restart."""
        return self._fields.get("run_id", "")

    @property
    def is_replica(self) -> bool:
        return self._fields.get("role") == "slave"

    @property
    def is_cluster_node(self) -> bool:
        return self._number("cluster_enabled") > 0

    @property
    def connected_replicas(self) -> int:
        """This includes those that are still loading their first copy."""
        return self._number("connected_slaves")

    @property
    def online_replicas(self) -> int:
        return len(_ONLINE_REPLICA.findall(self._text))

    def was_promoted_from(self, primary: "Info") -> bool:
        history = primary._fields.get("master_replid")
        return history is not None and history == self._fields.get("master_replid2")

    @property
    def has_append_only_file(self) -> bool:
        return self._fields.get("aof_enabled") != "0"

    @property
    def was_promoted(self) -> bool:
        """Redis forgets this once it has been without replicas for a while: by default, an hour."""
        return self._number("second_repl_offset") > 0

    def unsafe_settings(self, *, has_had_replicas: bool) -> Iterator[str]:
        """Say how the server would lose games, and which setting prevents it."""
        # The volatile-* policies evict only keys that have a TTL, and ours have none.
        if (policy := self._fields.get("maxmemory_policy", "")).startswith("allkeys"):
            yield f"Redis evicts games under {policy}: set maxmemory-policy noeviction"
        if not (self.has_append_only_file or self.connected_replicas or has_had_replicas):
            yield (
                "Redis has neither an append-only file nor a replica, so a crash loses games:"
                " set appendonly yes"
            )

    @property
    def fullness(self) -> float:
        limit = self._number("maxmemory")
        return self._bytes_held / limit if limit else 0.0

    @property
    def room(self) -> float:
        """The bytes that are left for new tables."""
        limit = self._number("maxmemory")
        return limit * MAX_FULLNESS - self._bytes_held if limit else float("inf")

    @property
    def _bytes_held(self) -> int:
        """What counts against maxmemory."""
        return self._number("used_memory") - self._number("mem_not_counted_for_evict")

    def _number(self, name: str) -> int:
        return int(self._fields.get(name, 0))
