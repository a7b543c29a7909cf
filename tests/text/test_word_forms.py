import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.languages.pack import pack_codes
from spsa.text.characters import unaccented
from spsa.text.corpus import tokenize
from spsa.text.lexicon import match_corpus
from spsa.text.word_breaks import word_starts
from spsa.text.word_forms import stems

# The words between two bars are forms of one word, and of no other in their row.
FAMILIES = {
    "ar": "مطعم المطعم والمطعم مطعمهم | غرفة الغرفة بالغرفة غرفتي | خدمة خدمات | فندق الفندق",
    "cs": "pokoj pokoje pokojích | koupelna koupelně koupelnách | jídlo jidla jídlem",
    "de": "frühstück fruehstueck frühstücks | bad bäder | zimmer zimmern",
    "en": "room rooms | clean cleaned cleaning | cafe café cafés",
    "es": "habitación habitacion habitaciones | baño baños",
    "fr": "hôtel hotel hôtels | café cafe cafés | réservé réservée réservations",
    "hi": "कमरा कमरे कमरों | फ़ोन फोन",
    "id": "kamar kamarnya | pelayanan pelayanannya | tidak gak tdk",
    "it": "camera camere | qualità qualita",
    "ko": "로그인 로그인이 로그인을 | 속도 속도가 속도는 | 직원 직원분들이 | 방 방이 방은",
    "pl": "pokój pokoju pokojach | łazienka lazienki łazience | łóżko łóżek",
    "pt": "porção porcao porções | hotel hotéis | pão pães | porco",
    "ru": "номер номера номере | ёлка елки",
    "sv": "rum rummet rummen | säng sängen sängarna",
    "tr": "oda odası odaları odanın odamız | yemek yemeği yemekleri | ürün urunu ürünler | o"
    " | şemsiye şemsiyeler şemsiyesi | kahvaltı kahvaltısı kahvaltıda | çatal çatallar çatalı",
    "uk": "кімната кімнати кімнатою | сніданок сніданку | ціна ціни цін",
    "zh": "麵 面 | 飯 饭",
    "unknown": "szálloda szalloda | szoba",
}


@pytest.mark.parametrize("code", FAMILIES)
def test_forms_share_a_key_and_other_words_do_not(code):
    keys = [set(stems(family.split(), code)) for family in FAMILIES[code].split("|")]
    assert [family for family in keys if len(family) > 1] == []
    assert len(set().union(*keys)) == len(keys)


@given(st.sampled_from(pack_codes()), st.lists(st.text("aeiglrséıüą이가الةок", min_size=1)))
def test_a_key_depends_on_neither_the_other_words_nor_accents(code, words):
    keys = stems(words, code)
    assert keys == [stems([unaccented(word)], code)[0] for word in words]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("zh", "这家 餐厅 的 服务员 很 热情"),
        ("ja", "スマホケース と イヤホン が 届 き"),
        ("th", "พนักงาน และ อาหารเช้า"),
        ("en", "the front desk"),
    ],
)
def test_whole_words(code, expected):
    corpus = tokenize([expected if code == "en" else expected.replace(" ", "")])
    starts = word_starts(corpus, match_corpus(corpus, code))
    spelled = [corpus.vocabulary.words[token] for token in corpus.tokens]
    joined = "".join(
        " " * start + token for start, token in zip(starts.tolist(), spelled, strict=True)
    )
    assert joined.split() == expected.split()
