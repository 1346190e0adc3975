"""An ended table's log and receipts, compressed into one value.

Every state is kept, so reading an old game never runs rules that may have been corrected since.
Successive states differ little, so they compress to a few dozen bytes each.
"""

import lzma
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate

from rulekeeper.storage.v1.tables_pb2 import LogColumns, LogEntry, Moment, Receipt

_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "lc": 1, "pb": 0, "dict_size": 1 << 18}]
"""A raw stream has no header, so these are part of the stored format."""
_SHORT_LOG_BYTES = 1 << 14
_QUICK_FILTERS = [{**_FILTERS[0], "preset": 1, "dict_size": _SHORT_LOG_BYTES}]
"""The same format. A short log takes about 50 bytes more, and an eighth of the time."""
_COUNTERS = ("update_time", "service_ms", "move_count")
"""The fields of a Moment that are stored as differences."""


def compact(entries: Iterable[bytes], receipts: Mapping[str, Receipt]) -> bytes:
    """`entries` are the encoded versions, from the first. `receipts` are by idempotency key."""
    columns, previous = LogColumns(), Moment()
    for entry in map(LogEntry.FromString, entries):
        _count_back(entry)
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

    version_before = 0
    for key, receipt in sorted(receipts.items(), key=lambda item: item[1].version):
        columns.receipt_keys.append(_shortened(key))
        columns.receipt_fingerprints.append(int.from_bytes(receipt.fingerprint))
        step, version_before = receipt.version - version_before, receipt.version
        columns.receipts.add(version=step, seat=receipt.seat, salt=receipt.salt)
    encoded = columns.SerializeToString(deterministic=True)
    filters = _QUICK_FILTERS if len(encoded) <= _SHORT_LOG_BYTES else _FILTERS
    return lzma.compress(encoded, lzma.FORMAT_RAW, filters=filters)


class CompactedLog:
    """Reads what `compact` wrote. An entry is put together only when it is asked for."""

    def __init__(self, stored: bytes) -> None:
        encoded = lzma.decompress(stored, lzma.FORMAT_RAW, filters=_FILTERS)
        self.size = 30_000 + 3 * len(encoded)
        """About how many bytes it takes in memory."""
        self._columns = columns = LogColumns.FromString(encoded)
        self._counters = {
            name: list(accumulate(getattr(columns, f"{name}_steps"))) for name in _COUNTERS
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
        _count_back(entry)
        return entry

    def receipt(self, idempotency_key: str) -> Receipt | None:
        keys, wanted = self._columns.receipt_keys[:], _shortened(idempotency_key)
        return self.receipts[keys.index(wanted)] if wanted in keys else None

    def receipts_by_key(self) -> dict[str, Receipt]:
        """The keys are shortened, as `compact` would shorten them."""
        keys = (f"{key:016x}" for key in self._columns.receipt_keys)
        return dict(zip(keys, self.receipts, strict=True))

    @cached_property
    def receipts(self) -> list[Receipt]:
        rest, fingerprints = self._columns.receipts, self._columns.receipt_fingerprints
        versions = accumulate(each.version for each in rest)
        return [
            Receipt(fingerprint=hashed.to_bytes(8), version=version, seat=each.seat, salt=each.salt)
            for each, hashed, version in zip(rest, fingerprints, versions, strict=True)
        ]


def _count_back(entry: LogEntry) -> None:
    """Turn numbers that keep growing into ones that repeat. Doing it again turns them back."""
    moment = entry.moment
    moment.decision_version = moment.version - moment.decision_version
    for seat, version in list(moment.undo_versions.items()):
        moment.undo_versions[seat] = moment.version - version
    for event in entry.events:
        event.move_index = moment.move_count - event.move_index


def _shortened(idempotency_key: str) -> int:
    return int(idempotency_key[:16], 16)
