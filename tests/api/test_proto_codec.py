import pytest

from rulekeeper.api.proto_codec import field_encoder
from rulekeeper.v1.tables_pb2 import Table


@pytest.mark.parametrize("length", [1, 127, 128, 2047, 2048, 16383, 16384, 1 << 21])
def test_a_framed_field_is_what_protobuf_itself_would_write(length):
    text = "x" * length
    assert field_encoder(Table, "etag")(text.encode()) == Table(etag=text).SerializeToString()


def test_a_field_with_a_long_number_and_an_empty_message():
    assert (
        field_encoder(Table, "minimum_reputation")(b"")
        == Table(minimum_reputation={}).SerializeToString()
    )
