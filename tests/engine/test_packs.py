"""The pack reader, through a format that belongs to no game."""

import tomllib
from pathlib import Path
from typing import Annotated

import pytest
from google.protobuf.struct_pb2 import Struct
from pydantic import Field

from rulekeeper.engine.packs.decoding import MAX_FILE_BYTES
from rulekeeper.engine.packs.faults import PackError
from rulekeeper.engine.packs.pack import PackFormat
from rulekeeper.engine.packs.reading import pack_files, read_pack, read_packs
from rulekeeper.engine.packs.schema import Id, Text, TomlTable
from rulekeeper.textfiles.toml_lines import Lines

SOUND = '''\
game = "toy"
id = "plain"
title = { en = "Café", ja = "パック" }

[[cards]]
id = "ace"
cost = 1
answer = """
Two
lines"""
'''


class Card(TomlTable):
    id: Id
    cost: Annotated[int, Field(ge=0)]
    answer: Text


class Extras(TomlTable):
    notes: str = ""


class Toy(PackFormat):
    default_id = "plain"
    message_type = Struct

    def read(self, source):
        message = Struct()
        for path, card in source.entries(Card, "cards"):
            if card.id in message:
                source.fault([*path, "id"], "is used twice")
            message[card.id] = card.cost
            source.add_text(f"answer.{card.id}", card.answer, secret=True)
        if (extras := source.parse(Extras)) and extras.notes:
            notes = source.read_beside(["notes"], extras.notes)
            if notes == b"bad":
                source.fault_in(extras.notes, "row 1, column A", "is bad")
            message["notes"] = (notes or b"").decode()
        return message

    def compile(self, message):
        return dict(message)


FORMATS = {"toy": Toy()}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "packs").mkdir()
    monkeypatch.chdir(tmp_path / "packs")
    return Path()


@pytest.fixture
def read(folder):
    def read(content):
        file = folder / "p.toml"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_pack(file, FORMATS)

    return read


def faults(action, *arguments):
    with pytest.raises(PackError) as caught:
        action(*arguments)
    return str(caught.value).splitlines()


def test_a_pack_holds_its_components_and_texts(read):
    pack = read(SOUND)
    assert pack.components == {"ace": 1}
    assert pack.texts["toy.pack.plain.title"] == {"en": "Café", "ja": "パック"}
    assert pack.texts["toy.pack.plain.answer.ace"] == {"en": "Two\nlines"}
    assert pack.content.texts["answer.ace"].secret


@pytest.mark.parametrize(
    "saved",
    [
        SOUND.replace("\n", " \t\r\n").encode("utf-8-sig"),
        SOUND.replace("\n", "\r\n").encode("utf-16"),
        SOUND.encode("utf-16-be"),
        SOUND.encode("utf-32"),
        SOUND.replace("\n", "\r").encode(),
        SOUND.replace("é", "e\u0301").encode(),
        ("# A comment\n" + SOUND.replace(" = ", "=")).encode(),
    ],
    ids=["windows", "utf-16", "no mark", "utf-32", "cr", "decomposed", "layout"],
)
def test_how_a_pack_was_saved_does_not_change_its_digest(read, saved):
    assert read(saved).digest == read(SOUND).digest


@pytest.mark.parametrize(("old", "new"), [("cost = 1", "cost = 2"), ("Two", "Three")])
def test_a_changed_number_or_text_changes_the_digest(read, old, new):
    assert read(SOUND.replace(old, new)).digest != read(SOUND).digest


def test_every_fault_is_reported_with_its_line_and_key(read):
    more = """
[[cards]]
id = "ace"
cost = 2
answer = "Again"

[[cards]]
id = "Big One"
cots = 3
answer = ""

[[crads]]
"""
    assert faults(read, SOUND + more) == [
        "p.toml:13: cards[2].id: is used twice",
        "p.toml:17: cards[3].cost: is missing",
        "p.toml:18: cards[3].id: must be up to 32 lower-case letters, digits and hyphens,"
        " starting with a letter (found 'Big One')",
        "p.toml:19: cards[3].cots: is not a known key; did you mean “cost”?",
        "p.toml:20: cards[3].answer: must be text that is not empty (found '')",
        "p.toml:22: crads: is not a known key; did you mean “cards”?",
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (SOUND.replace('"ace"', "“ace”"), "p.toml:6: column 6: is not valid TOML"),
        (SOUND.replace('"ace"', "“ace”"), "straight quotes"),
        (SOUND.replace("é", "e").encode("shift-jis"), "p.toml:3: is not valid UTF-8"),
        (SOUND.replace("toy", "chess"), "p.toml:1: game: must be a game that has packs: toy"),
        ("", "p.toml: game: is missing"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * (MAX_FILE_BYTES + 1), "larger than the limit"),
        ('"\\u001b[2J" = 1\n' + SOUND, "p.toml:1: \\x1b[2J: is not a known key"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_is_told_why(read, content, expected):
    assert expected in faults(read, content)[0]


def test_a_file_beside_the_pack_is_part_of_it_and_has_faults_of_its_own(read, folder):
    (folder / "n.csv").write_text("good")
    assert read('notes = "n.csv"\n' + SOUND).components["notes"] == "good"
    (folder / "n.csv").write_text("bad")
    assert faults(read, 'notes = "n.csv"\n' + SOUND) == ["n.csv: row 1, column A: is bad"]


@pytest.mark.parametrize("name", ["../outside.csv", "link.csv"])
def test_a_pack_cannot_read_outside_its_folder(read, folder, name):
    (folder / "../outside.csv").write_text("private")
    (folder / "link.csv").symlink_to("../outside.csv")
    assert faults(read, f'notes = "{name}"\n' + SOUND) == [
        f"p.toml:1: notes: “{name}” is outside the pack's folder"
    ]


def test_different_packs_may_not_share_an_id_but_copies_may(folder):
    (folder / "more").mkdir()
    (folder / ".hidden.toml").write_text("not a pack")
    for name in ("a.toml", "more/b.TOML"):
        (folder / name).write_text(SOUND, "utf-8")
    assert len(read_packs(pack_files(folder), FORMATS)) == 1

    (folder / "more/b.TOML").write_text(SOUND.replace("Two", "Three"), "utf-8")
    assert faults(read_packs, pack_files(folder), FORMATS) == [
        "more/b.TOML:2: id: “plain” is the id of a different pack, in a.toml"
    ]


def test_a_missing_folder_is_a_fault(folder):
    assert faults(pack_files, folder / "nowhere")[0].startswith("nowhere: cannot be read")


def test_lines_are_found_through_every_form_of_toml():
    text = """\
a."b.c" = '''
[[not.a.table]]''' # = [
list = [
  1, # one
  { x = "}", y = [2,
    3] },
]
[[t]]
[[t.u]]
[[t]]
[[t.u]]
[[t.u]]
v = "\\""
[t.w]
"""
    assert tomllib.loads(text)
    expected = {
        ("a", "b.c"): 1,
        ("list", 0): 4,
        ("list", 1, "y", 1): 6,
        ("t", 1, "u", 1, "v"): 13,
        ("t", 1, "u", 0, "missing"): 11,
        ("t", 1, "w"): 14,
        ("missing",): 0,
    }
    assert {path: Lines(text).line_of(path) for path in expected} == expected
