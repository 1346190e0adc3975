"""Random draws that are the same on every machine and every Python version.

Draw number n is BLAKE2b of n under the game's key. Stored games depend on every
detail of this module, down to the order in which `shuffled` swaps.
"""

import os
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Self, TypeVar

T = TypeVar("T")

KEY_BYTES = 16


class Random:
    """A counter-based random generator: its whole state is a key and a count of draws."""

    __slots__ = ("draws", "key")

    def __init__(self, key: bytes, draws: int = 0) -> None:
        self.key = key
        self.draws = draws

    @classmethod
    def seeded(cls, seed: int | None) -> Self:
        """Start from a 64-bit seed or, without one, from the operating system's randomness."""
        if seed is None:
            return cls(os.urandom(KEY_BYTES))
        return cls(blake2b(seed.to_bytes(8, "big"), digest_size=KEY_BYTES).digest())

    def below(self, bound: int) -> int:
        """Draw from 0 to bound - 1. With 128 bits a draw, the remainder's bias is negligible."""
        digest = blake2b(self.draws.to_bytes(8, "big"), key=self.key, digest_size=16).digest()
        self.draws += 1
        return int.from_bytes(digest, "big") % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        deck = list(items)
        for last in range(len(deck) - 1, 0, -1):
            other = self.below(last + 1)
            deck[last], deck[other] = deck[other], deck[last]
        return deck

    def fork(self) -> "Random":
        """Draw an independent generator."""
        return Random(self.below(1 << 8 * KEY_BYTES).to_bytes(KEY_BYTES, "big"))
