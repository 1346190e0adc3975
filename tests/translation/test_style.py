import pytest

from harness.programs import ROOT
from rulekeeper.engine.catalogue import Catalogue
from rulekeeper.engine.registry import package_of
from rulekeeper.translation.limits import translation_text
from rulekeeper.translation.style import advice_on
from tests.support.playing import installed

SERVICE = ROOT / "service"
FOLDERS = sorted(file.parent for file in SERVICE.glob("**/messages/en.toml"))


def advice(text, key="lits.prompt.act", source=""):
    return advice_on("ja", key, source, text)


@pytest.mark.parametrize(
    ("text", "rule", "fixed"),
    [
        ("ＡＢ１２を選ぶ", "FULL_WIDTH_ALPHANUMERIC", "AB12を選ぶ"),
        ("得点：3点（合計）　です", "FULL_WIDTH_SYMBOL", "得点:3点(合計) です"),
        ("「？」のマスと！を見る", "FULL_WIDTH_SYMBOL", "「?」のマスと!を見る"),
        ("最大三枚、二十五点、三マス", "KANJI_NUMERAL", "最大3枚、25点、3マス"),
        ("一番上の一枚を第二の山へ", "KANJI_NUMERAL", "一番上の1枚を第2の山へ"),
        ("二〇一五年に一から十まで", "KANJI_NUMERAL", "2015年に1から10まで"),
        ("千二百万人と三つ", "KANJI_NUMERAL", "1200万人と3つ"),
        ("${n}つと%Nつから12つ", "COUNTER_TSU", "${n}個と%N個から12個"),
        ("置いて下さい。選んで下さい。", "KUDASAI", "置いてください。選んでください。"),
        ("出来る、出来ません、出来た、出来れば", "DEKIRU", "できる、できません、できた、できれば"),
        ("2回以上出来ない", "DEKIRU", "2回以上できない"),
        ("席 ${seat} が <B> を", "SPACE_BESIDE_PLACEHOLDER", "席${seat}が<B>を"),
    ],
)
def test_a_fault_is_found_and_its_suggestion_mends_it(text, rule, fixed):
    found = advice(text)
    assert {each.rule for each in found} == {rule}
    for each in reversed(found):
        text = text[: each.start] + each.suggestion + text[each.end :]
    assert (text, advice(text)) == (fixed, [])


@pytest.mark.parametrize(
    "text",
    [
        "一番上",
        "一緒に",
        "一覧",
        "一部の",
        "一般的な",
        "一方で",
        "一致する",
        "一旦",
        "一時停止",
        "もう一度",
        "唯一の",
        "統一する",
        "同一ターン",
        "万一の",
        "十分な",
        "不十分です",
        "三角形",
        "四角い",
        "六角形",
        "四隅",
        "四捨五入",
        "十字路",
        "二重に",
        "八百屋",
        "九州",
        "千葉",
        "四国",
        "五輪",
        "一人ひとり",
        "第三者",
        "百科事典",
        "二酸化炭素",
        "一生懸命",
        "三日月",
        "四半期",
        "世界一の",
        "均一に",
        "一気に",
        "一斉に",
        "一定の",
        "数百人",
        "何十回も",
        "8億3600万人",
        "3千人",
        "${n}万人",
        "〇か×か",
        "万全",
        "一切",
        "一連の",
        "一括",
        "一瞬",
        "二度と",
        "一昨日",
        "出来事",
        "出来高",
        "出来栄え",
        "上出来です",
        "出来心",
        "出来上がり",
        "出来が良い",
        "出来たての",
        "不出来な",
        "水を下さい",
        "全て下さい",
        "見下す",
        "3つ",
        "${name}つまり",
        "勝ち！",
        "本当？次へ。",
        "「やった！」と言った",
        "えっ！？",
        "正解！とても良い。",
        "1〜3",
        "50%of",
    ],
)
def test_ordinary_words_raise_no_alarm(text):
    assert advice(text) == []


def test_a_space_that_keeps_a_bare_name_whole_is_left_alone():
    assert advice("%NAME x3 %COUNT") == []


def test_game_messages_take_their_set_forms():
    def rules(*arguments):
        return [each.rule for each in advice(*arguments)]

    assert rules("置かなければなりません。", "lits.prompt.a", "You must place.") == ["MUST_FORM"]
    assert rules("交換が可能です。", "lits.prompt.a", "You can swap.") == ["CAN_FORM"]
    assert rules("交換しました。", "lits.event.a", "Swapped.") == ["REPORT_FORM"]
    assert rules("上限に達しました。", "lits.refusal.a", "Full.") == []


def test_the_guide_is_for_japanese_alone():
    assert advice_on("zh", "lits.name", "", "三个（一）") == []


def faults_in(texts):
    for key, versions in texts.items():
        assert {"en", "ja"} <= set(versions), key
        source, text = versions["en"], versions["ja"]
        assert translation_text(key, source, text) == text, key
        for each in advice_on("ja", key, source, text):
            yield key, each.rule, text[max(each.start - 5, 0) : each.end + 5]


def test_the_search_finds_every_games_catalogue():
    packages = {SERVICE / package_of(game).replace(".", "/") for game in installed().games}
    assert packages < {folder.parent for folder in FOLDERS}


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.parent.name)
def test_bundled_japanese_covers_every_message_and_passes_the_guide(folder):
    catalogue = Catalogue()
    catalogue.add_package(".".join(folder.parent.relative_to(SERVICE).parts), folder.parent.name)
    assert list(faults_in(catalogue.texts)) == []
    assert "Model-translated" in (folder / "ja.toml").read_text(encoding="utf-8")


def test_bundled_japanese_covers_every_pack_and_passes_the_guide():
    packs = [pack for game in installed().games for pack in installed().packs(game)]
    assert packs
    assert [fault for pack in packs for fault in faults_in(pack.texts)] == []
