"""An ended table's log and receipts, compressed into one value.

Every state is kept, so reading an old game never runs rules that may have been corrected since.
Successive states differ little, so they compress to a few dozen bytes each.
"""

import lzma
from collections.abc import Iterable, Mapping
from itertools import accumulate

from rulekeeper.storage.v1.tables_pb2 import LogColumns, LogEntry, Moment, Receipt

_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "pb": 0, "dict_size": 1 << 18}]
"""Protobuf's bytes have no alignment, and a small dictionary keeps the encoder's memory small."""
_COUNTERS = ("update_time", "service_ms", "move_count")
"""The fields of a Moment that are stored as differences."""
_KEY_BYTES = 12


def compact(entries: Iterable[bytes], receipts: Mapping[str, Receipt]) -> bytes:
    """`entries` are the encoded versions, from the first. `receipts` are by idempotency key."""
    columns, previous = LogColumns(), Moment()
    for entry in map(LogEntry.FromString, entries):
        moment = entry.moment
        columns.states.append(moment.state)
        news = columns.news.add(events=entry.events)
        if entry.HasField("move"):
            news.move.CopyFrom(entry.move)
        columns.nonces.append(moment.nonce)
        columns.nonce_breaks.append(entry.previous_nonce ^ previous.nonce)
        for name in _COUNTERS:
            step = getattr(moment, name) - getattr(previous, name)
            getattr(columns, f"{name}_steps").append(step)
        previous = moment

        rest = columns.entries.add()
        rest.CopyFrom(entry)
        for name in ("previous_nonce", "events", "move"):
            rest.ClearField(name)
        for name in ("version", "state", "nonce", *_COUNTERS):
            rest.moment.ClearField(name)

    for key, receipt in sorted(receipts.items(), key=lambda item: item[1].version):
        columns.receipt_hashes.append(bytes.fromhex(key) + receipt.fingerprint)
        columns.receipts.append(receipt)
        columns.receipts[-1].ClearField("fingerprint")
    encoded = columns.SerializeToString(deterministic=True)
    return lzma.compress(encoded, check=lzma.CHECK_CRC32, filters=_FILTERS)


class CompactedLog:
    """Reads what `compact` wrote. An entry is put together only when it is asked for."""

    def __init__(self, stored: bytes) -> None:
        encoded = lzma.decompress(stored)
        self.size = len(encoded)
        self._columns = columns = LogColumns.FromString(encoded)
        self._counters = {
            name: list(accumulate(getattr(columns, f"{name}_steps"))) for name in _COUNTERS
        }
        self._receipt_places = {
            hashes[:_KEY_BYTES].hex(): place for place, hashes in enumerate(columns.receipt_hashes)
        }

    def __len__(self) -> int:
        return len(self._columns.entries)

    def entry(self, version: int) -> LogEntry:
        columns, place, entry = self._columns, version - 1, LogEntry()
        entry.CopyFrom(columns.entries[place])
        entry.MergeFrom(columns.news[place])
        nonce_before = columns.nonces[place - 1] if place else 0
        entry.previous_nonce = columns.nonce_breaks[place] ^ nonce_before
        entry.moment.version = version
        entry.moment.nonce = columns.nonces[place]
        entry.moment.state.CopyFrom(columns.states[place])
        for name, values in self._counters.items():
            setattr(entry.moment, name, values[place])
        return entry

    def receipt(self, idempotency_key: str) -> Receipt | None:
        place = self._receipt_places.get(idempotency_key)
        if place is None:
            return None
        receipt = Receipt(fingerprint=self._columns.receipt_hashes[place][_KEY_BYTES:])
        receipt.MergeFrom(self._columns.receipts[place])
        return receipt

    def receipts(self) -> dict[str, Receipt]:
        return {key: receipt for key in self._receipt_places if (receipt := self.receipt(key))}
