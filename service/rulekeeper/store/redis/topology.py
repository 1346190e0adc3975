"""Asks Sentinel or a Cluster which servers are the primaries, and what is known of each."""

import asyncio
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

from redis.crc import key_slot

from rulekeeper.store.interface import SHARDS, StoreUnavailableError
from rulekeeper.store.redis.connection import Command, RedisConnection, checked
from rulekeeper.store.redis.errors import FAILURES, unavailable
from rulekeeper.store.redis.info import Info
from rulekeeper.store.redis.script import PREFIX, name_of, scratch_key
from rulekeeper.store.redis.url import Mode, Node, RedisUrl

_QUERY_TIMEOUT = 0.5
_NOTE_KEY = f"{PREFIX}replicas"
_FEW_SENTINELS = "most of the sentinels do not answer, so Redis cannot fail over safely"
_SLOTS = [key_slot(name_of(scratch_key(shard))) for shard in SHARDS]


class Survey(NamedTuple):
    """What those who would replace a primary know of it. Times are from `time.monotonic`."""

    time: float = -math.inf
    """When they were asked."""
    heard_time: float = -math.inf
    """Most of them have heard from the primary since this time."""
    failing_over: bool = False
    live_replicas: frozenset[Node] = frozenset()
    replica_count: int | None = None
    """This includes those that are down. None if nobody keeps a list."""
    noted_count: int | None = None
    """Instead of a list: the in-sync replicas that any Rulekeeper server last saw it have."""
    risk: str = ""


class Topology(ABC):
    grace_seconds: ClassVar[float] = 3.0
    """How long after a replica's promotion the news is sure to be out."""
    address_can_move: ClassVar[bool] = False
    """Whether a failover is announced only by the primary's address leading elsewhere."""

    def __init__(self, url: RedisUrl) -> None:
        self._url = url
        self._connections: dict[Node, RedisConnection] = {}

    @abstractmethod
    async def locate(self) -> Mapping[int, Node]:
        """Return the primary of each shard that has one, or raise StoreUnavailableError."""

    @abstractmethod
    async def survey(self, primary: Node, info: Info, connection: RedisConnection) -> Survey:
        """Call this after `locate`, with a connection to the primary."""

    async def note_count(self, count: int, info: Info, connection: RedisConnection) -> None:
        """Leave the number of a primary's in-sync replicas for later surveys, if they need it."""
        return

    async def close(self) -> None:
        for connection in self._connections.values():
            await connection.close()

    async def _ask_each(self, nodes: Iterable[Node], *commands: Command) -> dict[Node, list[Any]]:
        """Return the replies of the nodes that answer. Raise if none does."""
        nodes = list(dict.fromkeys(nodes))
        for node in self._connections.keys() - nodes:
            await self._connections.pop(node).close()
        outcomes = await asyncio.gather(*(self._ask(node, commands) for node in nodes))
        answers = {n: each for n, each in zip(nodes, outcomes, strict=True) if type(each) is list}
        if not answers:
            raise StoreUnavailableError(f"{nodes[0]}: {outcomes[0]}")
        return answers

    async def _ask(self, node: Node, commands: Iterable[Command]) -> list[Any] | Exception:
        if node not in self._connections:
            is_sentinel = self._url.mode is Mode.SENTINEL
            connect = RedisConnection.to_sentinel if is_sentinel else RedisConnection.to_server
            self._connections[node] = connect(self._url, node)
        try:
            async with asyncio.timeout(_QUERY_TIMEOUT):
                return list(map(checked, await self._connections[node].execute(*commands)))
        except FAILURES as error:
            return unavailable(error)


class Standalone(Topology):
    """One address. A managed service or a proxy may fail over behind it."""

    grace_seconds = 6.0  # longer than managed services let their DNS records be cached
    address_can_move = True

    async def locate(self) -> Mapping[int, Node]:
        return dict.fromkeys(SHARDS, self._url.nodes[0])

    async def survey(self, primary: Node, info: Info, connection: RedisConnection) -> Survey:
        now = time.monotonic()
        [note] = await connection.execute(("HGET", _NOTE_KEY, "in-sync"))
        count, _, run_id = note.decode().partition(" ") if isinstance(note, bytes) else ("", "", "")
        is_own = count and run_id == info.run_id
        return Survey(now, heard_time=now, noted_count=int(count) if is_own else None)

    async def note_count(self, count: int, info: Info, connection: RedisConnection) -> None:
        """Without this, a server that starts just after a promotion would miss no replica."""
        await connection.execute(("HSET", _NOTE_KEY, "in-sync", f"{count} {info.run_id}"))


class _SentinelView(NamedTuple):
    """One sentinel's answers."""

    primary: Node
    entry: dict[str, str]
    """Until a failover ends, its leader's entry is still that of the old primary."""
    replicas: list[dict[str, str]]


class Sentinels(Topology):
    """Asks every sentinel in the URL, because at first only its leader knows of a failover."""

    def __init__(self, url: RedisUrl) -> None:
        super().__init__(url)
        self._views: list[_SentinelView] = []
        self._asked_time = -math.inf

    async def locate(self) -> Mapping[int, Node]:
        self._views, self._asked_time = [], time.monotonic()
        questions = ("GET-MASTER-ADDR-BY-NAME", "MASTER", "REPLICAS")
        commands = [("SENTINEL", question, self._url.master_name) for question in questions]
        answers = await self._ask_each(self._url.nodes, *commands)
        self._views = [
            _SentinelView(Node(host.decode(), int(port)), _fields(entry), list(map(_fields, rest)))
            for (host, port), entry, rest in answers.values()
        ]
        self._views.sort(key=lambda view: int(view.entry["config-epoch"]), reverse=True)
        return dict.fromkeys(SHARDS, self._views[0].primary)

    async def survey(self, primary: Node, info: Info, connection: RedisConnection) -> Survey:
        views = [view for view in self._views if view.primary == primary]
        if not views:
            return Survey(risk=_FEW_SENTINELS)
        quorum = math.ceil(len(self._url.nodes) / 2)
        entries = [view.entry for view in views if _node_in(view.entry) == primary]
        silences = [int(entry["last-ok-ping-reply"]) / 1000 for entry in entries]
        # A leader whose entry is for another node has just promoted this one.
        silences += [0.0] * (len(views) - len(entries))
        replicas = {_node_in(each): _flags(each) for each in views[0].replicas}
        replicas.pop(primary, None)
        return Survey(
            self._asked_time,
            self._asked_time - _longest_of(silences, quorum),
            any(_flags(entry) & {"failover_in_progress", "o_down"} for entry in entries),
            frozenset(node for node, flags in replicas.items() if "s_down" not in flags),
            len(replicas),
            risk=_FEW_SENTINELS if len(self._views) < quorum else "",
        )


class _ClusterNode(NamedTuple):
    """One line of CLUSTER NODES."""

    id: str
    address: Node
    flags: set[str]
    primary_id: str
    pong_ms: int
    has_slots: bool


class Cluster(Topology):
    def __init__(self, url: RedisUrl) -> None:
        super().__init__(url)
        self._primaries: list[Node] = []

    async def locate(self) -> Mapping[int, Node]:
        """Believe the node with the latest epoch, as one that is cut off misses a failover."""
        nodes = [*self._primaries, *self._url.nodes]
        answers = await self._ask_each(nodes, ("CLUSTER", "INFO"), ("CLUSTER", "SLOTS"))
        source = max(answers, key=lambda node: _epoch_in(answers[node][0]))
        primaries = {
            shard: Node((host or b"").decode() or source.host, port)
            for first, last, (host, port, *_), *_ in answers[source][1]
            for shard, slot in enumerate(_SLOTS)
            if first <= slot <= last
        }
        self._primaries = list(dict.fromkeys(primaries.values()))
        return primaries

    async def survey(self, primary: Node, info: Info, connection: RedisConnection) -> Survey:
        """A primary that has been replaced learns so from any node that answers its ping."""
        now = time.monotonic()
        listing, clock = map(checked, await connection.execute(("CLUSTER", "NODES"), ("TIME",)))
        nodes = list(map(_cluster_node, listing.decode().splitlines()))
        own = next(node for node in nodes if "myself" in node.flags)
        voters = [node for node in nodes if node.has_slots]
        silences = [0 if v is own else (milliseconds_in(clock) - v.pong_ms) / 1000 for v in voters]
        replicas = [node for node in nodes if node.primary_id == own.id]
        return Survey(
            now,
            now - _longest_of(silences, len(voters) // 2 + 1),
            live_replicas=frozenset(each.address for each in replicas if "fail" not in each.flags),
            replica_count=len(replicas),
        )


TOPOLOGIES: Mapping[Mode, type[Topology]] = {
    Mode.STANDALONE: Standalone,
    Mode.SENTINEL: Sentinels,
    Mode.CLUSTER: Cluster,
}


def milliseconds_in(time_reply: list[bytes]) -> int:
    seconds, microseconds = map(int, time_reply)
    return seconds * 1000 + microseconds // 1000


def _longest_of(silences: list[float], count: int) -> float:
    """The longest among the `count` shortest silences. Infinite if there are too few."""
    return sorted(silences)[count - 1] if len(silences) >= count else math.inf


def _fields(reply: list[bytes]) -> dict[str, str]:
    words = [word.decode() for word in reply]
    return dict(zip(words[::2], words[1::2], strict=True))


def _node_in(entry: Mapping[str, str]) -> Node:
    return Node(entry["ip"], int(entry["port"]))


def _flags(entry: Mapping[str, str]) -> set[str]:
    return set(entry["flags"].split(","))


def _epoch_in(cluster_info: bytes) -> tuple[int, bool]:
    epoch = cluster_info.partition(b"cluster_current_epoch:")[2].split()[0]
    return int(epoch), b"cluster_state:ok" in cluster_info


def _cluster_node(line: str) -> _ClusterNode:
    node_id, address, flags, primary_id, _, pong, _, _, *slots = line.split()
    host, _, port = address.partition("@")[0].rpartition(":")
    return _ClusterNode(
        node_id, Node(host, int(port)), set(flags.split(",")), primary_id, int(pong), bool(slots)
    )
