"""A cache that is bounded by bytes."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

KeyT = TypeVar("KeyT", bound=Hashable)
ValueT = TypeVar("ValueT")

_ENTRY_BYTES = 300
"""What an entry takes besides its value: a small key, and its place in two dicts."""


class SizedCache(Generic[KeyT, ValueT]):
    """Evicts what was put in longest ago (FIFO), so that a read is only a dict's. Thread-safe.

    A move uses several caches, and each of cachetools's would add about 2% to its cost.
    """

    def __init__(self, max_bytes: int) -> None:
        self.bytes = 0
        self._max_bytes = max_bytes
        self._values: dict[KeyT, ValueT] = {}
        self._sizes: OrderedDict[KeyT, int] = OrderedDict()
        self._lock = Lock()
        self.get: Callable[[KeyT], ValueT | None] = self._values.get

    def __len__(self) -> int:
        return len(self._values)

    def put(self, key: KeyT, value: ValueT, size: int) -> ValueT:
        """Return the value. `size` is about how many bytes it keeps alive."""
        size += _ENTRY_BYTES
        if size > self._max_bytes:
            self.pop(key)
            return value
        with self._lock:
            self.bytes += size - self._sizes.pop(key, 0)
            self._values[key], self._sizes[key] = value, size
            while self.bytes > self._max_bytes:
                oldest, freed = self._sizes.popitem(last=False)
                del self._values[oldest]
                self.bytes -= freed
        return value

    def pop(self, key: KeyT) -> ValueT | None:
        with self._lock:
            self.bytes -= self._sizes.pop(key, 0)
            return self._values.pop(key, None)

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
            self._sizes.clear()
            self.bytes = 0
