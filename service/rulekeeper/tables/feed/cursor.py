"""A reader's place in the change feed."""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, field
from typing import Self
from zlib import crc32

from rulekeeper.store.interface import SHARDS
from rulekeeper.tables import reasons

LIFETIME_DAYS = 7
HOUR_MS = 3_600_000
LIFETIME_MS = LIFETIME_DAYS * 24 * HOUR_MS + HOUR_MS
"""The extra hour makes up for the rounding of `complete_time`."""

_LAYOUT = struct.Struct(f">QQ{len(SHARDS)}I{len(SHARDS)}Q")
_CHECKSUM_BYTES = 4


@dataclass
class Cursor:
    """A position in each shard. Times are in milliseconds."""

    start_time: int
    """When the reader began, with no cursor."""
    complete_time: int
    """Every change before this has been read, or else came before `start_time`."""
    epochs: list[int] = field(default_factory=lambda: [0] * len(SHARDS))
    positions: list[int] = field(default_factory=lambda: [0] * len(SHARDS))

    @classmethod
    def parse(cls, text: str, player_id: str, now: int) -> Self:
        """No text is the beginning. A cursor works only for the feed that it came from."""
        if not text:
            return cls(now, now)
        try:
            data = urlsafe_b64decode(text[: 2 * _LAYOUT.size] + "==")
            start_time, complete_time, *numbers = _LAYOUT.unpack(data[_CHECKSUM_BYTES:])
        except (ValueError, struct.error):
            raise reasons.BAD_CURSOR() from None
        if data[:_CHECKSUM_BYTES] != _checksum(data[_CHECKSUM_BYTES:], player_id):
            raise reasons.BAD_CURSOR()
        return cls(start_time, complete_time, numbers[: len(SHARDS)], numbers[len(SHARDS) :])

    def text(self, player_id: str) -> str:
        data = _LAYOUT.pack(self.start_time, self.complete_time, *self.epochs, *self.positions)
        return urlsafe_b64encode(_checksum(data, player_id) + data).decode().rstrip("=")

    def require_recent(self, now: int) -> None:
        if now - self.complete_time > LIFETIME_MS:
            raise reasons.CURSOR_EXPIRED(days=LIFETIME_DAYS)

    def note_complete(self, time: int) -> None:
        """It is rounded, so that polling a quiet feed gives the same cursor."""
        self.complete_time = max(self.complete_time, time - time % HOUR_MS)

    def follow_epoch(self, shard: int, stored_epoch: bytes | None) -> None:
        """A shard that was wiped or restored has a new epoch, and is read from its beginning."""
        epoch = crc32(stored_epoch or b"")
        if epoch != self.epochs[shard]:
            self.epochs[shard], self.positions[shard] = epoch, 0


def _checksum(data: bytes, player_id: str) -> bytes:
    return crc32(data + player_id.encode()).to_bytes(_CHECKSUM_BYTES)
