import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.spreadsheets import as_csv
from rulekeeper.textfiles.spreadsheets.encodings import decode, encoding_named
from rulekeeper.textfiles.spreadsheets.faults import SheetError, cell_place
from rulekeeper.textfiles.spreadsheets.rows import split_rows
from rulekeeper.textfiles.spreadsheets.sheet import Layout, Sheet

HEADINGS = ("name", "colour")
LAYOUT = Layout(lambda heading: heading if heading in HEADINGS else None, HEADINGS, max_rows=5)


def faults_in(content):
    try:
        faults = Sheet(content if isinstance(content, bytes) else content.encode(), LAYOUT).faults
    except SheetError as error:
        faults = [error.fault]
    return [f"{place}: {message}" for place, message in faults]


@pytest.mark.parametrize(
    "text",
    [
        "café",
        "It’s the world’s",
        "The UN’s report",
        "“Aid” – £5 or 4 €…",
        "São Tomé and Príncipe",
        "Côte d’Ivoire",
        "Größe, Übung, „Maß“",
        "¿Cuántos años?",
        "educação, l’été, Éthiopie",
        "CO² at 2°C, ½",
        "1990–2015",
        "élève",
    ],
)
def test_windows_1252_is_recognised(text):
    assert decode(f"a,{text}\n".encode("cp1252")) == (f"a,{text}\n", "windows-1252")


@pytest.mark.parametrize(
    "text",
    [
        "はい",
        "アジア",
        "東京",
        "貧困",
        "MDG1の目標",
        "表示能力",
        "It’s “aid”",
        "①と㈱",
        "ｱｼﾞｱの国です",
    ],
)
def test_shift_jis_is_recognised(text):
    assert decode(f"a,{text}\n".encode("cp932")) == (f"a,{text}\n", "shift-jis")


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("日", "cp932"),
        ("бедность", "cp1251"),
        ("Wałęsa", "cp1250"),
        ("It’s a café", "mac_roman"),
        ("The UN’s report", "mac_roman"),
        ("貧困とは何ですか", "euc_jp"),
        ("贫困是什么", "gbk"),
        ("빈곤이란", "euc_kr"),
    ],
)
def test_an_unclear_encoding_is_never_guessed_and_can_be_named(text, codec):
    content = f"a,b\nc,{text}\n".encode(codec)
    with pytest.raises(SheetError, match=r"line 2 reads .* save it as “CSV UTF-8”, or name"):
        decode(content)
    assert text in decode(content, encoding_named(codec)).text


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_named_encoding_does_not_garble_a_file_that_was_saved_again_as_unicode(codec):
    assert decode("café".encode(codec), "windows-1252").text == "café"


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.lists(st.text('ab ,;\t"\n'), min_size=1, max_size=4), max_size=4),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(rows, separator):
    text = as_csv(rows, delimiter=separator, lineterminator="\n")
    trimmed = [[cell.strip() for cell in row] for row in rows]
    expected = [(number, row) for number, row in enumerate(trimmed, 1) if any(row)]
    assert list(split_rows(text, separator)) == expected


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.binary(max_size=40))
def test_any_bytes_give_rows_or_faults(tail):
    assert all(fault.startswith((": ", "row ")) for fault in faults_in(b"name,colour\n" + tail))


def test_typed_quotes_and_spaces_are_read_as_meant():
    [record] = split_rows('"Aid" means help, "a, b" ,5" tall', ",")
    assert record.cells == ['"Aid" means help', "a, b", '5" tall']


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("", ": has no row of headings near its top. It needs: name, colour"),
        ("plum,red\nlime,green", ": has no row of headings"),
        (b"PK\x03\x04...", ": is a workbook, not a CSV file"),
        ("name,colour,Name", "row 1, column C: “Name” repeats the heading at row 1, column A"),
        ("name,colour,color", "row 1, column C: “color” is not a heading; did you mean “colour”?"),
        ('name,colour\n\nplum,"red\nlime,"green, too"', "row 3, column B: opens a quote"),
        ("name,colour\nplum, ripe,red", "row 2, column C: has no heading"),
        ("name,colour\nplum;red", "row 2, column A: is alone in its row"),
        ("name,colour\n" + "a,b\n" * 6, ": has more than the limit of 5 rows"),
        ("name,colour\na" + "," * 20_000, "row 2: has more than 16384 cells"),
        ("name,colour\nplum,cafÃ©", "row 2, column B (colour): looks like UTF-8 that was once"),
        ("name,colour\n1990???,red", "row 2, column A (name): has a run of question marks"),
        ("name,colour\nplum,r\0d", "row 2, column B (colour): holds a control character"),
        (
            "name,colour\n赤くて丸い,".encode() + b"caf\xe9",
            "row 2, column B (colour): has a character that",
        ),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_fault_names_its_place_and_its_cause(content, fault):
    [found] = faults_in(content)
    assert found.startswith(fault)


def test_columns_are_lettered_as_in_a_spreadsheet():
    letters = [cell_place(1, column).split()[-1] for column in (0, 25, 26, 701, 702)]
    assert letters == ["A", "Z", "AA", "ZZ", "AAA"]
