import pytest

from rulekeeper.engine.packs.decoding import MAX_FILE_BYTES, decode
from rulekeeper.textfiles.text import evident_encoding, lines_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_marked_file_gives_the_same_lines_however_it_was_saved(encoding, end):
    content = f"\ufeffone{end}{end}二\x1a".encode(encoding)
    assert lines_of(content.decode(evident_encoding(content))) == ["one", "", "二"]


def test_a_file_with_no_mark_is_left_to_its_reader():
    assert evident_encoding("café".encode()) is None


def test_the_largest_pack_of_bare_carriage_returns_is_read():
    assert decode(b"\r" * MAX_FILE_BYTES, "pack.toml") == "\n" * MAX_FILE_BYTES
