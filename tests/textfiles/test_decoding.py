import pytest

from rulekeeper.textfiles.decoding import UnclearEncodingError, decode, encoding_named

SHEET = "mdg,question,right,wrong 1,explanation,source\n7,Which is it?,{},No,Because.,Our notes\n"
SAMPLES = {
    "windows-1252": [
        *("café", "It’s the world’s", "The UN’s report", "“Aid” – £5 or 4 €…", "Côte d’Ivoire"),
        *("São Tomé and Príncipe", "Größe, Übung, „Maß“", "¿Cuántos años?", "1990–2015"),
        *("educação, l’été, Éthiopie", "CO² at 2°C, ½", "½", "3 × 4", "naïve", "élève"),
        *("Thái Bình", "Santa María La Alta", "Zlín; Irántxe; Forlì-Cesena", "Kabiyè; Tiranë"),
    ],
    "shift-jis": [
        *("はい", "アジア", "東京", "貧困", "MDG1の目標", "表示能力", "It’s “aid”", "①と㈱"),
        *("ｱｼﾞｱの国です", "みずをのめないひとはなんにんいますか", "What does あめ mean?"),
    ],
    "windows-1250": ["Která z těchto věcí je mokrá? Déšť, písek, řeka nebo žádná z nich"],
    "windows-1251": ["Сколько людей жило в крайней бедности в этом году"],
    "euc-kr": ["다음 중 젖어 있는 것은 무엇입니까? 비는 하늘에서 내리는 물입니다"],
    "gbk": ["下面哪一个是湿的？雨是从天上落下来的水，沙子和灰尘都是干的"],
}
CODECS = {"shift-jis": "cp932", "euc-kr": "cp949"}


@pytest.mark.parametrize(
    ("encoding", "cell"), [(name, cell) for name, cells in SAMPLES.items() for cell in cells]
)
def test_a_legacy_encoding_is_recognised(encoding, cell):
    text = SHEET.format(cell)
    assert decode(text.encode(CODECS.get(encoding, encoding)))[:2] == (text, encoding)


@pytest.mark.parametrize("codec", ["cp932", "cp1250", "mac_roman", "euc_jp", "cp950"])
def test_a_named_encoding_wins(codec):
    content = SHEET.format("§").encode(codec)
    assert decode(content, encoding_named(codec)) == (SHEET.format("§"), None, None)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_named_encoding_does_not_garble_a_file_that_was_saved_again_as_unicode(codec):
    assert decode(SHEET.format("café").encode(codec), "windows-1252").text == SHEET.format("café")


def test_the_whole_file_is_looked_at():
    text = SHEET.format("Yes") * 4000 + SHEET.format("café")
    assert decode(text.encode()).text == decode(text.encode("cp1252")).text == text


def test_a_close_call_goes_to_windows_1252_and_names_its_rival():
    text = SHEET.format("Thái Bình")
    assert decode(text.encode("cp1252")) == (text, "windows-1252", "windows-1258")


def test_a_file_that_the_library_cannot_tell_is_refused_until_its_encoding_is_named():
    text = SHEET.format("Šiauliai ir Kėdainiai")
    with pytest.raises(UnclearEncodingError):
        decode(text.encode("cp1257"))
    assert decode(text.encode("cp1257"), "windows-1257").text == text
