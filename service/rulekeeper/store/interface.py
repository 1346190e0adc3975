"""What the service needs from a store, which Redis, SQLite and PostgreSQL each provide.

A key holds either a *document*, which maps field names to bytes, or an *index*, which is
a sorted set of ASCII strings. An empty one does not exist. Every key belongs to one of a
fixed number of shards, and a transaction stays within one, so that it is atomic on Redis
Cluster too.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import datetime
from enum import Enum, IntEnum, StrEnum, auto
from heapq import merge
from itertools import islice
from typing import NamedTuple
from zlib import crc32

SHARDS = range(16)
"""Stored keys depend on this count, so it can never change."""

MAX_FULLNESS = 0.8
"""The share of a store beyond which it has no room for new tables."""

_MEMBERS_READ_AT_ONCE = 5000


class Fault(StrEnum):
    """Why a store is not taking changes."""

    UNREACHABLE = auto()
    UNREPLICATED = auto()
    """A replica that could be promoted is not acknowledging writes."""
    READ_ONLY = auto()
    FULL = auto()
    UNSAFE = auto()
    """It would take them, but its settings would let it lose them."""
    UNUSABLE = auto()
    """It is the wrong store for this server, which only its operator can put right."""


class StoreUnavailableError(Exception):
    """The store did not do what was asked. A transaction may or may not have been committed."""

    def __init__(self, cause: str, fault: Fault = Fault.UNREACHABLE) -> None:
        super().__init__(cause)
        self.fault = fault


class StoreStatus(NamedTuple):
    """What the latest check of a store found. The texts are for its operator."""

    error: StoreUnavailableError | None = None
    """Why it is not taking changes."""
    fullness: float = 0.0
    """The share of its memory or disk that is in use. 0 if there is no limit."""
    risks: tuple[str, ...] = ()
    """The ways in which it could lose data, though it takes changes."""
    replicas_left_out: int = 0
    """How many of its replicas a commit does not wait for."""
    notification_error: str = ""
    """Why it refuses to carry notifications."""


class StoreConfigError(Exception):
    """The store cannot be opened as configured, and waiting will not help."""


class Key(NamedTuple):
    shard: int
    name: str

    def __str__(self) -> str:
        return f"{{{self.shard}}}:{self.name}"

    @classmethod
    def parse(cls, text: str) -> "Key":
        shard, _, name = text.removeprefix("{").partition("}:")
        return cls(int(shard), name)


class Shape(Enum):
    DOCUMENT = auto()
    INDEX = auto()


Content = Mapping[str, bytes] | Sequence[str]
"""A document's fields, or an index's members."""


def time_if_known(now: "WallClock") -> int:
    """0 if the store has never been reached, and so has not told the time."""
    try:
        return now()
    except StoreUnavailableError:
        return 0


def shard_of(identifier: str) -> int:
    return crc32(identifier.encode()) % len(SHARDS)


def after_all_with(prefix: str) -> str:
    """A text that sorts after every name that starts with a prefix."""
    return prefix[:-1] + chr(ord(prefix[-1]) + 1)


def sortable(milliseconds: int) -> str:
    return f"{milliseconds:014d}"


def dated(milliseconds: int, subject: str) -> str:
    """An index member that sorts by time."""
    return f"{milliseconds:014d}:{subject}"


def subject_of(member: str) -> str:
    return member.partition(":")[2]


class Verb(IntEnum):
    """Redis's commit script knows these by their numbers."""

    EXPECT = 1
    EXPECT_ABSENT = 2
    PUT = 3
    UNSET = 4
    DROP = 5
    DROP_IF_UNUSED = 6
    ADD = 7
    REMOVE = 8
    NOTIFY = 9
    STAMP = 10
    UNSTAMP = 11


class Step(NamedTuple):
    verb: Verb
    key: Key
    name: str = ""
    value: bytes = b""
    others: Sequence[Key] = ()


class GameRow(NamedTuple):
    """An ended table, as a row of the SQL table `games`. docs/postgresql.md has the columns."""

    id: str
    game: str
    create_time: datetime
    end_time: datetime
    end_reason: str
    moves: int
    player_ids: list[str | None]
    bots: list[str | None]
    winning_seats: list[int]
    winner_ids: list[str]
    labels: dict[str, str]


class Transaction:
    """A compare-and-swap: if every expectation holds, all the writes happen, and else none."""

    def __init__(self, shard: int, *, even_if_full: bool = False) -> None:
        self.shard = shard
        self.even_if_full = even_if_full
        """Set on the small writes that have to come before a deletion."""
        self.expectations: list[Step] = []
        self.writes: list[Step] = []
        self.game_rows: dict[str, GameRow | None] = {}
        """Rows to write, or with None to delete, by id. Only PostgreSQL keeps them."""

    def expect(self, document: Key, field: str, value: bytes | None) -> None:
        """Require a field to hold a value or, with None, to be absent."""
        verb = Verb.EXPECT_ABSENT if value is None else Verb.EXPECT
        self.expectations.append(Step(verb, self._own(document), field, value or b""))

    def put(self, document: Key, field: str, value: bytes) -> None:
        self.writes.append(Step(Verb.PUT, self._own(document), field, value))

    def unset(self, document: Key, field: str) -> None:
        self.writes.append(Step(Verb.UNSET, self._own(document), field))

    def drop(self, key: Key) -> None:
        self.writes.append(Step(Verb.DROP, self._own(key)))

    def drop_if_unused(self, document: Key, users: Key) -> None:
        """Drop a document if the index of its users is empty by this point."""
        self.writes.append(
            Step(Verb.DROP_IF_UNUSED, self._own(document), others=[self._own(users)])
        )

    def add(self, index: Key, member: str) -> None:
        self.writes.append(Step(Verb.ADD, self._own(index), member))

    def remove(self, index: Key, member: str) -> None:
        self.writes.append(Step(Verb.REMOVE, self._own(index), member))

    def notify(self, key: Key, note: bytes) -> None:
        """Wake the key's listeners. Delivery is not promised."""
        self.writes.append(Step(Verb.NOTIFY, self._own(key), value=note))

    def stamp(self, positions: Key, subject: str, at_least: int, indexes: Sequence[Key]) -> None:
        """Give a subject the next position in a sequence, so that positions follow commit order.

        The document has each subject's position, as 17 digits, under its name. `last` is the
        latest, and `epoch` differs each time that the document is made. In each index, which
        must be in the same shard, "<position>:<subject>" replaces the subject's old member.
        Only a live store can do this.
        """
        key = self._own(positions)
        self.writes.append(Step(Verb.STAMP, key, subject, b"%017d" % at_least, indexes))

    def unstamp(self, index: Key) -> None:
        """After `stamp`, remove the subject's old member from one more index."""
        self.writes.append(Step(Verb.UNSTAMP, self._own(index)))

    def _own(self, key: Key) -> Key:
        if key.shard != self.shard:
            raise ValueError(f"{key} is outside shard {self.shard}")
        return key


Listener = Callable[[bytes], None]

WallClock = Callable[[], int]
"""Gives milliseconds since the Unix epoch. Tests put their own in."""


class Store(ABC):
    """The storage port: what is needed of the store that keeps what lasts.

    Each coroutine may raise StoreUnavailableError, and is safe to cancel.
    """

    description: str
    """What and where the store is, with no password."""

    @abstractmethod
    async def read(self, document: Key, *fields: str) -> Sequence[bytes | None]:
        """Read one or more fields, all at the same instant."""

    async def read_each(
        self, documents: Sequence[Key], *fields: str
    ) -> Sequence[Sequence[bytes | None]]:
        """Read the same fields of several documents."""
        return await asyncio.gather(*(self.read(document, *fields) for document in documents))

    @abstractmethod
    async def read_all(self, document: Key) -> Mapping[str, bytes]:
        """Read every field at the same instant, in no set order. For documents of moderate size."""

    @abstractmethod
    async def members(
        self, index: Key, *, after: str = "", before: str = "", limit: int
    ) -> Sequence[str]:
        """Read an index in order, strictly between the bounds that are given."""

    async def merged_members(self, name: str, *, after: str, limit: int) -> Sequence[str]:
        """Read every shard's index of one name, in order, as if they were one."""
        by_shard = await asyncio.gather(
            *(self.members(Key(shard, name), after=after, limit=limit) for shard in SHARDS)
        )
        return list(islice(merge(*by_shard), limit))

    async def all_members(self, index: Key) -> list[str]:
        """Read a whole index, a page at a time."""
        members: list[str] = []
        while True:
            after = members[-1] if members else ""
            page = await self.members(index, after=after, limit=_MEMBERS_READ_AT_ONCE)
            members += page
            if len(page) < _MEMBERS_READ_AT_ONCE:
                return members

    @abstractmethod
    async def count(self, index: Key) -> int: ...

    @abstractmethod
    async def read_together(self, keys: Mapping[Key, Shape]) -> Sequence[Content]:
        """Read the whole of several keys of one shard, all at the same instant."""

    @abstractmethod
    def walk(self, shape: Shape, prefix: str = "") -> AsyncIterator[Key]:
        """Yield each key of a shape whose name has a prefix, once and in no set order.

        A key that comes or goes meanwhile may be missed. The prefix must hold no wildcard.
        """

    @abstractmethod
    async def commit(self, transaction: Transaction) -> bool:
        """Carry a transaction out, or return False if an expectation does not hold.

        Once this returns True, no failover can lose the writes or the expected values.
        """

    async def confirm(self, document: Key, field: str, value: bytes | None) -> bool:
        """Return True once no failover can lose a field's value, or False if it has changed.

        A read can see a write that has not been replicated yet. Confirm what was read before
        telling a caller that their change has already been made.
        """
        transaction = Transaction(document.shard)
        transaction.expect(document, field, value)
        return await self.commit(transaction)

    @abstractmethod
    async def status(self) -> StoreStatus:
        """Report on the store as it was within the last second or so. This does not raise."""

    @abstractmethod
    async def close(self) -> None: ...


class LiveStore(Store):
    """What is needed of the store that keeps live tables. Redis and SQLite can be one."""

    @abstractmethod
    def listen(self, key: Key, listener: Listener) -> None:
        """Set a key's one listener. It gets an empty note when others may have been missed."""

    @abstractmethod
    def stop_listening(self, key: Key) -> None: ...

    @abstractmethod
    def now(self) -> int:
        """The time on the store's clock, which all replicas share, in ms since the Unix epoch.

        Raises StoreUnavailableError if the store has never answered.
        """

    @abstractmethod
    async def has_room(self, shard: int) -> bool:
        """Whether a shard can take a new table and still let those in progress finish."""
