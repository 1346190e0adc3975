"""Question sheets in our layout and in other programs'."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from harness.spreadsheets import as_csv, as_xlsx
from rulekeeper.conformance import check_game
from rulekeeper.engine.packs.faults import PackError
from rulekeeper.engine.packs.reading import pack_from, sheet_source
from rulekeeper.engine.registry import Registry
from rulekeeper.engine.turn import make_event
from rulekeeper.games.injawara.game import Injawara
from tests.games.injawara.packs import (
    HEADINGS,
    TEACHERS_PACK,
    read_teachers_pack,
    rows_of_questions,
)
from tests.support.playing import installed

FORMATS = {"injawara": Injawara.pack_format}
WET = ("Wet?", "Rain", ["Sand", "Dust", "Ash"])
OPTIONS = "question,option 1,option 2,option 3,option 4,answer\n"


def read(content):
    content = content.encode() if isinstance(content, str) else content
    source = sheet_source(Path("quiz"), "injawara", FORMATS, {"quiz": content})
    with suppress(PackError):
        pack_from(source, FORMATS)
    return source


def questions_in(content):
    source = read(content)
    assert source.faults == []
    return [(each.question, each.right, list(each.wrong)) for each in source.questions]


def said(faults):
    return [f"{fault.place}: {fault.message}" for fault in faults]


RIGHT_FIRST = [
    "Question|Correct Answer|Incorrect Answer 1|Incorrect Answer 2 (Optional)|Incorrect 3 (opt)",
    "question|correct_answer|incorrect_answer_0|incorrect_answer_1|incorrect_answer_2",
    "question|correct_answer|incorrect_answers/0|incorrect_answers/1|incorrect_answers/2",
    "question|correctAnswer|incorrectAnswers[0]|incorrectAnswers[1]|incorrectAnswers[2]",
    "question|right|wrong||",
    "question|right|Wrong answers||",
    "question|right|wrong|wrong|wrong",
    "Question:|Answer*|Distractor A|Distractor B|Distractor C",
    "Prompt|Key|First wrong answer|2nd wrong answer|Wrong answer #3",
    "Question|Correct Answer|Answer 2|Answer 3|Answer 4",
    "Question (MCQ)|Answer (correct)|Answer (wrong)|Answer 3 (wrong)|Answer 4 (incorrect)",
    "Question|Answer 1 (correct)|Answer 2|Answer 3|Answer 4",
    "Question|Right|Wrong 1|Option 3|Option 4",
    "問題文|正解|誤答1|誤答2|誤答3",
    "設問|答え|不正解①|不正解②|不正解③",
]
OPTIONS_FIRST = [
    "Question Text|Option 1|Option 2|Option 3|Option 4|Correct Answer",
    "question|option_a|option_b|option_c|option_d|correct_option",
    "Question|A|B|C|D|Answer",
    "Question|(A)|B)|C.|D|Answer No",
    "Question|Choice1|Choice2|Choice3|Choice4|Answer Key",
    "Question|Answer A|Answer B|Answer C|Answer D|Correct",
    "Question|Options||||Answer",
    "問題文|選択肢ア|選択肢イ|選択肢ウ|選択肢エ|正解番号",
]


@pytest.mark.parametrize("save", [lambda rows: as_csv(rows), as_xlsx], ids=["csv", "xlsx"])
def test_headings_are_recognised_in_either_layout(save):
    for headings in RIGHT_FIRST:
        rows = [headings.split("|"), ["Wet?", "Rain", "Sand", "Dust", "Ash"]]
        assert questions_in(save(rows)) == [WET], headings
    for headings in OPTIONS_FIRST:
        rows = [headings.split("|"), ["Wet?", "Sand", "Rain", "Dust", "Ash", 2]]
        assert questions_in(save(rows)) == [WET], headings


def test_the_right_option_is_named_by_number_letter_or_text():
    answers = ["2", "2.0", "B", "b)", "(b)", "Option 2", "option_b", "②", "Rain", "rain", "B. Rain"]
    sheet = OPTIONS + "".join(f"Wet? {answer},Sand,Rain,Dust,Ash,{answer}\n" for answer in answers)
    assert [right for _, right, _ in questions_in(sheet)] == ["Rain"] * len(answers)
    from_zero = "question,option_0,option_1,answer\nWet?,Sand,Rain,1\nDry?,Sand,Rain,a"
    assert [right for _, right, _ in questions_in(from_zero)] == ["Rain", "Sand"]


def test_other_rows_show_whether_a_number_is_a_place_or_a_text():
    sheet = OPTIONS + "1+2?,4,1,2,3,3\n"
    assert questions_in(sheet + "Wet?,Sand,Rain,Dust,Ash,2")[0][1] == "2"
    assert questions_in(sheet + "Wet?,Sand,Rain,Dust,Ash,Rain")[0][1] == "3"
    assert questions_in(sheet.replace("answer", "Correct answer(s)"))[0][1] == "2"
    assert "could mean option 3, or the text “3”" in said(read(sheet).faults)[0]


def test_kahoots_template():
    headings = ["", "Question - max 120 characters"]
    headings += [f"Answer {n} - max 75 characters" for n in (1, 2, 3, 4)]
    headings += ["Time limit (sec) – 5, 10, or 20", "Correct answer(s) - choose at least one"]
    row = [1, "Wet?", "Sand", "Rain", "Dust", "Ash", 20, 2]
    content = as_xlsx([[], ["", "Quiz template"], [], headings, row, [2], [3]])
    assert questions_in(content) == [WET]
    assert said(read(content).notes)[0].startswith("row 5, column G (Time limit (sec)")


def test_quizizzs_template():
    options = [f"Option {n}" for n in range(1, 6)]
    rows = [
        ["Question Text", "Question Type", *options, "Correct Answer", "Answer explanation"],
        ["Text of the question\n\n(required)", "The kind", *["An option"] * 5, "1-5", "Why"],
        ["Wet?", "Multiple Choice", "Sand", "Rain", "Dust", "Ash", "", "2", "It is water."],
    ]
    assert questions_in(as_xlsx(rows)) == [WET]
    assert read(as_xlsx(rows)).questions[0].explanation == "It is water."


def test_blookets_template():
    headings = ["Question #", "Question Text", "Answer 1", "Answer 2", "Answer 3\n(Optional)"]
    headings += ["Answer 4\n(Optional)", "Time Limit (sec)", "Correct Answer(s)\n(Answer # only)"]
    row = [1, "Wet?", "Sand", "Rain", "Dust", "Ash", 20, 2, "", ""]
    rows = [["Blooket\nTemplate", *[""] * 9], [*headings, "", ""], row, [2, *[""] * 9]]
    assert questions_in(as_csv(rows)) == [WET]


@pytest.mark.parametrize(
    "sheet",
    [
        "問,問題文,ア,イ,ウ,エ,回答,正答\n1,Wet?,Sand,Rain,Dust,Ash,ア,イ",
        "問題,問題文,正解,誤答1,誤答2,誤答3,間違い\n問1,Wet?,Rain,Sand,Dust,Ash,12人",
        "Key,Q,Question Text,A,B,C,D,Correct Option\n1,1,Wet?,Sand,Rain,Dust,Ash,2",
        "question,right,wrong 1,wrong 2,wrong 3,Incorrect (%)\nWet?,Rain,Sand,Dust,Ash,40%",
        "q,right,wrong,wrong,wrong\n問題,正解,誤答1,誤答2,誤答3\nWet?,Rain,Sand,Dust,Ash",
    ],
    ids=range(5),
)
def test_a_heading_that_only_looks_like_one_of_ours_gives_way(sheet):
    assert questions_in(sheet) == [WET]


@pytest.mark.parametrize(
    ("sheet", "note"),
    [
        (
            "question,right,wrong,,source\nWet?,Rain,Sand,ask Bob,Us",
            "taken to be under “wrong” too",
        ),
        ("question,right,wrong 1,wrong 2\nIn May, it drops,Rain,Sand", "ends at “In May”, and"),
        (
            OPTIONS + "Wet?,Sand,Rain,,,1",
            "is read as the right option's letter, or its number from 1",
        ),
    ],
    ids=range(3),
)
def test_a_reading_that_could_be_wrong_is_noted(sheet, note):
    assert note in read(sheet).notes[0].message


def test_a_close_call_between_encodings_quotes_a_cell_on_which_they_differ():
    sheet = "question,right,wrong\nWhich café is it?,Klaipėda,Kaunas"
    notes = [note.message for note in read(sheet.encode("cp1257")).notes]
    assert any("(windows-1257 fits too, and gives “Klaipėda”)" in note for note in notes)


def test_labels_may_stand_under_a_merged_heading():
    sheet = "Question,Options,,,,Answer\n,A,B,C,D,\nWet?,Sand,Rain,Dust,Ash,B"
    assert questions_in(sheet) == [WET]


def test_options_may_have_a_second_language_and_share_one_answer():
    sheet = "question,a,b,answer,question (ja),a (ja),b (ja)\nWet?,Sand,Rain,b,湿り？,砂,雨"
    assert questions_in(sheet) == [("Wet?", "Rain", ["Sand"]), ("湿り？", "雨", ["砂"])]


def test_options_may_differ_in_case_alone():
    assert questions_in("question,right,wrong 1\nWhich?,CO,Co") == [("Which?", "CO", ["Co"])]
    assert questions_in("question,a,b,answer\nWhich?,CO,Co,Co") == [("Which?", "Co", ["CO"])]


def test_html_codes_do_not_reach_the_players():
    sheet = "question,right,wrong\nWhat is &quot;arid&quot;?,It&#039;s dry,It&#039;s wet"
    assert questions_in(sheet) == [('What is "arid"?', "It's dry", ["It's wet"])]


OURS = "question,right,wrong 1,wrong 2,wrong 3,explanation,source"


@pytest.mark.parametrize(
    ("sheet", "fault"),
    [
        (
            f"{OURS},notes\nIn spring, what falls?,Rain,Sand,Dust,Ash,Water.,Us",
            "row 2, column A (question): seems to be cut in two by a comma, between “In spring”",
        ),
        (f"{OURS}\nIn May, here, what falls?,Rain,Sand,,,", "row 2, column A (question): seems"),
        (f"{OURS},notes\nWet?,Rain, mostly,Sand,Dust,Ash,Water.,Us", "row 2, column B (right): se"),
        (f"{OURS}\nHow many?,1,000,10,100,5,Lots.,", "row 2, column B (right): seems to be cut"),
        (f"{OURS}\nWet?,Rain,Sand,Water.,Us", "row 2, column F (explanation): is missing, as the"),
        (f"{OURS}\nWet?,Rain,Sand,Dust,Ash,Water.,Us,Them", "row 2, column H: has no heading"),
        (f"{OURS}\nWet?,2,Sand,Rain,Dust,,", "row 2, column B (right): “2” looks like an option's"),
        (f"{OURS}\nWet?,Rain,,,,,", "row 2, column C (wrong 1): is empty, and a question needs"),
        (f"{OURS},Right\n", "row 1, column H: “Right” repeats the heading at row 1, column B"),
        ("question,right,wrong 1,wrnog 2\n", "row 1, column D: “wrnog 2” is not a heading; did"),
        (OPTIONS + 'Wet?,a1,a2,a3,a4,"1,3"', "row 2, column F (answer): “1,3” names several"),
        (OPTIONS + "Wet?,Sand,Rain,,,4", "row 2, column F (answer): “4” names an option that is"),
        (OPTIONS + "Wet?,Rain,Sand,,,0", "row 2, column F (answer): is 0, but options count from"),
        (OPTIONS + "Wet?,Sand,Rain,,,Snow", "row 2, column F (answer): “Snow” is none of the"),
        (OPTIONS + "Wet?,Rain,Rain,,,1", "row 2, column C (option 2): is the same as another"),
        (OPTIONS + "Wet?,Sand,Rain,,,", "row 2, column F (answer): is empty"),
        ("question,a,b\nWet?,Sand,Rain", "row 1: needs a column headed “right”"),
        ("question,right,wrong,,,,,\nQ?,r,a,b,c,d,e,f", "row 2, column H: is past the limit of 6"),
        ("question,right,wrong\nQ?,Yes,No\nQ?,Yes,No", "row 3, column A (question): repeats an"),
        ("question,right,wrong\nWet?,Rain,Sand|Dust|Ash", "row 2, column C (wrong): seems to list"),
        ("問題,正解,選択肢1,選択肢2\n1+1は?,2,3,4", "row 2, column B (正解): could mean option 2"),
        (
            "question,a,b,c,answer\n1+1?,4,3,2,2\nSides?,Two,Six,Ten,3",
            "row 2, column E (answer): co",
        ),
        (
            "question,a,b,c,answer\nSky?,Red,Blue,Tan,Blue\nWhich?,Vitamin C,Vitamin A,Zinc,C",
            "row 3, column E (answer): could mean option 3, or the text “C”",
        ),
        (
            "question,right,wrong\nWet?,Rain,Ash\nQuestion,Wrong 1,Right",
            "row 3: has other headings",
        ),
    ],
    ids=range(24),
)
def test_a_row_that_does_not_fit_is_a_fault_with_its_place(sheet, fault):
    [found] = said(read(sheet).faults)
    assert found.startswith(fault)


@pytest.mark.parametrize(
    "row",
    [
        "Wet?, Rain, Sand, Dust, Ash, Water., Us,",
        "Wet?,Rain,Sand, Dust,Ash,Water.,Us,",
        "Wet?,Rain,Sand,Dust,Ash,Water.,Us",
    ],
)
def test_a_stray_space_or_a_missing_last_note_is_no_fault(row):
    assert questions_in(f"{OURS},notes\n{row}") == [WET]


def test_every_column_of_text_that_is_not_used_is_named():
    sheet = f"Question ID,{OURS},,Feedback,empty\nq1,Wet?,Rain,Sand,Dust,Ash,Water.,Us,Hm,Good,"
    places = [note.place for note in read(sheet).notes if "not used" in note.message]
    assert places == [
        "row 2, column A (Question ID)",
        "row 2, column I",
        "row 2, column J (Feedback)",
    ]
    assert read(sheet).questions[0].explanation == "Water."


def test_every_sheet_of_a_workbook_is_read_or_named():
    week = [["question", "right", "wrong"], ["Wet?", "Rain", "Sand"]]
    source = read(as_xlsx(week, [["Read me first"]], [week[0], ["Dry?", "", "Rain"]]))
    assert [each.place for each in source.questions] == ["quiz: sheet “Week 1”, row 2"]
    assert said(source.faults) == ["sheet “Week 3”, row 2, column B (right): is empty"]
    assert said(source.notes) == ["sheet “Week 2”: has no row of headings, and is not used"]


def test_a_workbook_gives_the_same_pack_as_its_csv(tmp_path):
    rows = [HEADINGS, *rows_of_questions("two\nlines")]
    numbers = [HEADINGS, *([int(row[0]), *row[1:]] for row in rows[1:])]
    assert read_teachers_pack(tmp_path, as_xlsx(numbers)).digest == (
        read_teachers_pack(tmp_path, rows).digest
    )


def test_a_sheet_with_no_mdgs_is_dealt_evenly():
    source = read("question,right,wrong\n" + "".join(f"{n}?,Yes,No\n" for n in range(27)))
    assert sorted(Counter(each.topic for each in source.questions).values()) == [3] * 5 + [4] * 3
    assert source.notes == []


def test_a_game_goes_without_explanations_and_sources(tmp_path):
    pack = read_teachers_pack(tmp_path, [row[:6] for row in (HEADINGS, *rows_of_questions())])
    check_game("injawara", options={"pack": "class"}, registry=Registry(installed().games, [pack]))
    for explanation, source, end in [("", "", ""), ("So.", "", " So."), ("", "Us", " Source: Us")]:
        parts = {"right_letter": "a", "answer": "Yes", "explanation": explanation, "source": source}
        event = make_event("injawara.event.answered_right", **parts)
        installed().catalogue.voice().narrate(event)
        assert event.text == f"Right: a) Yes.{end}"


def test_a_pack_that_keeps_the_bundled_questions_keeps_its_digest_and_gets_their_errata(tmp_path):
    toml = TEACHERS_PACK + "keep_questions = true"
    pack = read_teachers_pack(tmp_path, [HEADINGS, *rows_of_questions()], toml)
    assert pack.digest == "bcf19f2923b5d044897a46cf08a5e7c9"
    assert "certified" in pack.texts[pack.key("question.6-10")]["en"]


def test_the_bundled_sheet_is_read_without_a_note():
    notes = []
    Registry.installed(notes=notes)
    assert notes == []
