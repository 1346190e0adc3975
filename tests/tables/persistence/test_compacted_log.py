from hypothesis import given, settings
from hypothesis import strategies as st

from rulekeeper.storage.v1.tables_pb2 import LogEntry, Receipt
from rulekeeper.tables.persistence.compacted_log import CompactedLog, compact

NONCES, TIMES = st.integers(0, 2**64 - 1), st.integers(0, 2**62)
HASHES = st.binary(min_size=8, max_size=8)
ENTRIES = st.builds(
    LogEntry,
    moment=st.fixed_dictionaries(
        {
            "nonce": NONCES,
            "update_time": TIMES,
            "service_ms": TIMES,
            "move_count": st.integers(0, 999),
            "state": st.fixed_dictionaries({"game": st.text(max_size=3)}),
            "decision_version": st.integers(0, 9),
            "undo_versions": st.dictionaries(st.integers(1, 3), st.integers(0, 9)),
            "late": st.lists(st.integers(1, 9), max_size=2),
        }
    ),
    previous_nonce=NONCES,
    events=st.lists(
        st.fixed_dictionaries({"key": st.text(max_size=3), "move_index": st.integers(0, 9)}),
        max_size=2,
    ),
    move=st.none() | st.fixed_dictionaries({"seat": st.integers(0, 2)}),
    concealed=st.booleans(),
)
RECEIPTS = st.dictionaries(
    HASHES.map(lambda start: start.hex() + "ab" * 4),
    st.builds(Receipt, fingerprint=HASHES, version=st.integers(0, 9), salt=st.binary()),
    max_size=3,
)


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.lists(ENTRIES, min_size=1, max_size=5), RECEIPTS)
def test_any_log_comes_back_exactly(entries, receipts):
    for version, entry in enumerate(entries, 1):
        entry.moment.version = version

    log = CompactedLog(compact([entry.SerializeToString() for entry in entries], receipts))

    assert [log.entry(version) for version in range(1, len(log) + 1)] == entries
    assert {key: log.receipt(key) for key in receipts} == receipts
    assert log.receipt("0123456789abcdef" + "ab" * 4) is None


def test_a_compacted_receipt_leaves_no_field_out():
    assert set(Receipt.DESCRIPTOR.fields_by_name) == {"fingerprint", "version", "seat", "salt"}
