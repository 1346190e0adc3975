"""Writes the files that a teacher would."""

import pytest

from harness.spreadsheets import as_csv
from rulekeeper.engine.packs.faults import PackError
from rulekeeper.engine.packs.reading import read_pack
from rulekeeper.games.injawara.game import Injawara

HEADINGS = ["mdg", "question", "right", "wrong 1", "wrong 2", "wrong 3", "explanation", "source"]
HEADING = 'game = "injawara"\nid = "class"\ntitle = "Our class"\n'
TEACHERS_PACK = HEADING + 'based_on = "six-continents"\nspreadsheet = "questions.csv"\n'


def rows_of_questions(flavour="plain"):
    return [
        [
            str(mdg),
            f"Question {n}, {flavour}?",
            "Yes",
            "No",
            "Both",
            "Neither",
            "Because.",
            "A book",
        ]
        for mdg in range(1, 9)
        for n in (1, 2)
    ]


def read_teachers_pack(folder, sheet=None, toml=TEACHERS_PACK):
    if sheet is not None:
        content = sheet if isinstance(sheet, bytes) else as_csv(sheet).encode()
        (folder / "questions.csv").write_bytes(content)
    (folder / "class.toml").write_text(toml, encoding="utf-8")
    return read_pack(folder / "class.toml", {"injawara": Injawara.pack_format})


def faults_of(folder, sheet=None, toml=TEACHERS_PACK):
    with pytest.raises(PackError) as caught:
        read_teachers_pack(folder, sheet, toml)
    return [f"{fault.place}: {fault.message}" for fault in caught.value.faults]


def packs_with_each_option_right(folder):
    """Four packs that differ only in which of each question's options is the right one."""
    for turn in range(4):
        rows = [[*r[:2], *r[2 + turn : 6], *r[2 : 2 + turn], *r[6:]] for r in rows_of_questions()]
        yield read_teachers_pack(folder, [HEADINGS, *rows])
