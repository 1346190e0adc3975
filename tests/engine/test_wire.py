import pytest

from rulekeeper.engine.wire import framer
from rulekeeper.v1.tables_pb2 import Table


@pytest.mark.parametrize("length", [1, 127, 128, 2047, 2048, 16383, 16384, 1 << 21])
def test_a_framed_field_is_what_protobuf_itself_would_write(length):
    text = "x" * length
    assert framer(Table, "etag")(text.encode()) == Table(etag=text).SerializeToString()


def test_a_field_with_a_long_number_and_an_empty_message():
    assert (
        framer(Table, "minimum_reputation")(b"") == Table(minimum_reputation={}).SerializeToString()
    )
